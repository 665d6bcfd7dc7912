import math

import pandas as pd

from crowdclean.report.sections import find_notable_words


def list_features(rows):
    return [row["feature"] for row in rows]


def test_words_are_listed_by_the_size_of_their_effect_unless_it_rounds_to_nothing():
    effects = {"a": 0.01, "b": -0.01, "c": 0.0004, "d": math.nan, "e": 0.2, "f": -0.3}
    words = pd.DataFrame({"feature": list(effects), "effect": list(effects.values())})

    notable = find_notable_words(words)

    assert list_features(notable.shown_most) == list(effects)
    assert list_features(notable.helped) == ["e", "a"]
    assert list_features(notable.hurt) == ["f", "b"]
