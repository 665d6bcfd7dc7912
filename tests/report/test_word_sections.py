import math

import pandas as pd

from crowdclean.report.word_sections import describe_words, find_notable_words
from tests.support.hand_built import build_marked_example


def list_features(rows):
    return [row["feature"] for row in rows]


def test_words_are_listed_by_the_size_of_their_effect_unless_it_rounds_to_nothing():
    effects = {"a": 0.01, "b": -0.01, "c": 0.0004, "d": math.nan, "e": 0.2, "f": -0.3}
    words = pd.DataFrame({"feature": list(effects), "effect": list(effects.values())})

    notable = find_notable_words(words)

    assert list_features(notable.shown_most) == list(effects)
    assert list_features(notable.helped) == ["e", "a"]
    assert list_features(notable.hurt) == ["f", "b"]


def test_an_arm_with_three_answers_lists_its_most_endorsed_and_unmarked_words(sqlite_store):
    section = describe_words(build_marked_example(sqlite_store).take_snapshot())
    assert list(section.marks) == ["three"]
    marks = section.marks["three"]
    assert list_features(marks.endorsed) == ["moon", "omega", "puck"]
    # Of the words that were left once, "moon" had the most votes.
    assert list_features(marks.unmarked) == ["the", "north", "omega", "puck", "moon"]
