"""Documents without labels: how they are read, and that they only ever score."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crowdclean
from crowdclean.analysis.unlabelled import list_unlabelled_ids, predict_unlabelled
from crowdclean.core.errors import DataError, NotFoundError, SettingsError, StudyError
from crowdclean.runner.start import restore_study, start_study
from crowdclean.study.template import write_study_file
from tests.support.simulations import GOLD, assert_same, simulate
from tests.support.studies import describe_study, make_posts

TEXTS = ("a rocket, at last", 'the "puck"', "a rocket, at last")


def load(unlabelled, **data):
    return crowdclean.load_study(describe_study(data={"unlabelled": unlabelled, **data}))


def write(name, content):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())
    return name


@pytest.mark.parametrize("name", ["live.txt", "live.txt.gz"])
@pytest.mark.parametrize("heading", ["", "Text\r\n"])
def test_text_file_has_a_document_a_line_and_keeps_repeats(name, heading):
    split = load(write(name, heading + "\r\n\r\n".join(TEXTS))).dataset.unlabelled
    assert split.contents == TEXTS
    assert split.ids == (("2", "4", "6") if heading else ("1", "3", "5"))


@pytest.mark.parametrize("name", ["live.csv", "live.txt", "live.jsonl", "live.parquet"])
def test_label_column_is_ignored_whatever_it_holds(name):
    frame = pd.DataFrame({"text": TEXTS, "label": ["secret", "", "astro"]})
    if name.endswith("jsonl"):
        frame.to_json(name, orient="records", lines=True)
    elif name.endswith("parquet"):
        frame.to_parquet(name)
    else:
        frame.to_csv(name, index=False)
    split = load(name).dataset.unlabelled
    assert (split.contents, split.labels) == (TEXTS, ("", "", ""))


def test_single_column_needs_no_quotes_round_a_comma():
    name = write("live.csv", 'text\r\none, two\r\n"three;\r\n""four"""\r\n')
    assert load(name).dataset.unlabelled.contents == ("one, two", 'three;\n"four"')


def test_flat_folder_has_a_document_a_file():
    for number, text in enumerate(TEXTS):
        write(f"live/{number}.txt", text)
    assert load("live").dataset.unlabelled.contents == TEXTS


def test_blanks_and_training_documents_are_left_out_and_check_says_so():
    copied = make_posts(40, 1)["text"][0].upper()
    study = load(pd.DataFrame({"text": [*TEXTS, " ", copied], "source": "web"}), ood=None)
    assert study.dataset.unlabelled.contents == TEXTS
    said = str(crowdclean.check(study))
    assert "unlabelled: 3 documents (with 1 repeat" in said
    assert "left out for being blank: 1 document" in said
    assert "recur in train and are left out: 1" in said
    assert "crowdclean label can then measure the gain" in said


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("gone.txt", "no such file"),
        (pd.DataFrame({"body": TEXTS}), "no column 'text'"),
        (pd.DataFrame({"text": [""], "label": ["astro"]}), "all its documents are blank"),
        (make_posts(40, 1), "not also in the training data"),
    ],
)
def test_unusable_source_is_refused(source, message):
    with pytest.raises(DataError, match=message):
        load(source)


def test_labelled_set_cannot_take_the_name():
    with pytest.raises(SettingsError, match="'unlabelled' is taken"):
        load("live.csv", ood={"unlabelled": make_posts(10, 5)})


def test_documents_are_frozen_but_their_file_may_move(store):
    stored = start_study(store, load(write("live.txt", "\n".join(TEXTS))))
    assert restore_study(stored).dataset.unlabelled.contents == TEXTS
    start_study(store, load(write("moved.txt", "\n".join(TEXTS))))
    for other in (write("live.txt", "a comet"), None):
        with pytest.raises(StudyError, match="unlabelled"):
            start_study(store, load(other))


def test_they_change_no_model_and_no_task_and_every_model_answers_them():
    arm = {"effect": "focus", "pick": "fresh"}
    ood = make_posts(30, 3, shortcuts_hold=False)
    live = ood.assign(text=ood["text"] + " unheard")
    plain = simulate(arm, gold=GOLD)
    results = simulate(arm, gold=GOLD, data={"unlabelled": live})
    assert_same(plain, results, ("curves", "models", "votes", "scores", "shown", "predictions"))
    pd.testing.assert_frame_equal(plain.weights(), results.weights())

    snapshot = results.snapshot
    assert len(list_unlabelled_ids(snapshot)) == 30
    for name in ("uncleaned", "crowd/2.1", "topic", "crowd"):
        expected = results.pipeline(name).predict_proba(live["text"])
        np.testing.assert_allclose(predict_unlabelled(snapshot, name, results._train), expected)
    assert predict_unlabelled(snapshot, "threshold reset").argmax(axis=1).sum() == 15
    with pytest.raises(NotFoundError, match="has no unlabelled documents"):
        predict_unlabelled(plain.snapshot, "uncleaned")


def test_first_study_file_names_them():
    make_posts(40, 1).to_csv("posts.csv", index=False)
    live = Path(write("live.txt", "\n".join(TEXTS)))
    write_study_file(Path("posts.csv"), Path("study.toml"), unlabelled=live)
    assert crowdclean.load_study("study.toml").dataset.unlabelled.contents == TEXTS
    with pytest.raises(DataError, match="there is no such file"):
        write_study_file(Path("posts.csv"), Path("other.toml"), unlabelled=Path("gone.csv"))
