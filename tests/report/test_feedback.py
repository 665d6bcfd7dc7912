import base64
import csv
from pathlib import Path

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from crowdclean import load_study
from crowdclean.cli import app
from crowdclean.core.formulas import is_formula
from crowdclean.data.documents import tidy
from crowdclean.report.feedback import write_feedback
from crowdclean.runner.start import start_study
from crowdclean.storage import Store
from tests.support.deploying import give_feedback, open_client, predict
from tests.support.modalities import describe_study_of
from tests.support.pictures import describe_picture_study, start_picture_study
from tests.support.studies import describe_study, make_posts, start

ODD_TEXTS = [
    *("=1+1", "'=1+1", " @SUM(A1)", "-", "-1.5", "'quoted'", "null", "007", "", "text"),
    *(
        "nul\0in it",
        "half \ud83d emoji",
        "🚀 火箭",
        'a,"b"\r\nc;d\te',
        "```",
        "\x1b[0m é",
        "\ufeffx",
    ),
]


def read_as(split, description, source="feedback.csv"):
    """Return the feedback as a study reads it for one of its splits."""
    data = description["data"] | {split: source, "keep_leaked": True}
    dataset = load_study(description | {"data": data}).dataset
    return dataset.train if split == "train" else dataset.held_out[split]


def test_texts_and_labels_come_back_exactly_and_no_cell_is_a_formula(sqlite_store):
    names = {"text": "review", "label": "stars"}
    splits = {}
    for seed, split in enumerate(("train", "test", "ood")):
        posts = make_posts(20, seed).replace({"astro": "+", "sport": "-"})
        splits[split] = posts.rename(columns=names)
    description = describe_study(data=splits | names)
    study = start_study(sqlite_store, load_study(description))
    labels = ["+-"[number % 2] for number in range(len(ODD_TEXTS))]
    give_feedback(open_client(study), ODD_TEXTS, labels)
    write_feedback(study, Path())

    with Path("feedback.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    assert rows[0][:2] == ["text", "label"]
    assert not any(is_formula(cell) for row in rows for cell in row)
    for split in ("train", "ood"):
        found = read_as(split, description)
        assert found.contents == tuple(map(tidy, ODD_TEXTS))
        assert found.labels == tuple(labels)


def test_any_text_survives_the_file(sqlite_store):
    study = start(sqlite_store)
    client = open_client(study)
    sent = []
    characters = st.sampled_from("'\"=-,;|\t\n a") | st.characters()

    @settings(max_examples=25, deadline=None, derandomize=True, database=None)
    @given(st.text(characters))
    def send(text):
        give_feedback(client, [text], ["astro"])
        sent.append(tidy(text))

    send()
    write_feedback(study, Path())
    assert read_as("ood", describe_study()).contents == tuple(sent)


def test_rows_come_back_with_no_further_feature(sqlite_store):
    description = describe_study_of("table", {})
    study = start_study(sqlite_store, load_study(description))
    rows = [{"zone": "-", "age": None, "size": -1e-7}, {"zone": "@home", "age": 3, "size": 2.5}]
    give_feedback(open_client(study), rows, ["ripe", "green"])
    write_feedback(study, Path())
    for split in ("train", "ood"):
        assert read_as(split, description).contents == (
            {"zone": "-", "age": "", "size": "-0.0000001"},
            {"zone": "@home", "age": "3", "size": "2.5"},
        )


def test_pictures_come_back_as_a_folder_and_a_correction_moves_one(sqlite_store):
    study = start_picture_study(sqlite_store)
    client = open_client(study)
    file = min(Path("bugs/ood").glob("*/*"))
    [prediction] = predict(client, base64.b64encode(file.read_bytes()).decode())
    for label in study.classes:
        client.post("/feedback", json={"id": prediction["id"], "label": label})
        write_feedback(study, Path())
        assert read_as("ood", describe_picture_study(), "feedback").labels == (label,)
        assert Path(pd.read_csv("feedback.csv")["file"][0]).is_file()


def test_an_export_holds_callers_texts_only_in_that_file_and_says_so():
    with Store() as store:
        client = open_client(start(store))
        give_feedback(client, ["SECRET rocket"], ["astro"])
        predict(client, "UNLABELLED puck")

    def export(*options):
        printed = CliRunner().invoke(app, ["export", "tiny", *options]).output
        contents = {file.name: file.read_bytes() for file in Path("results").iterdir()}
        assert not any(b"UNLABELLED" in content for content in contents.values())
        return printed, [name for name, content in contents.items() if b"SECRET" in content]

    printed, files = export()
    assert files == ["feedback.csv"]
    assert "They are private" in printed
    assert export("--no-feedback")[1] == []


def test_a_text_with_columns_is_sent_and_comes_back_under_the_files_names(sqlite_store):
    description = describe_study_of("mixed", {})
    study = start_study(sqlite_store, load_study(description))
    client = open_client(study)
    documents = [
        {"text": "=rocket alpha", "rocket": 1.5, "n links": 7, "zone": "east"},
        {"text": "puck", "rocket": None, "n links": "0", "zone": "west"},
    ]
    assert {"rocket", "[rocket]", "[n links]"} <= predict(client, documents[0])[0]["weights"].keys()
    give_feedback(client, documents, ["astro", "sport"])
    write_feedback(study, Path())
    assert read_as("ood", description).contents == (
        {"text": "=rocket alpha", "[rocket]": "1.5", "[n links]": "7", "[zone]": "east"},
        {"text": "puck", "[rocket]": "", "[n links]": "0", "[zone]": "west"},
    )
