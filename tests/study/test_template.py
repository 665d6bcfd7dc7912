import json
import tomllib
from pathlib import Path

import pandas as pd
import pytest

from crowdclean import load_study
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.study.template import SCHEMA_FILE, write_schema, write_study_file
from tests.support.studies import make_posts

pytestmark = pytest.mark.usefixtures("plain_install")

TEXTS = make_posts(12, 1)["text"]
TWO = ["no", "yes"] * 6
THREE = ["a", "b", "c"] * 4


def write_file(columns, data="data.csv", out="study.toml", **options):
    """Save the columns as `data`, and return the study file that is written for them, parsed."""
    pd.DataFrame(columns).to_csv(data, index=False)
    write_study_file(Path(data), Path(out), **options)
    return tomllib.loads(Path(out).read_text(encoding="utf-8"))


def test_the_schema_describes_the_keys():
    arm = json.loads(write_schema())["$defs"]["Arm"]
    assert arm["properties"]["pick"]["enum"] == ["submodular", "random", "fresh", "mistakes"]
    assert arm["additionalProperties"] is False


def test_the_file_for_texts_loads_as_it_is_and_names_its_schema():
    make_posts(12, 1).to_csv("my posts.v2.csv", index=False)
    found = write_study_file(Path("my posts.v2.csv"), Path("study.toml"))
    assert found == "12 documents, text from 'text', 2 classes from 'label'"

    settings = load_study("study.toml").settings
    assert settings.name == "my-posts"
    assert settings.data.train == "my posts.v2.csv"
    assert settings.arm[0].effect == "focus"
    assert settings.n_people == 30
    assert Path("study.toml").read_text(encoding="utf-8").startswith(f"#:schema ./{SCHEMA_FILE}\n")
    assert Path(SCHEMA_FILE).read_text(encoding="utf-8") == write_schema()


def test_a_file_without_prose_becomes_a_table():
    written = write_file({"age": range(12), "survived": TWO})
    assert written["data"] == {"train": "data.csv", "table": True, "label": "survived"}
    assert load_study("study.toml").settings.arm[0].effect == "remove"


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"Topic": THREE, "flag": TWO}, "Topic"),
        ({"label": THREE, "topic": TWO}, "label"),
        ({"flag": TWO, "group": THREE}, "flag"),
        ({"flag": TWO, "verdict": TWO}, "verdict"),
        ({"group": THREE, "source": ["same"] * 12}, "group"),
        ({"topic": THREE, "label": ["same"] * 12}, "topic"),
        ({"group": THREE, "label": ["x" * 81, "y"] * 6}, "group"),
        ({"class": list("abcdefghijkl"), "flag": TWO}, "class"),
    ],
)
def test_the_label_has_a_usual_name_or_else_the_fewest_values(columns, label):
    assert write_file({"text": TEXTS} | columns)["data"]["label"] == label


def test_columns_that_the_researcher_names_are_used():
    columns = {"text": TEXTS, "body": TEXTS, "label": TWO, "group": THREE}
    written = write_file(columns, text="body", label="group")
    assert written["data"] == {"train": "data.csv", "text": "body", "label": "group"}


@pytest.mark.parametrize(
    ("labels", "question"),
    [
        (["yes", " no"] * 6, "Is this no or yes?"),
        ([1, 0] * 6, "label: 0 or 1?"),
        (list("abcd") * 3, "Is this a or b or c or d?"),
        (list("abcdea") * 2, "Which class does this belong to?"),
        (['say "hi"', "back\\slash"] * 6, 'Is this back\\slash or say "hi"?'),
    ],
)
def test_the_question_lists_a_few_classes(labels, question):
    assert write_file({"text": TEXTS, "label": labels})["question"] == question


def test_data_outside_the_study_files_folder_gets_its_full_path():
    written = write_file({"text": TEXTS, "label": TWO}, out="new/study.toml")
    assert written["data"]["train"] == Path("data.csv").resolve().as_posix()
    assert Path("new", SCHEMA_FILE).exists()


def test_an_existing_study_file_is_left_alone():
    Path("study.toml").write_text("mine")
    with pytest.raises(SettingsError, match="exists already"):
        write_file({"text": TEXTS, "label": TWO})
    assert Path("study.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"text": TEXTS}, {}),
        ({"text": TEXTS}, {"label": "label"}),
        ({"text": TEXTS, "source": TWO}, {}),
        ({"topic": TEXTS}, {"text": "topic"}),
    ],
)
def test_a_label_column_with_one_class_is_named_as_the_cause(columns, options):
    with pytest.raises(DataError, match=r"'label' has 1 different value.* that --label names"):
        write_file(columns | {"label": ["space"] * len(TEXTS)}, **options)


def test_without_a_likely_label_the_researcher_is_asked_for_one():
    with pytest.raises(DataError, match="Name it with --label"):
        write_file({"text": TEXTS, "number": range(12)})
