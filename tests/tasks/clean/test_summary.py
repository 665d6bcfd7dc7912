"""The headline of a cleaning study, on predictions that are chosen by hand."""

import pytest

from crowdclean import runner
from crowdclean.analysis.comparisons import tabulate_comparisons
from crowdclean.analysis.conclusion import write_conclusion
from crowdclean.core.states import StudyState
from tests.support.hand_built import HandBuilt

N_DOCUMENTS = 100
RESET = "Without a crowd, “threshold reset” scores 50.0%"


def predict(n_right):
    """Return predictions for documents that are all astro, of which the first ones are right."""
    return "a" * n_right + "s" * (N_DOCUMENTS - n_right)


def build(store, arms, *, n_rounds=None, **sections):
    """Return a study that starts at 50%. `arms` gives, round by round, each path's accuracy."""
    designs = []
    for name, rounds in arms.items():
        n_later_rounds = (n_rounds or len(rounds)) - 1
        designs.append({"name": name, "branches": [len(rounds[0])] + [1] * n_later_rounds})
    built = HandBuilt(store, designs, labels="a" * N_DOCUMENTS, **sections)
    for name, rounds in arms.items():
        built.train(f"{name}/0", predict(50))
        for n_earlier_rounds, accuracies in enumerate(rounds):
            for path, n_right in enumerate(accuracies, 1):
                model = f"{name}/{path}" + ".1" * n_earlier_rounds
                built.veto(model, [])
                built.train(model, predict(n_right))
    return built


def conclude(built):
    return write_conclusion(built.take_snapshot())


@pytest.mark.parametrize(
    ("paths", "ending"),
    [
        ([80, 80], f"80.0% with “a”: a clear gain. {RESET}: “a” beat it."),
        ([20, 20], f"20.0% with “a”: a clear loss. {RESET}: “a” stayed below it."),
        ([51, 51], f"51.0% with “a”: no clear change. {RESET}: “a” did not clearly beat it."),
        ([49, 49], f"49.0% with “a”: no clear change. {RESET}: “a” did not beat it."),
        ([90], f"90.0% with “a”: an untested result of a single path. {RESET}."),
    ],
)
def test_the_sizes_come_first_and_then_the_verdict(sqlite_store, paths, ending):
    headline = conclude(build(sqlite_store, {"a": [paths]})).headline
    assert headline == f"Out of domain, accuracy went from 50.0% to {ending}"


def test_exploratory_comparisons_do_not_drown_a_large_gain(sqlite_store):
    spread = [[55, 60, 65, 70], [60, 70, 80, 90], [72, 85, 93, 98]]
    gold = [{"name": "first", "accuracy": 0.7}, {"name": "second", "accuracy": 0.8}]
    built = build(sqlite_store, {"a": spread, "b": spread}, gold=gold)
    assert "87.0% with “b”: a clear gain for each." in conclude(built).headline

    table = tabulate_comparisons(built.take_snapshot(), "ood", "accuracy")
    gain = table.query("arm == 'a' and round == 3 and kind == 'start'").iloc[0]
    assert gain["p_corrected"] == pytest.approx(2 * gain["p"])
    assert gain["p"] * len(table) > 0.05


@pytest.mark.parametrize(
    ("accuracies", "sentence"),
    [
        ({"a": 90, "b": 70}, "“a” won: it beat “b” by 20.0 points."),
        ({"a": 70, "b": 90}, "“b” won: it beat “a” by 20.0 points."),
        ({"a": 70, "b": 71}, "No arm clearly won: “b” did not clearly beat “a”."),
        (
            {"a": 89, "b": 90, "c": 60},
            "No arm clearly won: “b” beat “c” by 30.0 points, but did not clearly beat “a”.",
        ),
    ],
)
def test_the_headline_says_which_arm_won(sqlite_store, accuracies, sentence):
    arms = {name: [[n_right, n_right]] for name, n_right in accuracies.items()}
    assert f". {sentence} Without" in conclude(build(sqlite_store, arms)).headline


def test_no_arm_wins_while_another_is_untested(sqlite_store):
    arms = {"a": [[90, 90]], "b": [[60, 60]], "lone": [[99]]}
    headline = conclude(build(sqlite_store, arms)).headline
    assert "gain for “a” and “b”; an untested result of a single path for “lone”." in headline
    assert " “a” beat “b” by 30.0 points. " in headline


def test_arms_of_different_lengths_are_compared_in_the_last_round_of_both(sqlite_store):
    arms = {"long": [[70, 70], [95, 95]], "short": [[55, 55]]}
    headline = conclude(build(sqlite_store, arms)).headline
    assert "“long” won: it beat “short” by 15.0 points in round 1." in headline


@pytest.mark.parametrize("order", [("long", "short"), ("short", "long")])
def test_an_arm_that_ends_highest_may_have_lost_the_shared_round(sqlite_store, order):
    rounds = {"long": [[55, 55], [95, 95]], "short": [[80, 80]]}
    headline = conclude(build(sqlite_store, {name: rounds[name] for name in order})).headline
    assert "No arm clearly won: “long” stayed below “short” by 25.0 points in round 1." in headline


def test_only_the_first_gold_standard_is_in_the_headline(sqlite_store):
    gold = [{"name": "expert", "accuracy": 0.75}, {"name": "second", "accuracy": 0.99}]
    arms = {"a": [[95, 95]], "b": [[55, 55]], "c": [[96, 96]]}
    conclusion = conclude(build(sqlite_store, arms, gold=gold))
    sentence = "The gold standard “expert” scores 75.0%: “a” and “c” beat it; “b” stayed below it."
    assert sentence in conclusion.headline
    assert "second" not in conclusion.headline
    assert conclusion.details[0] == (
        "“a”: 95.0% in round 1 (95% interval 88.7% to 97.9%, 2 paths), which is 45.0 points above "
        "“uncleaned” (p < 0.001), 20.0 points above “expert” (p < 0.001) and 45.0 points above "
        "“threshold reset” (p < 0.001)."
    )


def test_a_running_study_says_how_far_it_has_come_and_gives_no_verdict(sqlite_store):
    gold = [{"name": "expert", "accuracy": 0.8}]
    built = build(sqlite_store, {"a": [[80, 80], [95]]}, n_rounds=3, gold=gold)
    assert conclude(built).headline == (
        "Out of domain, accuracy went from 50.0% to 80.0% with “a” so far (round 1 of 3). "
        f"The gold standard “expert” scores 80.0%. {RESET}."
    )

    runner.set_state(built.study, StudyState.CLOSED)
    assert "to 80.0% with “a” (stopped in round 1 of 3). The gold" in conclude(built).headline


def test_a_study_that_was_closed_in_its_last_round_is_judged_on_the_paths_there(sqlite_store):
    built = build(sqlite_store, {"a": [[60, 60, 60], [90, 90]]})
    assert "60.0% with “a” so far (round 1 of 2)." in conclude(built).headline

    runner.set_state(built.study, StudyState.CLOSED)
    ending = "90.0% with “a” (stopped in round 2 of 2, unfinished): a clear gain."
    assert ending in conclude(built).headline


@pytest.mark.parametrize(
    ("before", "after", "facts"),
    [
        ("even", "biased", "65.0% to 80.0% with “crowd”: a clear gain. But AUC fell by 0.281"),
        ("biased", "even", "80.0% to 65.0% with “crowd”: a clear loss. But AUC rose by 0.281"),
    ],
)
def test_both_facts_are_told_when_accuracy_and_auc_part(sqlite_store, before, after, facts):
    predictions = {"even": "a" * 90 + "s" * 110, "biased": "a" * 200}
    built = HandBuilt(sqlite_store, {"branches": [2]}, labels="a" * 160 + "s" * 40)
    built.train("crowd/0", predictions[before])
    for model in ("crowd/1", "crowd/2"):
        built.veto(model, [])
        built.train(model, predictions[after])
    assert f"{facts} with “crowd”." in conclude(built).headline
