import pytest
from scipy import stats

from crowdclean import runner
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.tasks.rate.summary import conclude
from crowdclean.tasks.rate.tables import tabulate_arms, tabulate_comparisons, tabulate_ratings
from tests.support.rating import answer, rate, start_rating
from tests.support.studies import arrive, train_all

ALWAYS, LOST, GAINED, NEVER = ("yes", "yes"), ("yes", "no"), ("no", "yes"), ("no", "no")


def run(store, n_planned=None, n_mistakes=4, **answers_by_arm):
    """Return a study in which these answers were given. An arm named "twice" is the control."""
    arms = []
    for name, answers in answers_by_arm.items():
        explainer = "none" if name == "twice" else "contributions"
        arms.append({"name": name, "workers": n_planned or len(answers), "explainer": explainer})
    study = start_rating(store, *arms, n_mistakes=n_mistakes)
    for _ in range(sum(map(len, answers_by_arm.values()))):
        rate(study, **answers_by_arm)
    train_all(study)
    return study


def gather(study):
    return SnapshotEvidence(Snapshot(study))


def test_the_shares_their_change_and_the_comparison_with_the_control(sqlite_store):
    evidence = gather(run(sqlite_store, lime=[LOST] * 7 + [NEVER], twice=[ALWAYS] * 6 + [NEVER]))
    lime = tabulate_arms(evidence).iloc[0]
    before = stats.binomtest(7, 8).proportion_ci(method="wilson")
    assert [lime.before_low, lime.before_high] == pytest.approx(list(before))
    assert (lime.before, lime.after, lime.change, lime.n_lost) == (7 / 8, 0, -7 / 8, 7)
    assert [lime.p, lime.p_corrected] == pytest.approx([2 / 2**7, 4 / 2**7])
    (comparison,) = tabulate_comparisons(evidence).itertuples()
    assert (comparison.arm, comparison.against, comparison.difference) == ("lime", "twice", -7 / 8)

    headline, details, verdicts = conclude(evidence)
    assert headline == (
        "the share who trusted the model went from 88% to 0% on seeing explanations in “lime” and "
        "stayed at 86% on a second look without explanations in “twice”."
    )
    assert verdicts == (
        "Trust clearly fell in “lime”; it did not clearly change in “twice”.",
        "Compared with “twice”, “lime” clearly lowered trust.",
    )
    assert details[0].startswith("“lime”: 7 of 8 trusted it before and 0 after, a change of −87.5")
    assert details[0].endswith("on which it makes 1 mistake. It scores 0.0% out of domain.")


def test_a_rise_is_stated_as_plainly_and_a_missing_control_is_pointed_out(sqlite_store):
    _, (detail,), verdicts = conclude(gather(run(sqlite_store, n_mistakes=0, lime=[GAINED] * 6)))
    assert verdicts[0] == "Trust clearly rose in “lime”."
    assert verdicts[1].startswith("Nobody has answered twice without explanations")
    assert "0 mistakes (1 planned, but there were no more to show)" in detail


def test_arms_that_differ_by_no_more_than_chance_get_no_verdict(sqlite_store):
    verdicts = conclude(gather(run(sqlite_store, lime=[LOST] * 2, twice=[GAINED]))).verdicts
    assert verdicts == (
        "Trust did not clearly change in “lime” and “twice”.",
        "The change did not clearly differ between arms.",
    )


def test_an_unfinished_arm_says_how_far_it_has_come_and_gets_no_verdict(sqlite_store):
    study = run(sqlite_store, n_planned=8, lime=[LOST] * 6)
    headline, (detail,), verdicts = conclude(gather(study))
    assert headline.endswith("in “lime” so far (6 of 8 workers).")
    assert "p =" not in detail
    assert verdicts[0].startswith("There is no verdict until")

    runner.set_state(study, StudyState.CLOSED)
    headline, _, verdicts = conclude(gather(study))
    assert headline.endswith("in “lime” (stopped at 6 of 8 workers).")
    assert verdicts[0] == "Trust clearly fell in “lime”."


def test_a_first_look_alone_and_excluded_work_count_for_nothing(sqlite_store):
    study = run(sqlite_store, n_planned=2, lime=[LOST])
    runner.submit(study, arrive(study).worker.id, 1, answer("yes"))
    assert tabulate_ratings(gather(study))["worker"].tolist() == ["w0001", "w0001"]

    runner.exclude_worker(study, "w0001")
    assert tabulate_arms(gather(study)).empty
    assert conclude(gather(study)) == ("there is no result yet.", [], ())
