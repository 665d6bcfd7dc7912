"""A labelling from its start to its result, and what keeps that result honest."""

import pandas as pd
import pytest

import crowdclean
from crowdclean import runner
from crowdclean.analysis.labelling import pages
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import CrowdcleanError, SettingsError, StudyError
from crowdclean.core.states import StudyState
from crowdclean.report.results import Results
from crowdclean.runner.start import restore_study
from tests.support.labelling import (
    ALL_SHORTCUTS,
    LIVE,
    TRUTH,
    label_pages,
    read_outcome,
    start_cleaned,
    start_labels,
)
from tests.support.marking import mark, start_list, undo
from tests.support.studies import arrive, describe_study, send, start, train_all

WRONG = {name: "astro" if label == "sport" else "sport" for name, label in TRUTH.items()}


@pytest.fixture
def study(sqlite_store):
    return start_cleaned(sqlite_store)


def list_drawn(labelling):
    return [drawn.id for drawn in labelling.settings.recorded.labelling.sample]


def test_the_button_leads_to_the_exact_gain_once_all_that_differ_are_labelled(store):
    study = start_cleaned(store)
    assert pages.look(store, "tiny") is None
    status = pages.start(store, "tiny")
    assert (status.n_labelled, status.n_drawn, status.is_finished) == (0, 40, False)
    assert pages.start(store, "tiny") == status

    labelling = store.get_study("tiny-labels")
    label_pages(labelling)
    train_all(labelling)
    assert runner.measure_progress(labelling).is_finished
    assert read_outcome(study, labelling).gain == (1, 1, 1, "better")
    assert pages.look(store, "tiny").sentences[0] == (
        "On the 40 unlabelled documents, the cleaned model is more accurate than the "
        "uncleaned model: +100.0 points."
    )


def test_nothing_hints_at_the_result_until_the_whole_sample_is_in(study):
    labelling = start_labels(study, n_documents=10)
    label_pages(labelling, n_pages=1)
    results = Results(Snapshot(study))
    (row,) = results.gains.itertuples()
    assert (row.n_labelled, row.finished, row.verdict) == (5, False, "untested")
    assert results.gains[["gain", "low", "reset_low", "n_new_right"]].isna().all(axis=None)
    assert results.labels["model_answer"].isna().all()
    with pytest.raises(StudyError, match="is not finished"):
        start_labels(study, more=True)


def test_closing_early_gives_an_interval_that_allows_for_the_missing_labels(study):
    labelling = start_labels(study, n_documents=10)
    label_pages(labelling, n_pages=1)
    runner.set_state(labelling, StudyState.CLOSED)
    outcome = read_outcome(study, labelling)
    assert (outcome.tally.n_new_right, outcome.tally.n_missing) == (5, 5)
    assert outcome.gain.low < 0 < outcome.gain.estimate


def test_one_that_is_closed_without_labels_is_no_result_and_brings_the_button_back(study):
    runner.set_state(start_labels(study), StudyState.CLOSED)
    assert pages.look(study.store, "tiny") is None
    assert "points" not in Results(Snapshot(study)).card()


def test_every_gain_in_the_conclusion_has_its_comparison_with_no_crowd(sqlite_store):
    data = {"unlabelled": LIVE[["id", "text"]], "ood": None}
    study = start_list(sqlite_store, {"effect": "remove"}, data=data)
    mark(study, veto=ALL_SHORTCUTS)
    labelling = start_labels(study, n_documents=1)
    assert "cannot show which model does better" in str(Results(Snapshot(study)).answer)

    label_pages(labelling)
    start_labels(study, model="team/1")
    answer = str(Results(Snapshot(study)).answer)
    assert answer.count("Against the threshold reset") == 2
    assert "cannot show which model does better" not in answer
    assert "knew both models' answers" in " ".join(pages.look(sqlite_store, "tiny").sentences)


def test_a_sample_cannot_be_drawn_again_but_can_be_doubled_with_its_labels_kept(study):
    first = start_labels(study, n_documents=5)
    label_pages(first)
    with pytest.raises(StudyError, match="--more doubles the sample"):
        start_labels(study, n_documents=6)

    second = start_labels(study, more=True)
    assert list_drawn(second)[:5] == list_drawn(first)
    assert (read_outcome(study, second).n_labelled, second.settings.n_slots) == (5, 1)
    assert start_labels(study).name == second.name
    label_pages(second)
    gains = Results(Snapshot(study)).gains
    assert gains[["n_drawn", "current", "verdict"]].to_numpy().tolist() == [
        [5, False, "unclear"],
        [10, True, "better"],
    ]


def test_a_result_is_never_shown_as_that_of_a_later_model(study, sqlite_store):
    first = start_labels(study, n_documents=10)
    label_pages(first)
    step = mark(study, take_back=ALL_SHORTCUTS[:4])
    status = pages.look(sqlite_store, "tiny")
    assert not status.is_current
    assert "an earlier model (words vetoed: 6)" in status.sentences[0]
    assert "is more accurate" not in str(Results(Snapshot(study)).answer)

    undo(study, step)
    assert pages.look(sqlite_store, "tiny").is_current
    assert start_labels(study).name == first.name


def test_a_model_that_answers_as_the_last_did_takes_over_its_sample_and_labels(study):
    first = start_labels(study, n_documents=10)
    label_pages(first)
    mark(study, veto=["today"])
    second = start_labels(study)
    assert runner.measure_progress(second).is_finished
    assert read_outcome(study, second).gain == read_outcome(study, first).gain


def test_other_answers_get_a_new_sample_and_only_its_unlabelled_documents_are_asked(study):
    first = start_labels(study, n_documents=20)
    label_pages(first)
    mark(study, veto=["rocket", "puck", "orbit", "rink"])
    second = start_labels(study, n_documents=20)
    known = set(list_drawn(first)) & set(list_drawn(second))
    assert 0 < len(known) < 20
    assert read_outcome(study, second).labels.keys() == known


def test_a_labeller_who_stops_on_the_last_page_can_go_on_there(study):
    labelling = start_labels(study, n_documents=10)
    worker = label_pages(labelling, n_pages=1)
    unsent = runner.assign_task(labelling, worker.id).task
    runner.stop_working(labelling, worker.id)
    stopped = runner.assign_task(labelling, worker.id).worker
    assert runner.describe_ending(labelling, stopped).may_come_back
    runner.come_back(labelling, worker.id)
    assert runner.assign_task(labelling, worker.id).task.id == unsent.id


def test_most_labellers_decide_and_an_exclusion_reopens_their_pages(study):
    labelling = start_labels(study, n_documents=5, n_workers=3)
    label_pages(labelling, truth=WRONG)
    careless = label_pages(labelling, truth=WRONG)
    assert read_outcome(study, labelling).n_labelled == 0
    label_pages(labelling)
    train_all(labelling)
    assert read_outcome(study, labelling).tally.n_old_right == 5

    runner.exclude_worker(labelling, careless.name)
    assert not read_outcome(study, labelling).is_finished
    label_pages(labelling)
    assert read_outcome(study, labelling).tally.n_new_right == 5


def test_the_bounds_against_the_threshold_reset_hold_its_true_gain(study):
    # The reset and the uncleaned model are both wrong everywhere, so the truth is known.
    covering = start_labels(study)
    label_pages(covering)
    assert read_outcome(study, covering).gain_over_reset == (1, 1, 1, "better")

    mark(study, veto=["today"])
    not_covering = start_labels(study, against="team/1")
    outcome = read_outcome(study, not_covering)
    assert outcome.gain == (0, 0, 0, "same")
    assert outcome.gain_over_reset[1:] == (-1, 1, "unclear")


def test_report_and_export_have_the_gain_and_the_labels_but_no_text_or_key(study, tmp_path):
    labelling = start_labels(study, n_documents=10)
    label_pages(labelling)
    results = Results(Snapshot(study))
    assert "+100.0 points (95% interval" in results.report("report.html").read_text()
    folder = results.export(tmp_path / "out")
    labels = pd.read_csv(folder / "labels.csv")
    assert labels["label"].tolist() == [TRUTH[name] for name in list_drawn(labelling)]
    assert pd.read_csv(folder / "gains.csv")["verdict"].tolist() == ["better"]
    assert len(pd.read_csv(folder / "label_votes.csv")) == 10
    written = "".join(file.read_text() for file in folder.glob("*.*") if file.suffix != ".gz")
    assert labelling.settings.recruitment.study_id not in written
    assert not any(text in written for text in LIVE["text"])


def test_a_labelling_takes_over_no_recruiting_and_has_no_results_of_its_own(sqlite_store):
    arm = {"branches": [1], "explainer": "random"}
    data = {"unlabelled": LIVE[["text"]]}
    study = start(sqlite_store, arm, data=data, recruitment={"reward": 2.0})
    send(study, arrive(study))
    train_all(study)
    assert start_labels(study).settings.recruitment.reward is None
    with pytest.raises(CrowdcleanError, match="only collects labels for tiny"):
        crowdclean.open_results("tiny-labels", db=sqlite_store.url)
    with pytest.raises(CrowdcleanError, match="only collects labels for tiny"):
        restore_study(sqlite_store.get_study("tiny-labels"))


def test_what_cannot_be_labelled_is_refused_with_the_way_out(sqlite_store):
    with pytest.raises(StudyError, match="no unlabelled documents"):
        start_labels(start_list(sqlite_store, name="bare"))
    study = start_list(sqlite_store, data={"unlabelled": LIVE[["text"]]})
    with pytest.raises(StudyError, match="no cleaned model yet"):
        start_labels(study)
    with pytest.raises(CrowdcleanError, match="no trained model 'nobody'"):
        start_labels(study, model="nobody")
    with pytest.raises(SettingsError, match="crowdclean label NAME"):
        crowdclean.load_study(describe_study({"task": "label"}))
    assert sqlite_store.list_names() == ["bare", "tiny"]
