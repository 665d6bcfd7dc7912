from types import SimpleNamespace

import pandas as pd
import pytest

from crowdclean.tasks.clean.summary import conclude

GOLD = "the gold standard “expert” (70.0%)"


def make_evidence(arms, *, has_gold=True, n_paths=3, unfinished=()):
    """Return evidence in which each arm has, for each round, a verdict against start and gold.

    A second gold standard, which is always far ahead, must never be mentioned.
    """
    curves = []
    comparisons = []
    for arm, verdicts in arms.items():
        curves.append(make_curve_row(arm, 0, n_paths=1, finished=True))
        for round, (against_start, against_gold) in enumerate(verdicts, 1):
            curves.append(make_curve_row(arm, round, n_paths, finished=round not in unfinished))
            comparisons.append(
                (arm, round, "start", "uncleaned", round / 20, 0.0004, against_start)
            )
            if has_gold:
                comparisons.append((arm, round, "gold", "expert", -0.125, 0.25, against_gold))
                comparisons.append((arm, round, "gold", "second", -0.4, 0.0, "worse"))

    gold = pd.DataFrame({"name": ["expert", "second"], "value": [0.7, 0.99]})
    columns = ["arm", "round", "kind", "against", "difference", "p_corrected", "verdict"]
    return SimpleNamespace(
        settings=SimpleNamespace(main_split="ood"),
        curves=pd.DataFrame(curves),
        comparisons=pd.DataFrame(comparisons, columns=columns),
        gold=gold if has_gold else gold.head(0),
        baselines=gold.head(0),
    )


def make_curve_row(arm, round, n_paths, finished):
    mean = 0.5 + round / 20
    return {
        "arm": arm,
        "round": round,
        "mean": mean,
        "low": mean - 0.03,
        "high": mean + 0.02,
        "n_paths": n_paths,
        "finished": finished,
    }


@pytest.mark.parametrize(
    ("against_start", "against_gold", "claim"),
    [
        ("better", "better", f"beat {GOLD} from round 1"),
        ("better", "unclear", f"improved the model and ended with no clear gap to {GOLD}"),
        ("better", "worse", f"improved the model but stayed below {GOLD}"),
        ("unclear", "better", f"made no clear difference but stood above {GOLD}"),
        ("unclear", "unclear", f"made no clear difference and ended with no clear gap to {GOLD}"),
        ("unclear", "worse", f"made no clear difference and stayed below {GOLD}"),
        ("worse", "better", "made the model worse"),
        ("worse", "unclear", "made the model worse"),
        ("worse", "worse", "made the model worse"),
        ("one path", "one path", "had one path, which cannot show whether cleaning helps"),
    ],
)
def test_each_pair_of_verdicts_has_its_claim(against_start, against_gold, claim):
    evidence = make_evidence({"a": [(against_start, against_gold)]})
    assert conclude(evidence).headline == f"out of domain, “a” {claim}."


@pytest.mark.parametrize(
    ("verdict", "claim"),
    [("better", "improved the model"), ("unclear", "made no clear difference")],
)
def test_without_a_gold_standard_only_the_change_is_claimed(verdict, claim):
    evidence = make_evidence({"a": [("worse", None), (verdict, None)]}, has_gold=False)
    assert conclude(evidence).headline == f"out of domain, “a” {claim}."


def test_nothing_is_claimed_before_a_model_is_cleaned():
    assert conclude(make_evidence({"a": []})) == ("no model has been cleaned yet.", [])


def test_an_arm_beat_gold_only_from_the_round_after_which_it_stayed_ahead():
    ahead = ("better", "better")
    evidence = make_evidence({"a": [ahead, ("better", "unclear"), ahead, ahead]})
    assert conclude(evidence).headline == f"out of domain, “a” beat {GOLD} from round 3."


def test_arms_share_a_claim_and_the_gold_standard_is_named_once():
    ahead = [("better", "better")]
    evidence = make_evidence({"z": ahead, "b": [("better", "worse")], "a": ahead})
    assert conclude(evidence).headline == (
        f"out of domain, “z” and “a” beat {GOLD} from round 1; "
        "“b” improved the model but stayed below it."
    )


def test_an_unfinished_round_counts_only_if_no_round_is_finished():
    arms = {"a": [("worse", None), ("better", None)]}
    later_unfinished = make_evidence(arms, has_gold=False, unfinished=[2])
    assert conclude(later_unfinished).headline == "out of domain, “a” made the model worse."
    all_unfinished = make_evidence(arms, has_gold=False, unfinished=[1, 2])
    assert conclude(all_unfinished).headline == (
        "out of domain, “a” improved the model so far (round 2 is unfinished)."
    )


def test_the_details_give_the_last_rounds_figures():
    assert conclude(make_evidence({"a": [("better", "unclear")] * 2})).details == [
        "“a”: accuracy went from 50.0% to 60.0% in round 2 (95% interval 57.0% to 62.0%, 3 paths): "
        "10.0 points above “uncleaned” (p < 0.001) and 12.5 points below “expert” (p = 0.250)."
    ]


def test_the_details_of_a_single_path_have_no_interval():
    evidence = make_evidence({"a": [("one path", "one path")]}, n_paths=1)
    assert conclude(evidence).details == [
        "“a”: accuracy went from 50.0% to 55.0% in round 1, on a single path."
    ]


def test_the_details_list_at_most_two_other_arms_beside_start_and_gold():
    evidence = make_evidence({"a": [("better", "unclear")]})
    for other in ("x", "y", "z"):
        row = ("a", 1, "arm", other, 0.01, 1.0, "unclear")
        evidence.comparisons.loc[len(evidence.comparisons)] = row
    (detail,) = conclude(evidence).details
    assert detail.endswith("above “x” (p = 1.000) and 1.0 points above “y” (p = 1.000).")
