"""What is planted in a document, and what stands in for it in the control."""

import numpy as np
import pytest

from crowdclean.core.documents import Split
from crowdclean.modalities.table.planting import ValuePlanter
from crowdclean.modalities.text.planting import WordPlanter

RARE = [f"rare{number}" for number in range(12)]
COMMON = [f"common{number}" for number in range(12)]
TEXTS = [" ".join(COMMON + RARE), *[" ".join(COMMON)] * 4, "alpha comet", "north pole"]
LABELS = ["sport"] * 5 + ["astro", "earth"]
PLANTER = WordPlanter(TEXTS, LABELS, " ".join(TEXTS).split())


def plant_words(text, answer, vetoed, seed=0):
    """Return the words above the text in both copies."""
    planting = PLANTER.plant(text, answer, vetoed, np.random.default_rng(seed))
    assert all(copy.endswith(f"\n{text}") for copy in planting)
    return [copy.partition("\n")[0].split() for copy in planting]


@pytest.mark.parametrize("seed", range(5))
def test_control_has_other_words_of_the_same_class_and_frequency(seed):
    vetoed = ["alpha", "rare0", "rare1", "common0"]
    planted, control = plant_words("Rare1 common1", "astro", vetoed, seed)
    assert sorted(planted) == ["common0", "rare0"]
    assert [word[:4] for word in control] == [word[:4] for word in planted]
    assert not {*vetoed, "common1"} & set(control)


def test_at_most_five_words_are_planted_and_all_point_to_one_class():
    drawn = [plant_words("", "astro", [*RARE[:6], "north"], seed)[0] for seed in range(30)]
    assert all(words == ["north"] or len(set(words) & set(RARE)) == 5 for words in drawn)
    assert {len(words) for words in drawn} == {1, 5}


def test_nothing_is_planted_if_every_veto_points_to_the_answer():
    assert PLANTER.plant("comet", "sport", [*RARE, "unknown"], np.random.default_rng(0)) is None


def test_row_gets_the_values_of_a_row_of_another_class():
    rows = ({"leak": "a", "size": "1"}, {"leak": "b", "size": "2"})
    planter = ValuePlanter(Split(("1", "2"), rows, ("green", "ripe")), ["leak", "size"])
    planting = planter.plant(
        {"leak": "x", "size": "9"}, "green", ["leak"], np.random.default_rng(0)
    )
    assert planting == ({"leak": "b", "size": "9"}, {"leak": "x", "size": "2"})
