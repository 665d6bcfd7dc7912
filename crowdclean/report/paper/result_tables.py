"""A paper's main tables, for each kind of task. A caption's first sentence gets the tags."""

import math
from collections.abc import Callable

import pandas as pd

from crowdclean.core.names import capitalise, name_split
from crowdclean.core.states import StudyState
from crowdclean.core.values import UNCLEANED
from crowdclean.report.curves_chart import order_splits
from crowdclean.report.paper.cells import MISSING, write_estimate, write_number, write_test
from crowdclean.report.paper.latex import PaperTable
from crowdclean.report.result_tables import ResultTables
from crowdclean.settings.arm_models import split_by_model

_TEST_HEADINGS = ["Arm", "Against", "Difference", "p"]
_TEST_NOTE = "Differences are in points, with uncorrected 95% intervals; p has Holm's correction"


def _tabulate_cleaning(results: ResultTables) -> list[PaperTable]:
    splits = order_splits([results.snapshot])
    curves = results.curves.query("metric == 'accuracy'")
    parts = split_by_model(results.snapshot.settings)
    starts = []
    for part in parts:
        first_arm = part.arm[0].name
        name = UNCLEANED if len(parts) == 1 else f"{UNCLEANED} ({first_arm})"
        own = curves[(curves["arm"] == first_arm) & (curves["round"] == 0)]
        if len(own):
            starts.append([name, "0", MISSING, *_write_means(own, splits)])
    ends = []
    for arm, own in curves[curves["round"] > 0].groupby("arm", sort=False):
        last = own[own["round"] == own["round"].max()]
        sizes = [str(last[column].iloc[0]) for column in ("round", "n_paths")]
        ends.append([arm, *sizes, *_write_means(last, splits)])

    gold = results.gold.copy()
    gold["name"] += gold["published"].map({True: " (published)", False: ""}).astype(str)
    references = _write_references(gold, "gold", splits)
    references += _write_references(results.baselines, "no crowd", splits)
    caption = (
        "Accuracy in percent after each arm's last round. Intervals are at 95%, over first-round "
        "paths and documents or, with fewer than two paths, over documents only."
    )
    headings = ["Model", "Round", "Paths", *_name_columns(splits)]
    accuracy = PaperTable("results", caption, headings, [starts, ends, references])
    return [accuracy, _tabulate_primary(results)]


def _tabulate_marking(results: ResultTables) -> list[PaperTable]:
    splits = order_splits([results.snapshot])
    curves = results.curves.query("metric == 'accuracy'")
    models = []
    for step, own in curves.groupby("round"):
        if step in (0, curves["round"].max()):
            name = "cleaned" if step else UNCLEANED
            models.append([name, str(step), *_write_means(own, splits)])
    references = _write_references(results.gold, "gold", splits)
    references += _write_references(results.baselines, "no marks", splits)
    references = [[name, *cells] for name, _, *cells in references]  # There are no paths to count.
    caption = (
        "Accuracy in percent before and after one team's marks. Intervals are at 95%, over "
        "documents. The team could see these scores as it marked."
    )
    headings = ["Model", "Step", *_name_columns(splits)]
    return [PaperTable("results", caption, headings, [models, references])]


def _name_columns(splits: list[str]) -> list[str]:
    return [capitalise(name_split(split)) for split in splits]


def _write_means(scores: pd.DataFrame, splits: list[str]) -> list[str]:
    rows = scores.set_index("split").loc[splits].itertuples()
    return [write_estimate(row.mean, row.low, row.high) for row in rows]


def _write_references(scores: pd.DataFrame, sort: str, splits: list[str]) -> list[list[str]]:
    rows = []
    for name, own in scores[scores["metric"] == "accuracy"].groupby("name", sort=False):
        values = dict(zip(own["split"], own["value"], strict=True))
        cells = [write_number(values.get(split, math.nan)) for split in splits]
        rows.append([f"{sort}: {name}", MISSING, MISSING, *cells])
    return rows


def _tabulate_primary(results: ResultTables) -> PaperTable:
    """As in the headline, an arm that is still running is not tested."""
    primary = results.comparisons[results.comparisons["primary"]]
    if results.snapshot.state is not StudyState.CLOSED:
        primary = primary[primary["finished"].astype(bool)]
    split = name_split(results.snapshot.settings.main_split)
    caption = f"Primary comparisons of accuracy {split}. {_TEST_NOTE} within each group."
    return _tabulate_tests(primary, caption)


def _tabulate_tests(tests: pd.DataFrame, caption: str) -> PaperTable:
    groups: dict[str, list[list[str]]] = {}
    for row in tests.dropna(subset="p_corrected").itertuples():
        cells = [row.arm, row.against, *write_test(row, row.difference)]
        groups.setdefault(getattr(row, "kind", ""), []).append(cells)
    return PaperTable("comparisons", caption, _TEST_HEADINGS, list(groups.values()), 2)


def _tabulate_trust(results: ResultTables) -> list[PaperTable]:
    rows = []
    for row in results.trust.itertuples():
        better = f"{row.better} ({write_number(row.better_accuracy)})"
        worse = f"{row.worse} ({write_number(row.worse_accuracy)})"
        share = write_estimate(row.share_right, row.low, row.high)
        rows.append([row.arm, better, worse, str(row.n), share])
    split = name_split(results.snapshot.settings.main_split)
    caption = (
        "Workers who chose the more accurate model. Shares are in percent, with 95% intervals; "
        f"each model's accuracy {split} is in brackets."
    )
    headings = ["Arm", "More accurate", "Less accurate", "Workers", "Right choices"]
    return [PaperTable("results", caption, headings, [rows], 3)]


def _tabulate_predict(results: ResultTables) -> list[PaperTable]:
    rows = []
    for row in results.task_tables["predict"].itertuples():
        share = write_estimate(row.share_right, row.low, row.high)
        by_outcome = map(write_number, (row.share_when_right, row.share_when_wrong))
        rows.append([row.arm, str(row.n_workers), str(row.n_guesses), share, *by_outcome])
    caption = (
        "Right guesses of the model's answer. Shares are in percent: of all guesses, with 95% "
        "intervals over workers and documents, and of those where the model is right or wrong."
    )
    headings = ["Arm", "Workers", "Guesses", "All", "Model right", "Model wrong"]
    tests = results.task_tables["predict_comparisons"].query("verdict != 'untested'")
    tests_caption = (
        f"Comparisons of the share of right guesses. {_TEST_NOTE} within each group. "
        "“true class” always answers a document's true class."
    )
    return [PaperTable("results", caption, headings, [rows]), _tabulate_tests(tests, tests_caption)]


def _tabulate_rate(results: ResultTables) -> list[PaperTable]:
    rows = []
    for row in results.task_tables["rate"].itertuples():
        before = write_estimate(row.before, row.before_low, row.before_high)
        after = write_estimate(row.after, row.after_low, row.after_high)
        rows.append([row.arm, str(row.n), before, after, *write_test(row, row.change)])
    caption = f"Workers who trusted the model, in percent. {_TEST_NOTE} over the arms."
    headings = ["Arm", "Workers", "First look", "Second look", "Difference", "p"]
    tests = results.task_tables["rate_comparisons"]
    tests_caption = f"Comparisons of the change in trust. {_TEST_NOTE} over the pairs."
    return [PaperTable("results", caption, headings, [rows]), _tabulate_tests(tests, tests_caption)]


RESULT_TABLES: dict[str, Callable[[ResultTables], list[PaperTable]]] = {
    "clean": _tabulate_cleaning,
    "trust": _tabulate_trust,
    "predict": _tabulate_predict,
    "rate": _tabulate_rate,
    "mark": _tabulate_marking,
}
