from pathlib import Path

import pytest

from crowdclean.core.errors import DataError
from crowdclean.data.formats import read_table

CLEAN = "text,label\nmoon,astro\npuck,sport\n"
STRAY_QUOTES = 'text,label\n"Great,astro\nmoon,astro\npuck,sport\nnail 6",sport\nrink,sport\n'


def read(text, name="t.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return read_table(Path(name), wanted=["text", "label"])


def test_two_stray_quotes_join_no_rows():
    table = read(STRAY_QUOTES.replace(",", "\t"), "t.tsv")
    assert table.cells("text") == ['"Great', "moon", "puck", 'nail 6"', "rink"]
    with pytest.raises(DataError, match="line 2: a quote opens here and closes only 4 rows on"):
        read(STRAY_QUOTES)


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_a_quoted_text_of_several_lines_is_one_cell(delimiter):
    text = CLEAN + '"Dear all, hello\n```\nBye, Ann",astro\n'
    assert len(read(text.replace(",", delimiter)).rows) == 3


def test_a_row_that_lacks_cells_is_refused():
    with pytest.raises(DataError, match="line 3: it has 7 cells under 12 column names"):
        read("text,label,a,b,c,d,e,f,g,h,i,j\n" + "1," * 11 + "1\n" + "1," * 6 + "1\n")


@pytest.mark.parametrize("header", ["text,label", "Text, LABEL", '\ufeff"text","label"'])
def test_a_repeated_header_is_left_out_and_noted(header):
    table = read(f"{CLEAN}{header}\nrink,sport\n")
    assert table.cells("label") == ["astro", "sport", "sport"]
    assert "left out 1 row with the column names again, from line 4" in table.notes[-1].text


def test_a_header_that_recurs_in_another_order_is_refused():
    with pytest.raises(DataError, match="line 4: the column names recur in another order"):
        read(f"{CLEAN}label,text\nsport,rink\n")


@pytest.mark.parametrize(
    "text",
    [
        f"```csv\n{CLEAN}```",
        f"Here it is:\n\n~~~\n{CLEAN}~~~\n\n",
        f"```\n{CLEAN}".replace(",", "\t"),
        "| text | label |\n|---|:---:|\n|moon|astro|\n|puck|sport|\n",
    ],
)
def test_a_table_pasted_from_markdown_reads_as_the_clean_one(text):
    table = read(text)
    assert (table.cells("text"), table.cells("label")) == (["moon", "puck"], ["astro", "sport"])


def test_prose_after_the_closing_fence_is_no_document():
    with pytest.raises(DataError, match="line 6: 'Enjoy' stands after the fence"):
        read(f"```csv\n{CLEAN}```\nEnjoy, and good luck\n")
