import gzip
import json
import tracemalloc
from pathlib import Path

import openpyxl
import pytest

from crowdclean.core.errors import DataError
from crowdclean.data.formats import read_table

_N_BYTES = 40 * 2**20


@pytest.mark.parametrize(
    ("name", "start", "row"),
    [
        ("t.csv.gz", b"text,label\n", b'"a long, long way to the moon",astro\n'),
        ("t.tsv.gz", b'text\tlabel\n6" nail\tsport\n', b"a long way to the moon\tastro\n"),
        ("t.jsonl.gz", b"", b'{"text": "a long way to the moon", "label": "astro"}\n'),
        ("t.json.gz", b"[", b'{"text": "a long way to the moon", "label": "astro"},'),
    ],
    ids=["csv", "stray quote", "jsonl", "json"],
)
def test_a_file_past_the_row_limit_is_refused_before_it_is_unpacked(name, start, row, monkeypatch):
    monkeypatch.setattr("crowdclean.data.table.MAX_ROWS", 1000)
    Path(name).write_bytes(gzip.compress(start + row * (_N_BYTES // len(row)), compresslevel=1))
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match="more than 1,000 rows"):
            read_table(Path(name))
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < _N_BYTES / 2


def test_the_lines_of_a_quoted_text_are_not_counted_as_rows(monkeypatch):
    monkeypatch.setattr("crowdclean.data.table.MAX_ROWS", 2)
    text = 'a ""line""; and; more\n' * 2000
    Path("t.csv").write_text(f'text;label\n"{text}";a\n"{text}";b\n')
    assert read_table(Path("t.csv")).cells("label") == ["a", "b"]


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1000"])
def test_a_stray_cell_in_a_far_corner_is_named(cell):
    book = openpyxl.Workbook()
    book.active.append(["text", "label"])
    book.active[cell] = "x"
    book.save("t.xlsx")
    with pytest.raises(DataError, match=f"reaches as far as {cell}"):
        read_table(Path("t.xlsx"))


def test_keys_that_are_new_in_each_record_make_no_columns():
    records = [{"text": "moon", "label": "astro", f"key {n}": n} for n in range(500)]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, records)))
    table = read_table(Path("t.jsonl"))
    assert table.columns == ["text", "label"]
    assert "left out 500 keys" in table.notes[0].text
