"""The tables of a paper that every kind of task has, and the list of them all."""

import pandas as pd

from crowdclean.analysis.caveats import describe_unfinished
from crowdclean.analysis.measures import list_measures
from crowdclean.report.figure import add_tags
from crowdclean.report.paper.cells import write_estimate, write_test
from crowdclean.report.paper.latex import PaperTable
from crowdclean.report.paper.result_tables import RESULT_TABLES
from crowdclean.report.result_tables import ResultTables


def list_tables(results: ResultTables) -> list[PaperTable]:
    """Return the tables that have rows. Each caption has the tags, and says what is unfinished."""
    snapshot = results.snapshot
    tables = [
        *RESULT_TABLES[snapshot.task_kind.name](results),
        _tabulate_outcomes(results),
        _tabulate_outcome_comparisons(results),
        _tabulate_people(results.funnel),
    ]
    complete = []
    for table in tables:
        if any(table.groups):
            opening, _, rest = table.caption.partition(". ")
            sentences = [add_tags(opening, [snapshot]) + ".", rest, *describe_unfinished(snapshot)]
            complete.append(table._replace(caption=" ".join(sentences)))
    return complete


def _tabulate_outcomes(results: ResultTables) -> PaperTable:
    groups = []
    for measure in list_measures(results.snapshot):
        own = results.outcomes[results.outcomes["outcome"] == measure.name]
        rows = []
        for row in own.dropna(subset="mean").itertuples():
            mean = write_estimate(row.mean, row.low, row.high, is_share=False)
            rows.append([_name_outcome(measure.name), row.arm, str(row.n), mean])
        groups.append(rows)
    caption = "Outcomes for each worker. Means have 95% intervals; times and marks are per task."
    caption += _remark_on_simulation(results)
    return PaperTable("outcomes", caption, ["Outcome", "Arm", "Workers", "Mean"], groups, 2)


def _tabulate_outcome_comparisons(results: ResultTables) -> PaperTable:
    rows = []
    for row in results.outcome_comparisons.dropna(subset="p_corrected").itertuples():
        test = write_test(row, row.difference, is_share=False)
        rows.append([_name_outcome(row.outcome), row.arm, row.against, *test])
    caption = (
        "Exploratory comparisons of workers' outcomes. Intervals are at 95% and uncorrected; "
        "p has Holm's correction over all outcomes and pairs of arms."
    )
    caption += _remark_on_simulation(results)
    headings = ["Outcome", "Arm", "Against", "Difference", "p"]
    return PaperTable("outcome-comparisons", caption, headings, [rows], 3)


def _remark_on_simulation(results: ResultTables) -> str:
    study = results.snapshot.study
    if study.simulated and not study.chat:
        return " Simulated workers' times and ratings are made up."
    return ""


def _name_outcome(name: str) -> str:
    return name.removeprefix("survey: ")


def _tabulate_people(funnel: pd.DataFrame) -> PaperTable:
    rows = []
    for step, own in funnel.groupby("step", sort=False):
        losses = own[~own["reached"]].groupby("reason", sort=False)["n"].sum()
        rows.append([step.capitalize(), "", str(own.loc[own["reached"], "n"].sum())])
        rows += [["", f"not: {reason}", str(n)] for reason, n in losses.items()]
    caption = "Workers from arrival to analysis. Those who missed a step are counted by reason."
    return PaperTable("people", caption, ["Step", "", "Workers"], [rows], 2)
