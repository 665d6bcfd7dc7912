import csv
import gzip
import hashlib
import io
import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from flask import Flask

from crowdclean import load_study
from crowdclean.core import files
from crowdclean.core.errors import DataError
from crowdclean.data import documents, religion
from crowdclean.data.formats import read_table
from crowdclean.data.lists import find_listed, read_lines
from tests.support.servers import serve_in_thread
from tests.support.studies import make_posts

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
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows([header, *rows])
    return out.getvalue()


def as_records(rows=ROWS):
    return [{"text": text, "label": label} for text, label in rows]


def load(train, **data):
    return load_study(
        {"name": "s", "data": {"train": train, **data}, "arm": [{"name": "a"}]}
    ).dataset


def read_back(path, **data):
    train = load(path, test=path, keep_leaked=True, **data).train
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


@pytest.mark.parametrize(
    "text",
    ["Watch™ Carolina against Buffalo", "sweet all things would seem\u0085 <br />", "🚀🚀 ¿¡€ §"],
)
def test_valid_utf_8_is_never_read_as_anything_else(text):
    Path("t.txt").write_text(text, encoding="utf-8")
    assert files.read_text(Path("t.txt")) == text


def test_an_encoding_that_cannot_be_told_is_refused():
    Path("t.csv").write_text("text,label\n地理位置不错，房间对着中央大街,好\n", encoding="gbk")
    with pytest.raises(DataError, match="Save it as UTF-8"):
        load("t.csv")


def test_an_error_in_a_workbooks_cell_is_not_read_as_empty():
    pd.DataFrame({"text": ["#NAME?", "b"], "label": ["x", "y"]}).to_excel("e.xlsx", index=False)
    assert read_back("e.xlsx")[0] == ["#NAME?", "x"]


def test_numbers_as_labels_read_alike_in_every_format():
    frame = pd.DataFrame({"text": list("abcd"), "label": [0, 1, 0, 1]})
    frame.to_excel("n.xlsx", index=False)
    frame.to_json("n.json", orient="records")
    assert load("n.xlsx", test="n.json", keep_leaked=True).classes == ("0", "1")


def test_long_cells_and_odd_line_separators_stay_whole():
    rows = [["word " * 40_000 + "end", "a"], ["one\u2028two", "b"]]
    Path("long.csv").write_text(as_csv(rows), encoding="utf-8")
    Path("long.jsonl").write_text(
        "\n".join(json.dumps(r, ensure_ascii=False) for r in as_records(rows)), encoding="utf-8"
    )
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
        ("t.csv", "text,label\nmoon,a\npuck,a\n", "has 1 different values"),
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
def test_a_bad_file_gets_a_message_with_the_place(name, content, message):
    Path(name).write_text(content)
    with pytest.raises(DataError, match=message):
        load(name)


def test_labels_that_differ_in_case_or_spacing_are_one_class():
    train = pd.DataFrame({"text": ["a", "b", "c", "d"], "label": ["Spam", "Spam", "ham", "ham"]})
    assert load(train, ood=pd.DataFrame({"text": ["e"], "label": ["spam "]})).held_out[
        "ood"
    ].labels == ("Spam",)
    with pytest.raises(DataError, match="the class 'eggs' is not in the training data"):
        load(train, ood=pd.DataFrame({"text": ["e"], "label": ["eggs"]}))


def test_slips_in_a_label_make_no_new_class_but_leading_zeros_do():
    labels = ["1", "1", "1.0", "01", "spam", "spam", "spam.", "ＳＰＡＭ"]
    assert load(pd.DataFrame({"text": list("abcdefgh"), "label": labels})).classes == (
        "01",
        "1",
        "spam",
    )


def test_input_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    Path("bomb.csv.gz").write_bytes(gzip.compress(b"0" * 2**24))
    with pytest.raises(DataError, match="more than 1 MB"):
        load("bomb.csv.gz")
    with pytest.raises(DataError, match="row 1: the text has 2,000,001 characters"):
        load(
            pd.DataFrame({"text": ["a", "b" * (documents.MAX_CHARACTERS + 1)], "label": ["x", "y"]})
        )


def test_the_test_split_is_stratified_and_ignores_the_order_of_rows():
    posts = make_posts(40, 1)
    first, second = (load(each).held_out["test"] for each in (posts, posts[::-1]))
    assert sorted(first.contents) == sorted(second.contents)
    assert sorted(first.labels) == ["astro"] * 5 + ["sport"] * 5


def test_a_column_can_choose_the_out_of_domain_set():
    posts = make_posts(40, 1).assign(site=["Blog"] * 10 + ["forum"] * 30)
    dataset = load(posts, domain="site", ood_domains=["blog"])
    assert dataset.held_out["ood"].contents == tuple(posts["text"][:10])
    assert len(dataset.train) + len(dataset.held_out["test"]) == 30


def test_leaked_documents_are_left_out_and_counted():
    train, ood = make_posts(20, 1), make_posts(10, 2)
    dataset = load(
        train, test=ood, ood=pd.concat([ood, train[:3].assign(text=train["text"][:3].str.upper())])
    )
    assert (len(dataset.held_out["ood"]), dataset.n_leaked) == (10, {"test": 0, "ood": 3})


def test_a_table_never_turns_numbers_into_categories_in_silence():
    rows = "".join(f"{n},5;{'ab'[n % 2]}\n" for n in range(20))
    Path("t.csv").write_text("size;label\n" + rows)
    with pytest.raises(DataError, match=r"line 2: '0,5' in 'size' is not a plain number"):
        load("t.csv", table=True)
    assert len(load("t.csv", table=True, decimal=",").train) == 16


def test_word_lists_are_read_as_people_type_them():
    Path("l.txt").write_text(
        '# topic\n- Rocket\n\n2. "moon", PUCK; ice rink\r\ncafe\u0301 # drink\n', encoding="utf-16"
    )
    features = ["café", "drink", "ice", "moon", "puck", "rink", "rocket", "topic"]
    assert find_listed(read_lines(Path("l.txt")), features, table=False) == set(features) - {
        "drink",
        "topic",
    }
    assert find_listed(["Mean Radius, ward"], ["mean radius", "ward", "mean"], table=True) == {
        "mean radius",
        "ward",
    }


def test_the_religion_pages_are_downloaded_checked_and_kept(monkeypatch):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in {
            "README.txt": b"about",
            "atheism/0.txt": b"no gods",
            "christianity/644.txt": b"bad \xff byte",
            "christianity/819.txt": b"one too many",
        }.items():
            member = tarfile.TarInfo(f"religion_dataset/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    archive, app = packed.getvalue(), Flask(__name__)
    app.add_url_rule("/pages.tar.gz", "pages", lambda: archive)
    monkeypatch.setenv("CROWDCLEAN_DATA", "data")
    Path("data/religion").mkdir(parents=True)
    for split in ("train", "test"):
        make_posts(4, 1).to_json(f"data/religion/{split}.jsonl.gz", orient="records", lines=True)
    with serve_in_thread(app) as url:
        monkeypatch.setattr(religion, "PAGES_URL", f"{url}/pages.tar.gz")
        with pytest.raises(DataError, match="its hash differs"):
            religion.load()
        monkeypatch.setattr(
            religion,
            "PAGES_GIT_HASH",
            hashlib.sha1(b"blob %d\0%b" % (len(archive), archive)).hexdigest(),
        )
        religion.load()
    assert read_table(Path("data/religion/ood.jsonl.gz")).rows == religion.load()["ood"].rows
    assert religion.load()["ood"].cells("text") == ["no gods", "bad \ufffd byte"]
