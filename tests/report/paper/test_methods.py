from typing import get_args

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.report.paper import design
from crowdclean.report.paper.methods import STATISTICS
from crowdclean.report.paper.result_tables import RESULT_TABLES
from crowdclean.report.results import Results
from crowdclean.settings import Arm
from crowdclean.settings.conditions import EXPLAINER_NAMES
from crowdclean.tasks import TASK_KINDS
from tests.support.pictures import start_picture_study
from tests.support.studies import arrive, send, start, train_all


def assert_says(paragraph, *parts):
    assert [part for part in parts if part not in paragraph] == []


def test_a_live_study_tells_what_really_happened(sqlite_store, clock):
    arms = [
        {"name": "shown", "branches": [2], "hide": ["strengths"]},
        {"name": "plain", "branches": [2], "explainer": "none", "model": {"kind": "naive-bayes"}},
    ]
    recruitment = {"platform": "prolific", "reward": 1.5, "minutes": 8}
    study = start(sqlite_store, arms, recruitment=recruitment, crowd={"min_seconds": 30})
    runner.answer_consent(study, runner.join(study, "P0", "s").id, agreed=False)
    for number, minutes in enumerate([0.1, 2, 3, 4], 1):
        assignment = arrive(study, f"P{number}", "s")
        clock.pass_minutes(minutes)
        send(study, assignment)
    train_all(study)
    runner.exclude_worker(study, "w0005", reason="A private reason")
    runner.set_state(study, StudyState.CLOSED)

    paragraph = Results(Snapshot(study)).methods()
    assert_says(
        paragraph,
        "recruited on Prolific, and came on 1970-01-12.",
        "offered 1.50 [currency] for an expected 8 minutes",
        "40 for training and, to score the models, 20 in domain and 30 out of domain",
        "In “plain” the classifier was naive Bayes",
        "the fewest tasks so far, and ties were settled by lot",
        "from LIME (300 samples), with up to 4 words; we hid the features' strengths.",
        "there were no explanations, but a chance selection of up to 4 words",
        "Of 5 workers who joined, 4 consented, 4 sent a task and 2 had work in the analysis",
        "declined (1)",
        "too fast (1)",
        "We excluded 1 worker by hand",
        "rests on 2 tasks, with a median time of 2.5 minutes",
        "closed before the end of",
    )
    assert "private" not in paragraph
    assert "simulated" not in paragraph


def test_a_simulation_claims_no_people_and_no_pay(results):
    paragraph = results.methods()
    assert_says(
        paragraph,
        "No people took part: the workers were simulated.",
        "an error rate of 5%",
        "the design had 3 rounds with 5, 5 and 5 models",
        "the votes of 3 workers by Dawid and Skene's method",
        "against the uncleaned model, the gold standard “published”, each baseline and each other",
    )
    assert not any(word in paragraph for word in ("recruited", "offered", "consented", "median"))


def test_pictures_have_concepts_and_a_single_path_has_no_test(sqlite_store):
    study = start_picture_study(sqlite_store, {"branches": [1], "explainer": "random"})
    paragraph = Results(Snapshot(study)).methods()
    assert_says(paragraph, "were pictures", "up to 5 concepts", "allowed no test", "[State any pay")
    assert not any(word in paragraph for word in ("word", "Holm"))


def test_every_kind_of_task_explainer_pick_and_aggregation_has_its_words():
    with_results = TASK_KINDS.keys() - {"label"}  # A labelling's are in the study that it follows.
    assert STATISTICS.keys() == RESULT_TABLES.keys() == with_results
    assert {*design._EXPLAINERS, "lime", "none"} == set(EXPLAINER_NAMES)
    assert set(design._PICKS) == set(get_args(Arm.model_fields["pick"].annotation))
    assert set(design._AGGREGATIONS) == set(get_args(Arm.model_fields["aggregate"].annotation))
