"""The methods paragraph on how a study departed from its design, if it did."""

from collections.abc import Iterator

from crowdclean.analysis.caveats import describe_additions, describe_unfinished
from crowdclean.analysis.older_focus import list_older_arms
from crowdclean.analysis.rounds_together import describe_short_work
from crowdclean.analysis.shown_mistakes import describe_shown_mistakes
from crowdclean.core.names import join_with_and
from crowdclean.core.notes import write_count
from crowdclean.report.result_tables import ResultTables
from crowdclean.storage import EventKind


def describe_departures(results: ResultTables) -> Iterator[str]:
    """Yield a sentence on each way in which the results are not simply those of the design."""
    snapshot = results.snapshot
    yield from describe_shown_mistakes(snapshot)
    yield from _describe_shortages(results)
    yield from describe_short_work(snapshot)
    yield from describe_unfinished(snapshot)
    changes = [event for event in snapshot.events if event.kind is EventKind.CHANGED_SETTING]
    if changes:
        keys = join_with_and(dict.fromkeys(event.details["key"] for event in changes))
        yield f"While the study ran, we changed these settings: {keys}."
    if snapshot.reanalysis:
        yield (
            f"These results are a re-analysis of the stored votes with {snapshot.reanalysis}; "
            "workers saw the original models."
        )
    elif list_older_arms(snapshot):
        yield "The study began under an earlier version of the weighting."
    yield from describe_additions(snapshot.settings)


def _describe_shortages(results: ResultTables) -> Iterator[str]:
    """A model can make fewer mistakes than a task is meant to show."""
    tables = results.task_tables
    for arm in results.snapshot.settings.arm:
        if arm.task == "rate":
            for row in tables["rate"][tables["rate"]["arm"] == arm.name].itertuples():
                if (row.n_documents, row.n_mistakes) != (arm.documents, arm.n_mistakes):
                    mistakes = write_count(row.n_mistakes, "mistake")
                    documents = write_count(row.n_documents, "document")
                    yield f"In fact, workers in “{arm.name}” saw {documents} with {mistakes}."
        elif arm.task == "predict" and arm.balance == "mistakes":
            is_mistake = tables["guesses"].loc[tables["guesses"]["arm"] == arm.name, "is_mistake"]
            if len(is_mistake) and is_mistake.mean() != 0.5:
                share = is_mistake.mean()
                yield f"In fact, {share:.0%} of guesses in “{arm.name}” were on mistakes."
