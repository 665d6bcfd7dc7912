"""The methods paragraph, from a study's settings and from what happened in it."""

from collections.abc import Iterator

from crowdclean.analysis.primary import plan_primary
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.names import join_with_and, name_split
from crowdclean.report.paper import materials, people, team
from crowdclean.report.paper.design import describe_arms
from crowdclean.report.paper.progress import describe_departures
from crowdclean.report.result_tables import ResultTables

_PRIMARY = {
    "start": "the uncleaned model",
    "gold": "the gold standard “{}”",
    "baseline": "each baseline",
    "arm": "each other arm in the last round that both had",
}


def write_methods(results: ResultTables, dates: str) -> str:
    """Return the paragraph as plain text. What only the researcher knows is asked in brackets.

    Args:
        results: The results as they may be published.
        dates: From `describe_dates`, since such results have none.
    """
    snapshot = results.snapshot
    version = snapshot.study.versions["crowdclean"]
    sentences = [
        f"We ran the study with crowdclean {version} and the seed {snapshot.settings.seed}.",
        *_describe_work(results, dates),
        *STATISTICS[snapshot.task_kind.name](snapshot),
        *_describe_outcome_tests(results),
        *describe_departures(results),
    ]
    return " ".join(sentences)


def _describe_work(results: ResultTables, dates: str) -> Iterator[str]:
    snapshot = results.snapshot
    if snapshot.settings.is_open_ended:
        yield from materials.describe_data(snapshot)
        yield from materials.describe_models(snapshot)
        yield from team.describe_marking(snapshot)
        yield from materials.describe_references(snapshot)
        return
    yield from people.describe_crowd(snapshot, dates)
    yield from materials.describe_data(snapshot)
    yield from materials.describe_models(snapshot)
    yield from describe_arms(snapshot)
    yield from materials.describe_references(snapshot)
    yield from people.describe_procedure(snapshot)
    yield from people.describe_attrition(snapshot, results.funnel)


def _describe_cleaning(snapshot: Snapshot) -> Iterator[str]:
    settings = snapshot.settings
    yield f"The main measure was accuracy {name_split(settings.main_split)}."
    if settings.main_split == TEST:
        yield "The design had no out-of-domain set, so it cannot show whether cleaning helped."
    planned = plan_primary(settings)
    if planned:
        yield (
            "Models were averaged within each first-round path, and 95% intervals come from a "
            "two-way jackknife over paths and documents."
        )
        references = [_PRIMARY[test.kind].format(test.against) for test in planned]
        yield (
            "The primary comparisons, which the design fixed in advance, set an arm's last round "
            f"against {join_with_and(dict.fromkeys(references))}. They were two-sided at the 5% "
            "level, with Holm's correction within each of these families. Any other comparison is "
            "exploratory."
        )
    if single := [f"“{arm.name}”" for arm in settings.arm if arm.n_children[0] == 1]:
        yield (
            f"With a single first-round path, {join_with_and(single)} allowed no test, and only "
            "intervals over documents."
        )


def _describe_trust(snapshot: Snapshot) -> Iterator[str]:
    yield (
        "The measure was the share of workers who chose the model that is more accurate "
        f"{name_split(snapshot.settings.main_split)}, with Wilson's 95% interval."
    )


def _describe_predict(snapshot: Snapshot) -> Iterator[str]:
    others = ", and against each other arm" if len(snapshot.settings.arm) > 1 else ""
    yield (
        "The measure was the share of right guesses, with 95% intervals that are clustered by both "
        f"worker and document. An arm was tested against always answering the true class{others}, "
        "two-sided at the 5% level and with Holm's correction."
    )


def _describe_rate(snapshot: Snapshot) -> Iterator[str]:
    yield (
        "The measure was the share of workers who trusted the model, with Wilson's 95% interval. "
        "Its change has Newcombe's interval and McNemar's exact test, at the 5% level."
    )
    if len(snapshot.settings.arm) > 1:
        yield (
            "Arms' changes were compared by exact permutation tests. Both families of tests have "
            "Holm's correction."
        )


def _describe_outcome_tests(results: ResultTables) -> Iterator[str]:
    tested = results.outcome_comparisons.dropna(subset="p")
    if tested.empty:
        return
    unit = "first-round paths" if results.snapshot.task_kind.retrains else "workers"
    names = join_with_and(f"“{name}”" for name in tested["outcome"].unique())
    yield (
        f"As exploratory outcomes we compared {names} between arms, with a jackknife over {unit} "
        "and Holm's correction over all these tests."
    )


# The sentences on the measure and its statistics, for each kind of task.
STATISTICS = {
    "clean": _describe_cleaning,
    "trust": _describe_trust,
    "predict": _describe_predict,
    "rate": _describe_rate,
    "mark": team.describe_statistics,
}
