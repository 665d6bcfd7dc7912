"""The command that ends a round in which everyone works at once."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from crowdclean.cli.asking import ask, should_ask
from crowdclean.cli.options import Database, Name, Yes, find_study
from crowdclean.cli.printing import say
from crowdclean.core.errors import StudyError

if TYPE_CHECKING:
    from crowdclean.runner import RoundStatus

Round = Annotated[
    int | None, Option("--round", min=1, help="End only this round.", show_default="the open one")
]


def next(name: Name, number: Round = None, yes: Yes = False, db: Database = None) -> None:
    """End the open round of a study with `together`, and have its models trained.

    At a terminal it asks first. A round without any work is ended only if `--round` names it.
    """
    from crowdclean.runner import describe_moving_on, describe_round, move_on
    from crowdclean.runner.together.ending import has_work

    study = find_study(name, db)
    status = describe_round(study)
    if number and number <= status.n_ended:
        say(f"Round {number} has ended already, so nothing changes.")
        return
    _require_open(study.name, status, number)
    if not number and not has_work(study):
        raise StudyError(
            f"Round {status.number} has no work yet. "
            f"To end it all the same, add --round {status.number}."
        )
    if should_ask(yes=yes):
        ask(describe_moving_on(study), f"End round {status.number} of {study.name}?")
    if move_on(study, status.number):
        say(f"Round {status.number} of {status.n_rounds} has ended. A running server trains it.")
    else:
        say(f"Round {status.number} has ended meanwhile, so nothing changes.")


def _require_open(name: str, status: "RoundStatus", number: int | None) -> None:
    if status.n_ended == status.n_rounds:
        raise StudyError(f"All rounds of {name} have ended. Run: crowdclean report {name}")
    if not status.is_open:
        raise StudyError(
            f"Round {status.number} opens once the models before it are trained. "
            f"To see how far they are, run: crowdclean status {name}"
        )
    if number and number != status.number:
        raise StudyError(f"Round {number} is not open. The open round is {status.number}.")
