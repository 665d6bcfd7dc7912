"""What the sections on a study's outcome, curves, words and workers show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from crowdclean.analysis.baselines import tabulate_baselines
from crowdclean.analysis.comparisons import tabulate_comparisons
from crowdclean.analysis.conclusion import Conclusion, write_conclusion
from crowdclean.analysis.curves import tabulate_curves, tabulate_gold
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.funnel import tabulate_funnel
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.words import tabulate_agreement, tabulate_gold_match, tabulate_words
from crowdclean.analysis.workers import tabulate_workers
from crowdclean.report.chart import PanelChart
from crowdclean.report.curves_chart import draw_curves, order_splits
from crowdclean.report.gain_sections import GainsSection, describe_gains

# One row of a table of `Results`, by column.
Row: TypeAlias = dict[str, Any]

_N_LISTED_WORDS = 10
_SMALLEST_EFFECT = 0.0005  # Anything smaller would be shown as 0.0 points.


@dataclass(frozen=True)
class Overview:
    """A study's outcome.

    Attributes:
        conclusion: The result in sentences.
        tables: The task kind's own tables by name, for its `summary.html`.
        gains: What labelled samples say of its models, if there are any.
    """

    conclusion: Conclusion
    tables: dict[str, list[Row]]
    gains: GainsSection | None


@dataclass(frozen=True)
class CurvesSection:
    """One metric over the rounds, as a chart and as tables.

    Attributes:
        metric: The metric's key, such as "macro_f1".
        chart: Its curves.
        splits: The splits that allow the metric, in the order of the chart's panels.
        rounds: The rows of the `curves` table, by arm and round, and then by split.
        gold: The gold standards' scores, by name and then by split.
        baselines: The baselines' scores, likewise.
        comparisons: The rows of the `comparisons` table, by split.
    """

    metric: str
    chart: PanelChart
    splits: list[str]
    rounds: dict[tuple[str, int], dict[str, Row]]
    gold: dict[str, dict[str, float]]
    baselines: dict[str, dict[str, float]]
    comparisons: dict[str, list[Row]]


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


@dataclass(frozen=True)
class WorkersSection:
    """Who took part, and how far they got.

    Attributes:
        funnel: The rows of the `funnel` table.
        median_minutes: The median time on tasks of those who sent one, or None if nobody has.
        rows: The rows of the `workers` table.
        arms: The arms in which each worker has had a task, by pseudonym.
        can_endorse: Whether the workers of any arm have three answers.
    """

    funnel: list[Row]
    median_minutes: float | None
    rows: list[Row]
    arms: dict[str, list[str]]
    can_endorse: bool


def describe_overview(snapshot: Snapshot) -> Overview:
    """Return the study's outcome, with which the report and the dashboard open."""
    own_tables = snapshot.task_kind.tabulate(SnapshotEvidence(snapshot))
    return Overview(
        conclusion=write_conclusion(snapshot),
        tables={name: list_rows(table) for name, table in own_tables.items()},
        gains=describe_gains(snapshot),
    )


def describe_curves(
    snapshot: Snapshot, metric: str, x: str = "round", others: Sequence[Snapshot] = ()
) -> CurvesSection:
    """Return the section on one metric. Other studies appear in its chart, not in its tables."""
    chart = draw_curves([snapshot, *others], metric, x)
    comparisons = {}
    for split in order_splits([snapshot]):
        if metric in snapshot.list_metrics(split):
            comparisons[split] = list_rows(tabulate_comparisons(snapshot, split, metric))
    return CurvesSection(
        metric=metric,
        chart=chart,
        splits=list(comparisons),
        rounds=_group_rounds(snapshot, metric),
        gold=_group_scores(tabulate_gold(snapshot), metric),
        baselines=_group_scores(tabulate_baselines(snapshot), metric),
        comparisons=comparisons,
    )


def describe_words(snapshot: Snapshot) -> WordsSection:
    """Return the section on the words that were voted on."""
    words = tabulate_words(snapshot)
    arms = {}
    marks = {}
    for arm, arm_words in words.groupby("arm", sort=False):
        arms[arm] = find_notable_words(arm_words)
        if snapshot.settings.get_arm(arm).can_endorse:
            marks[arm] = find_notable_marks(arm_words)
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


def find_notable_marks(words: pd.DataFrame) -> NotableMarks:
    """Return the further rows to list from the `words` table of one arm with three answers."""
    return NotableMarks(
        endorsed=_list_commonest(words, "n_endorsements", "endorsement_rate"),
        unmarked=_list_commonest(words, "n_unmarked", "unmarked_rate"),
    )


def _list_commonest(words: pd.DataFrame, count: str, rate: str) -> list[Row]:
    ranked = words[words[count] > 0].sort_values([count, rate], ascending=False)
    return list_rows(ranked.head(_N_LISTED_WORDS))


def describe_workers(snapshot: Snapshot) -> WorkersSection:
    """Return the section on the workers."""
    workers = tabulate_workers(snapshot)
    minutes = workers.loc[workers["n_tasks"] > 0, "minutes"].dropna()
    return WorkersSection(
        funnel=list_rows(tabulate_funnel(snapshot)),
        median_minutes=None if minutes.empty else minutes.median(),
        rows=list_rows(workers),
        arms=_list_arms_by_worker(snapshot),
        can_endorse=any(arm.can_endorse for arm in snapshot.settings.arm),
    )


def _list_arms_by_worker(snapshot: Snapshot) -> dict[str, list[str]]:
    arms: dict[str, set[str]] = {worker.name: set() for worker in snapshot.workers.values()}
    for task in snapshot.tasks:
        arms[snapshot.workers[task.worker_id].name].add(snapshot.models[task.model_id].arm)
    return {worker: sorted(names) for worker, names in arms.items()}


def list_rows(table: pd.DataFrame) -> list[Row]:
    """Return a table's rows in the form that templates read."""
    return list(table.to_dict("records"))


def _group_rounds(snapshot: Snapshot, metric: str) -> dict[tuple[str, int], dict[str, Row]]:
    rounds: dict[tuple[str, int], dict[str, Row]] = {}
    for row in list_rows(tabulate_curves(snapshot, [metric])):
        by_split = rounds.setdefault((row["arm"], row["round"]), {})
        by_split[row["split"]] = row
    return rounds


def _group_scores(table: pd.DataFrame, metric: str) -> dict[str, dict[str, float]]:
    scores: dict[str, dict[str, float]] = {}
    for row in list_rows(table):
        if row["metric"] == metric:
            by_split = scores.setdefault(row["name"], {})
            by_split[row["split"]] = row["value"]
    return scores
