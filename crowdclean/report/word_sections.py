"""What the section on the words that were voted on shows."""

from dataclasses import dataclass

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.words import tabulate_agreement, tabulate_gold_match, tabulate_words
from crowdclean.report.rows import Row, list_rows

_N_LISTED_WORDS = 10
_SMALLEST_EFFECT = 0.0005  # Anything smaller would be shown as 0.0 points.


@dataclass(frozen=True)
class NotableWords:
    """The rows of the `words` table that stand out in one arm.

    Attributes:
        shown_most: The words with the most votes.
        helped: Those whose veto went with the largest gains in accuracy, largest first.
        hurt: Those whose veto went with the largest losses, largest first.
    """

    shown_most: list[Row]
    helped: list[Row]
    hurt: list[Row]


@dataclass(frozen=True)
class NotableMarks:
    """The further rows of the `words` table that stand out in an arm with three answers.

    Attributes:
        endorsed: The words with the most endorsements, most first.
        unmarked: Those that were left unmarked most often, most first.
    """

    endorsed: list[Row]
    unmarked: list[Row]


@dataclass(frozen=True)
class WordsSection:
    """What the crowd said about the words.

    Attributes:
        agreement: The rows of the `agreement` table.
        gold_match: The rows of the `gold_match` table.
        arms: The notable words of each arm that has votes.
        marks: More of them, for those of these arms that have three answers.
    """

    agreement: list[Row]
    gold_match: list[Row]
    arms: dict[str, NotableWords]
    marks: dict[str, NotableMarks]


def describe_words(snapshot: Snapshot) -> WordsSection:
    """Return the section on the words that were voted on."""
    words = tabulate_words(snapshot)
    arms = {}
    marks = {}
    for arm, arm_words in words.groupby("arm", sort=False):
        arms[arm] = find_notable_words(arm_words)
        if snapshot.settings.get_arm(arm).can_endorse:
            marks[arm] = _find_notable_marks(arm_words)
    return WordsSection(
        agreement=list_rows(tabulate_agreement(snapshot, words)),
        gold_match=list_rows(tabulate_gold_match(snapshot, words)),
        arms=arms,
        marks=marks,
    )


def find_notable_words(words: pd.DataFrame) -> NotableWords:
    """Return the rows to list from one arm's `words` table, which starts with the most shown."""
    ranked = words.dropna(subset="effect").sort_values("effect", ascending=False, kind="stable")
    helped = ranked[ranked["effect"] >= _SMALLEST_EFFECT]
    hurt = ranked[ranked["effect"] <= -_SMALLEST_EFFECT]
    return NotableWords(
        shown_most=list_rows(words.head(_N_LISTED_WORDS)),
        helped=list_rows(helped.head(_N_LISTED_WORDS)),
        hurt=list_rows(hurt[::-1].head(_N_LISTED_WORDS)),
    )


def _find_notable_marks(words: pd.DataFrame) -> NotableMarks:
    """Return the further rows to list from the `words` table of one arm with three answers."""
    return NotableMarks(
        endorsed=_list_commonest(words, "n_endorsements", "endorsement_rate"),
        unmarked=_list_commonest(words, "n_unmarked", "unmarked_rate"),
    )


def _list_commonest(words: pd.DataFrame, count: str, rate: str) -> list[Row]:
    ranked = words[words[count] > 0].sort_values([count, rate], ascending=False)
    return list_rows(ranked.head(_N_LISTED_WORDS))
