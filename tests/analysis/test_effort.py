import re

import pytest

import crowdclean
from crowdclean.analysis.effort import Effort, list_differences
from tests.support.rating import RATE
from tests.support.simulations import simulate
from tests.support.studies import arrive, send, start, train_all

LIME = Effort("lime", n_tasks=10, n_votes=698, n_features=100, minutes=3.0)


@pytest.mark.parametrize(
    ("changes", "is_finished", "differences"),
    [
        ({"n_votes": 194, "n_features": 25}, True, ["votes", "features shown"]),
        ({"n_votes": 650, "minutes": 3.5}, True, []),
        ({"minutes": 1.0}, True, ["time"]),
        ({"minutes": None}, True, []),
        ({"n_tasks": 5, "n_votes": 349}, True, ["votes"]),
        ({"n_tasks": 5, "n_votes": 349}, False, []),
    ],
)
def test_arms_differ_when_one_has_a_quarter_more(changes, is_finished, differences):
    efforts = [LIME, LIME._replace(**changes)]
    assert list_differences(efforts, is_finished=is_finished) == differences


def test_the_answer_and_the_report_give_each_arms_figures():
    results = simulate(
        [{"name": "long", "branches": [2]}, {"name": "short", "branches": [2], "words": 1}]
    )
    n_votes = results.votes.groupby("arm").size()
    html = results.report("report.html").read_text(encoding="utf-8")
    report = re.sub("</?bdi>", "", html)
    for text in (str(results.answer), report):
        assert "The arms differ in effort (votes and features shown)" in text
        assert f"“long” drew {n_votes['long']} votes in 2 tasks, with 12 words shown per" in text
        assert f"“short” drew {n_votes['short']} votes in 2 tasks, with 3 words shown per" in text


@pytest.mark.parametrize("slow_minutes", [2, 5])
def test_peoples_minutes_are_compared(sqlite_store, clock, slow_minutes):
    arm = {"branches": [3], "documents": 40, "words": 9}
    study = start(sqlite_store, [arm | {"name": "quick"}, arm | {"name": "slow"}])
    for _ in range(6):
        assignment = arrive(study)
        with study.read() as transaction:
            name = transaction.models.get_in_arm(assignment.task.model_id).arm
        clock.pass_minutes(slow_minutes if name == "slow" else 2)
        send(study, assignment)
    train_all(study)
    answer = str(crowdclean.open_results("tiny", db=sqlite_store.url).answer)
    is_slow = slow_minutes == 5
    assert ("differ in effort (time)" in answer) == is_slow
    assert ("a median of 5.0 minutes per task" in answer) == is_slow


@pytest.mark.parametrize(("n_documents", "is_named"), [(5, False), (2, True)])
def test_a_control_differs_in_effort_only_if_it_has_other_documents(n_documents, is_named):
    control = RATE | {"name": "control", "explainer": "none", "documents": n_documents}
    answer = str(simulate([RATE, control]).answer)
    assert ("differ in effort" in answer) == is_named
