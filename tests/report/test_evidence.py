"""Evidence without labels: changed answers and planted words, wherever they appear."""

import contextlib
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import crowdclean
from crowdclean.core.errors import NotFoundError, SettingsError
from crowdclean.models import saved
from tests.support.encoder import write_encoder
from tests.support.modalities import describe_study_of, make_rows
from tests.support.researcher import read, researcher
from tests.support.simulations import simulate
from tests.support.studies import (
    arrive,
    describe_study,
    make_posts,
    send,
    start,
    train_all,
    write_study,
)

ARM = {"branches": [1, 1], "words": 9}
TRUTH = make_posts(30, 3, shortcuts_hold=False)
LIVE = pd.DataFrame(
    {"text": TRUTH["text"] + " <b>confidential</b>", "id": list(map(str, range(30)))}
)
LIVE.loc[0, "id"] = "ann@example.org"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("evidence")


@pytest.fixture(scope="module")
def results(folder):
    with contextlib.chdir(folder):
        study = write_study(ARM, data={"unlabelled": LIVE})
        study.write_text(study.read_text().replace(' ood = "ood.csv",', ""))
        return crowdclean.simulate(study, jobs=1)


def test_changes_are_the_documents_on_which_the_pipelines_differ(results):
    before = results.predict(LIVE["text"], "uncleaned")
    after = results.predict(LIVE["text"])
    differs = before["predicted"] != after["predicted"]
    changes = results.changes()
    assert len(changes) > 20
    assert changes["document"].tolist() == LIVE["id"][differs].tolist()
    assert changes["text"].tolist() == LIVE["text"][differs].tolist()
    for name, answers in (("before", before[differs]), ("after", after[differs])):
        assert changes[name].tolist() == answers["predicted"].tolist()
        assert changes[f"probability_{name}"].tolist() == pytest.approx(
            list(answers["probability"])
        )
    assert results.changes("crowd/1", against="crowd/1").empty


def test_vetoed_words_move_the_uncleaned_model_and_only_others_move_the_cleaned(results):
    table = results.planted().set_index(["model", "planted"])
    assert table.loc[("uncleaned", "vetoed"), "shift"] > 0.1
    assert table.loc[("threshold reset", "vetoed"), "shift"] > 0.1
    assert table.loc[("cleaned", "vetoed"), ["shift", "flipped"]].tolist() == [0, 0]
    assert table.loc[("cleaned", "control"), "shift"] > 0.05
    assert set(table["split"]) == {"unlabelled"}
    assert results.planted("uncleaned").empty


def test_headline_and_report_lead_with_the_evidence_and_claim_no_gain(results):
    share = len(results.changes()) / 30
    headline = results.answer.headline
    assert headline.startswith("Simulated: of the uncleaned model's answers on 30 unlabelled")
    assert f"{share:.1%}" in headline.partition("not yet an improvement")[0]
    assert "there is no verdict" in headline
    page = results.report("report.html").read_text(encoding="utf-8")
    assert (
        page.index("Which answers changed") < page.index("Planted words") < page.index('"curves"')
    )
    assert page.count("<h4>Document ") == 3
    assert "<b>confidential" not in page


def test_export_holds_no_real_text_unless_asked_and_replays(results, folder):
    export = results.export("export")
    for file in export.iterdir():
        content = file.read_text(encoding="utf-8")
        assert "confidential" not in content
        assert "ann@example.org" not in content
    changes = pd.read_csv(export / "changes.csv")
    assert changes["after"].tolist() == results.changes()["after"].tolist()
    assert "confidential" in (results.export("all", free_text=True) / "changes.csv").read_text()

    again = crowdclean.replay(export, data=folder, jobs=1).export("again")
    for name in ("changes.csv", "planted.csv"):
        assert (again / name).read_text() == (export / name).read_text()
    shutil.copytree(folder, "edited")
    LIVE[1:].to_csv("edited/unlabelled.csv", index=False)
    with pytest.raises(crowdclean.CrowdcleanError, match=r"'unlabelled' \(.*unlabelled.csv\)"):
        crowdclean.replay(export, data="edited", jobs=1)


def test_without_the_file_words_are_planted_in_test_documents_and_it_can_come_later(results):
    plain = simulate(ARM, data={"ood": None})
    assert set(plain.planted()["split"]) == {"test"}
    assert plain.answer.headline.startswith(
        "Simulated: words vetoed for “crowd/1.1”, planted in 20"
    )
    with pytest.raises(NotFoundError, match="replay --unlabelled"):
        plain.changes()

    LIVE.to_csv("live.csv", index=False)
    later = plain.replay(unlabelled="live.csv", jobs=1)
    pd.testing.assert_frame_equal(later.changes(), results.changes())
    assert later.answer.headline == results.answer.headline
    with pytest.raises(SettingsError, match="already"):
        later.replay(unlabelled="live.csv")


def test_dashboard_shows_the_latest_model_once_there_is_one(sqlite_store):
    study = start(sqlite_store, ARM, data={"ood": None, "unlabelled": LIVE})
    visitor = researcher(sqlite_store)
    assert "Which answers changed" not in read(visitor, "tiny/")
    send(study, arrive(study))
    train_all(study)
    page = read(visitor, "tiny/")
    assert "The model “ crowd/1 ” differs".replace(" ", "") in page.replace(" ", "")
    assert "with its vetoes in 30 unlabelled documents" in page


def test_baseline_on_embeddings_is_measured_too():
    write_encoder()
    results = simulate(ARM, data={"unlabelled": LIVE}, model={"embeddings": "encoder"})
    table = results.planted().set_index(["model", "planted"])
    assert table.loc[("sentence embeddings", "vetoed"), "shift"] > 0
    assert table.loc[("cleaned", "vetoed"), "shift"] == 0
    assert len(results.changes("sentence embeddings", against="crowd")) > 0


def test_rows_get_other_values_in_vetoed_columns():
    study = describe_study_of("table", {"branches": [1]})
    study["data"]["unlabelled"] = make_rows(40, 4).drop(columns="label")
    Path("columns.txt").write_text("age\nzone")
    results = crowdclean.simulate(
        study | {"simulate": {"relevant": "columns.txt", "error": 0}}, jobs=1
    )
    flipped = results.planted().set_index(["model", "planted"])["flipped"]
    assert flipped["uncleaned", "vetoed"] > 0.7
    assert flipped["cleaned", "vetoed"] == 0
    assert len(results.changes()) > 5


def test_pictures_come_in_a_flat_folder_and_nothing_is_planted():
    study = describe_study_of("image", {"branches": [1]})
    Path("live").mkdir()
    for number, file in enumerate(sorted(Path(study["data"].pop("ood")).glob("*/*"))):
        shutil.copy(file, f"live/{number}{file.suffix}")
    study["data"]["unlabelled"] = "live"
    results = crowdclean.simulate(study, jobs=1)
    changes = results.changes()
    files = [f"live/{name}" for name in changes["document"]]
    assert files
    assert results.predict(files)["predicted"].tolist() == changes["after"].tolist()
    assert results.planted().empty
    assert "This is not measured" in results.report("report.html").read_text(encoding="utf-8")


def test_fitted_model_is_the_one_before_and_its_stored_answers_outlast_its_file(caplog):
    posts = make_posts(40, 7)
    fitted = make_pipeline(CountVectorizer(), MultinomialNB()).fit(posts["text"], posts["label"])
    Path("model.pkl").write_bytes(pickle.dumps(fitted))
    model = {"fitted": "model.pkl", "kind": "logistic"}
    study = describe_study(ARM, data={"ood": None, "unlabelled": LIVE}, model=model)
    results = crowdclean.simulate(study, db="studies.db", jobs=1)
    changes = results.changes()
    sureness = fitted.predict_proba(changes["text"]).max(axis=1)
    assert changes["probability_before"].tolist() == pytest.approx(sureness)
    assert "of the original model's answers" in results.answer.headline
    assert results.planted().set_index(["model", "planted"])["shift"]["original", "vetoed"] > 0.1

    Path("model.pkl").unlink()
    saved._load_once.cache_clear()  # As in a new process.
    later = crowdclean.open_results("tiny", db="studies.db")
    pd.testing.assert_frame_equal(later.changes(), changes)
    assert "original" not in set(later.planted()["model"])
    assert "Nothing is planted for the original model" in caplog.text
