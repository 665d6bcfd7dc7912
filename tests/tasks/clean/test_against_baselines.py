import pandas as pd
import pytest

from crowdclean.tasks.clean.against_baselines import write_baseline_sentence

BASELINES = pd.DataFrame({"name": ["reset", "sentences"], "value": [0.855, 0.789]})
OPENING = "Without a crowd, “reset” scores 85.5% and “sentences” scores 78.9%"

AHEAD = ("better", 0.1)
JUST_AHEAD = ("unclear", 0.01)
LEVEL = ("unclear", 0.0)
BEHIND = ("worse", -0.1)
UNTESTED_AHEAD = ("one path", 0.1)
UNTESTED_BEHIND = ("one path", -0.1)


def compare(*outcomes):
    table = pd.DataFrame(outcomes, columns=["verdict", "difference"])
    return table.assign(against=BASELINES["name"], finished=True)


@pytest.mark.parametrize(
    ("outcomes", "ending"),
    [
        ((AHEAD, AHEAD), ": “a” beat both."),
        ((JUST_AHEAD, AHEAD), ": “a” did not clearly beat “reset”."),
        ((AHEAD, BEHIND), ": “a” did not beat “sentences”."),
        ((BEHIND, JUST_AHEAD), ": “a” did not beat “reset” and did not clearly beat “sentences”."),
        ((JUST_AHEAD, JUST_AHEAD), ": “a” did not clearly beat either."),
        ((LEVEL, BEHIND), ": “a” did not beat either."),
        ((UNTESTED_BEHIND, UNTESTED_AHEAD), ": “a” did not beat “reset”."),
        ((UNTESTED_AHEAD, UNTESTED_AHEAD), "."),
    ],
)
def test_each_pair_of_outcomes_has_its_claim(outcomes, ending):
    assert write_baseline_sentence(BASELINES, {"a": compare(*outcomes)}) == OPENING + ending


def test_arms_share_a_claim_and_each_figure_is_given_once():
    by_arm = {"z": compare(AHEAD), "b": compare(BEHIND), "a": compare(AHEAD)}
    assert write_baseline_sentence(BASELINES.head(1), by_arm) == (
        "Without a crowd, “reset” scores 85.5%: “z” and “a” beat it; “b” did not beat it."
    )
