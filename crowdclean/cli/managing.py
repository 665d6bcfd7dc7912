"""Commands for a study that is under way."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crowdclean.cli.options import Database, Name, find_study
from crowdclean.cli.printing import say
from crowdclean.core.states import StudyState

if TYPE_CHECKING:
    from crowdclean.storage import StoredStudy

Worker = Annotated[str, Argument(help="A pseudonym such as w0012, or a participant's id.")]


def status(
    name: Annotated[str | None, Argument(help="One study.", show_default="all")] = None,
    db: Database = None,
) -> None:
    """Show how far each study has come, and anything that needs you."""
    from crowdclean.storage import Store

    store = Store(db, create=False)
    names = [name] if name else store.list_names()
    for study_name in names:
        _print_status(store.find_study(study_name))


def pause(name: Name, db: Database = None) -> None:
    """Give out no new tasks. Arrivals wait, and tasks under way can be finished."""
    _set_state(name, db, StudyState.PAUSED)


def resume(name: Name, db: Database = None) -> None:
    """Give out tasks again."""
    _set_state(name, db, StudyState.RUNNING)


def close(name: Name, db: Database = None) -> None:
    """Turn arrivals away. Tasks under way can be finished."""
    _set_state(name, db, StudyState.CLOSED)


def exclude(
    name: Name,
    worker: Worker,
    reason: Annotated[str, Option(help="Kept with the votes.")] = "",
    regrow: Annotated[
        bool, Option(help="Reopen the slots, and train the models below again with new workers.")
    ] = True,
    db: Database = None,
) -> None:
    """Stop using a worker's votes. They stay stored, and the worker stays owed."""
    from crowdclean.runner import exclude_worker

    n_models = exclude_worker(find_study(name, db), worker, reason=reason, regrow=regrow)
    say(f"{worker} is excluded. Models taken out of the curves: {n_models}.")


def free(name: Name, worker: Worker, db: Database = None) -> None:
    """End a worker's lease now, so that someone else can have the slot."""
    from crowdclean.runner import free_slot

    free_slot(find_study(name, db), worker)
    say(f"The slot of {worker} is free.")


def retry(name: Name, db: Database = None) -> None:
    """Queue the models that failed to train again."""
    from crowdclean.runner import retry_failed

    n_models = retry_failed(find_study(name, db))
    say(f"Models queued again: {n_models}.")


def _print_status(study: "StoredStudy") -> None:
    from crowdclean.runner import measure_progress

    progress = measure_progress(study)
    say(f"{study.name}  {progress.summary}")
    for arm in study.settings.arm:
        rounds = []
        for number, n_planned in enumerate(arm.n_models):
            n_trained = progress.n_trained.get((arm.name, number), 0)
            rounds.append(f"round {number} {n_trained}/{n_planned}")
        say(f"  {arm.name}: {', '.join(rounds)}")

    if progress.n_waiting:
        say(f"  Models waiting to be trained by a running server: {progress.n_waiting}.")
    for model, error in progress.failures.items():
        say(f"  ! {model} failed to train. {error} Then run: crowdclean retry {study.name}")
    if progress.platform_notice:
        say(f"  ! {progress.platform_notice}")


def _set_state(name: str, db: str | None, state: StudyState) -> None:
    from crowdclean.runner import set_state

    study = find_study(name, db)
    set_state(study, state)
    say(f"{study.name} is {state}.")
