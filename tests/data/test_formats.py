import csv
import gzip
import io
import json
from pathlib import Path

import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.data.formats import read_table
from tests.support.datasets import load_dataset

ROWS = [
    ["null", "NA"],
    ["007", "01"],
    ['café, "quoted"; and\ttabbed', "NA"],
    ["two\nlines", "01"],
    ["nan", "NA"],
    ["l’été à Noël coûte 5 €", "01"],
]


def as_csv(rows=ROWS, header=("text", "label"), **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows([header, *rows])
    return out.getvalue()


def as_records(rows=ROWS):
    return [{"text": text, "label": label} for text, label in rows]


def read_back(path, **data):
    train = load_dataset(path, test=path, keep_leaked=True, **data).train
    return [list(row) for row in zip(train.contents, train.labels, strict=True)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", as_csv().encode()),
        ("bom.csv", as_csv().encode("utf-8-sig")),
        ("wide.csv", as_csv().encode("utf-16")),
        ("windows.csv", as_csv().encode("cp1252")),
        ("semicolons.csv", as_csv(delimiter=";").encode()),
        ("hint.csv", ("sep=;\n" + as_csv(delimiter=";")).encode()),
        ("tabs.tsv", as_csv(delimiter="\t").encode()),
        ("crlf.csv", as_csv().replace("\n", "\r\n").encode()),
        ("capitals.CSV", as_csv(header=(" Text", "LABEL ")).encode()),
        ("blank.csv", as_csv([[], *ROWS[:2], ["", ""], *ROWS[2:], []]).encode()),
        ("title.csv", ("Posts, March 2024\n\n" + as_csv()).encode()),
        ("packed.csv.gz", gzip.compress(as_csv().encode())),
        ("list.json", json.dumps(as_records(), indent=2).encode()),
        ("wrapped.json", json.dumps({"version": 1, "data": as_records()}).encode()),
        ("lines.jsonl", "\n\n".join(map(json.dumps, as_records())).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(name, content):
    Path(name).write_bytes(content)
    assert read_back(name) == ROWS


def test_workbooks_parquet_folders_and_frames_read_the_same():
    frame = pd.DataFrame(as_records())
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["notes"]}).to_excel(book, sheet_name="Read me")
        frame.to_excel(book, sheet_name="Posts", startrow=2, index=False)
    frame.to_parquet("posts.parquet")
    for number, (text, label) in enumerate(ROWS):
        Path("folders", label).mkdir(parents=True, exist_ok=True)
        Path("folders", label, f"{number}.txt").write_text(text, encoding="utf-8")
    Path("folders/NA/.DS_Store").write_bytes(b"\0\1")
    assert read_back("book.xlsx") == read_back("posts.parquet") == read_back(frame) == ROWS
    assert sorted(read_back("folders")) == sorted(ROWS)


def test_an_error_in_a_workbooks_cell_is_not_read_as_empty():
    pd.DataFrame({"text": ["#NAME?", "b"], "label": ["x", "y"]}).to_excel("e.xlsx", index=False)
    assert read_back("e.xlsx")[0] == ["#NAME?", "x"]


def test_a_workbook_with_several_sheets_of_documents_needs_one_to_be_named():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame(as_records(ROWS[:2])).to_excel(book, sheet_name="Old", index=False)
        pd.DataFrame(as_records(ROWS[2:])).to_excel(book, sheet_name="New", index=False)
    with pytest.raises(DataError, match="could each hold the documents"):
        read_table(Path("book.xlsx"), wanted=["text", "label"])
    with pytest.raises(DataError, match="Did you mean 'New'"):
        read_table(Path("book.xlsx"), sheet="Neww")
    table = read_table(Path("book.xlsx"), sheet="New")
    assert table.rows == ROWS[2:]
    assert table.locate(0) == "book.xlsx, row 2"


@pytest.mark.parametrize("notes", [{"About": ["notes"]}, {"Made by": ["us"], "Year": [2024]}])
@pytest.mark.parametrize("order", [("Notes", "Posts"), ("Posts", "Notes")])
def test_a_sheet_of_texts_alone_is_found_wherever_it_is(notes, order):
    sheets = {"Notes": notes, "Posts": {"text": ["first", "second"]}}
    with pd.ExcelWriter("book.xlsx") as book:
        for name in order:
            pd.DataFrame(sheets[name]).to_excel(book, sheet_name=name, index=False)
    assert read_table(Path("book.xlsx"), wanted=["text"]).rows == [["first"], ["second"]]


def test_numbers_as_labels_read_alike_in_every_format():
    frame = pd.DataFrame({"text": list("abcd"), "label": [0, 1, 0, 1]})
    frame.to_excel("n.xlsx", index=False)
    frame.to_json("n.json", orient="records")
    assert load_dataset("n.xlsx", test="n.json", keep_leaked=True).classes == ("0", "1")


def test_long_cells_and_odd_line_separators_stay_whole():
    rows = [["word " * 40_000 + "end", "a"], ["one\u2028two", "b"]]
    Path("long.csv").write_text(as_csv(rows), encoding="utf-8")
    lines = [json.dumps(record, ensure_ascii=False) for record in as_records(rows)]
    Path("long.jsonl").write_text("\n".join(lines), encoding="utf-8")
    assert read_back("long.csv") == read_back("long.jsonl") == rows


def test_quotes_are_ordinary_in_a_tab_separated_file_that_does_not_quote():
    Path("plain.tsv").write_text('text\tlabel\n"Great" film\ta\n"Never again\tb\nfine\ta\n')
    assert read_back("plain.tsv") == [['"Great" film', "a"], ['"Never again', "b"], ["fine", "a"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "text,label\nmoon,astro\npuck, rink,sport\n", "line 3: it has 3 cells under 2"),
        ("t.csv", 'text,label\n"a\nb",x\nmoon,y\npuck,\n', "line 5: label is empty"),
        ("t.csv", 'text,label\n"moon,astro\npuck,sport\n', "line 2: a quote is out of place"),
        ("t.csv", "texts,label\nmoon,a\npuck,b\n", "no column 'text'. Did you mean 'texts'"),
        ("t.csv", "text,text,label\na,b,x\nc,d,y\n", "2 columns are called 'text'"),
        ("t.csv", "text,label\nmoon,a\npuck,a\n", "has 1 different value\\."),
        ("t.csv", "", "it is empty"),
        ("t.csv", "text,label\n", "holds no documents"),
        ("t.jsonl", "", "holds no documents"),
        ("t.csv.gz", "not packed", "cannot be read"),
        ("t.jsonl", '{"text": "a", "label": "x"}\n{"text": \n', "line 3: it is not valid JSON"),
        ("t.jsonl", '{"text": "a", "label": "x"}\n"b"\n', "line 2: 'b' is not a record"),
        ("t.xlsx", "text,label", "not a workbook"),
        ("t.parquet", "text,label", "not a Parquet file"),
        ("t.docx", "text", "format is not known"),
    ],
)
def test_a_bad_file_gets_a_message_with_the_location(name, content, message):
    Path(name).write_text(content)
    with pytest.raises(DataError, match=message):
        load_dataset(name)


def test_a_folder_of_one_class_is_refused_without_talk_of_columns():
    Path("posts/astro").mkdir(parents=True)
    Path("posts/astro/1.txt").write_text("moon")
    with pytest.raises(DataError, match="posts: its documents lie in 1 folder"):
        load_dataset("posts")
