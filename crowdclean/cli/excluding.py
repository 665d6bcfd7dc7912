"""The commands that exclude a worker and undo that."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from crowdclean.cli.asking import ask, should_ask
from crowdclean.cli.managing import train_waiting
from crowdclean.cli.options import Database, Name, Worker, Yes, find_study
from crowdclean.cli.printing import say

if TYPE_CHECKING:
    from crowdclean.runner import Cost
    from crowdclean.storage import StoredStudy

DryRun = Annotated[bool, Option("--dry-run", help="Only show the cost, and change nothing.")]


def exclude(
    name: Name,
    worker: Worker,
    reason: Annotated[str, Option(help="Kept with the votes.")] = "",
    regrow: Annotated[
        bool, Option(help="Reopen the slots, and train the models below again with new workers.")
    ] = True,
    dry_run: DryRun = False,
    yes: Yes = False,
    db: Database = None,
) -> None:
    """Stop using a worker's votes. They stay stored, and the worker stays owed.

    At a terminal it shows the cost and asks first. `restore` undoes it.
    """
    from crowdclean.runner import exclude_worker, preview_exclusion

    study = find_study(name, db)
    cost = preview_exclusion(study, worker, regrow=regrow)
    if cost.is_repeat:
        say(f"{worker} is excluded already, so nothing changes.")
        return
    preview = _list_cost(f"If you exclude {cost.worker}:", cost)
    other_cost = preview_exclusion(study, worker, regrow=not regrow)
    if other_cost != cost:
        other_option = "--no-regrow" if regrow else "--regrow"
        preview += _list_cost(f"With {other_option} instead:", other_cost)
    if dry_run:
        say("\n".join(preview))
        return

    agreed = _seek_agreement(cost, preview, f"Exclude {cost.worker}?", yes=yes)
    cost = exclude_worker(study, worker, reason=reason, regrow=regrow, agreed=agreed)
    _finish(study, f"{worker} is excluded.", cost)
    where = " with the same --db" if db else ""
    say(f"To undo this, run{where}: crowdclean restore {study.name} {cost.worker}")


def restore(
    name: Name, worker: Worker, dry_run: DryRun = False, yes: Yes = False, db: Database = None
) -> None:
    """Undo an exclusion. Work that has filled the worker's slots since gives way.

    At a terminal it shows the cost and asks first.
    """
    from crowdclean.runner import preview_restoration, restore_worker

    study = find_study(name, db)
    cost = preview_restoration(study, worker)
    if cost.is_repeat:
        say(f"{worker} is not excluded, so there is nothing to undo.")
        return
    preview = _list_cost(f"If you restore {cost.worker}:", cost)
    if dry_run:
        say("\n".join(preview))
        return

    agreed = _seek_agreement(cost, preview, f"Restore {cost.worker}?", yes=yes)
    cost = restore_worker(study, worker, agreed=agreed)
    _finish(study, f"{worker} is no longer excluded.", cost)


def _list_cost(heading: str, cost: "Cost") -> list[str]:
    return [heading, *(f"  {sentence}" for sentence in cost.describe())]


def _seek_agreement(cost: "Cost", preview: list[str], question: str, *, yes: bool) -> str | None:
    """Return the digest of the cost that the researcher agreed to, if they were asked."""
    if not should_ask(yes=yes):
        return None
    ask(preview, question)
    return cost.digest


def _finish(study: "StoredStudy", outcome: str, cost: "Cost") -> None:
    say(f"{outcome} " + "\n".join(cost.describe()))
    if cost.retrained_models:
        train_waiting(study)
