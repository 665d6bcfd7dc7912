"""Commands for a study that is under way."""

from itertools import count
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from crowdclean.cli.asking import ask, should_ask
from crowdclean.cli.options import Database, Name, Worker, Yes, find_study
from crowdclean.cli.printing import say, show_progress
from crowdclean.core.states import StudyState

if TYPE_CHECKING:
    from crowdclean.runner import Progress
    from crowdclean.storage import StoredStudy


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


def close(name: Name, yes: Yes = False, db: Database = None) -> None:
    """Turn arrivals away. Tasks under way can be finished. At a terminal it asks first."""
    from crowdclean.runner import describe_closing

    if should_ask(yes=yes):
        study = find_study(name, db)
        ask(describe_closing(study), f"Close {study.name}?")
    _set_state(name, db, StudyState.CLOSED)


def free(name: Name, worker: Worker, db: Database = None) -> None:
    """End a worker's lease now, so that someone else can have the slot."""
    from crowdclean.runner import free_slot

    free_slot(find_study(name, db), worker)
    say(f"The slot of {worker} is free.")


def readmit(name: Name, worker: Worker, db: Database = None) -> None:
    """Let a worker in again, such as one who has changed browsers or was turned away."""
    from crowdclean.recruitment.invitations import recall_server_url
    from crowdclean.recruitment.links import make_return_link
    from crowdclean.runner import readmit_worker

    study = find_study(name, db)
    server_url = recall_server_url(study)
    record = readmit_worker(study, worker)
    say(f"{worker} is readmitted, at the stage “{record.stage}”.")
    if record.exclusion:
        say("They are excluded, so they get no new task.")
    say("This link opens their place in any browser, so send it to nobody else:")
    say(make_return_link(study, record, server_url))


def retry(name: Name, db: Database = None) -> None:
    """Queue the models that failed to train again. A simulation or a list trains them at once."""
    from crowdclean.runner import retry_failed

    study = find_study(name, db)
    say(f"Models queued again: {retry_failed(study)}.")
    if _needs_no_server(study):
        train_waiting(study)


def train_waiting(study: "StoredStudy") -> None:
    """Train the study's waiting models here and now, since no server need be running."""
    from crowdclean.runner import measure_progress
    from crowdclean.runner.executors import open_executor
    from crowdclean.runner.trainer import Trainer

    n_waiting = measure_progress(study).n_waiting
    n_trained = count(1)
    with show_progress("Training") as update, open_executor(jobs=1) as executor:
        Trainer(executor, lambda: update(next(n_trained), n_waiting)).drain(study)
    _print_training(study, measure_progress(study))


def _print_status(study: "StoredStudy") -> None:
    from crowdclean.runner import measure_progress

    progress = measure_progress(study)
    say(f"{study.name}  {progress.summary}")
    if study.settings.is_open_ended:
        print_marks(study)
        return
    for arm in study.settings.arm:
        rounds = []
        for number, n_planned in enumerate(arm.n_models):
            n_trained = progress.n_trained.get((arm.name, number), 0)
            rounds.append(f"round {number} {n_trained}/{n_planned}")
        say(f"  {arm.name}: {', '.join(rounds)}")

    _print_training(study, progress)
    if progress.holdup:
        say(f"  ! {progress.holdup}")
    if progress.platform_notice:
        say(f"  ! {progress.platform_notice}")


def print_marks(study: "StoredStudy") -> None:
    """Print how a team's list stands, and what is left to train."""
    from crowdclean.runner import measure_progress
    from crowdclean.runner.chain import read_chain
    from crowdclean.tasks.mark.batches import count_marks

    chain = read_chain(study)
    say(f"  In force: {count_marks(chain.marks)}.")
    if chain.latest_trained:
        lack = "" if chain.is_up_to_date else ", which lacks the latest steps"
        say(f"  The latest model is {chain.latest_trained.model.name}{lack}.")
    _print_training(study, measure_progress(study))


def _needs_no_server(study: "StoredStudy") -> bool:
    """Nobody expects a server to run for these, so their models are trained on the spot."""
    return study.simulated or study.settings.is_open_ended


def _print_training(study: "StoredStudy", progress: "Progress") -> None:
    if progress.n_waiting and _needs_no_server(study):
        say(f"  Models waiting to be trained: {progress.n_waiting}.")
        say(f"  If nothing is training them, run: crowdclean retry {study.name}")
    elif progress.n_waiting:
        say(f"  Models waiting to be trained by a running server: {progress.n_waiting}.")
    for model, error in progress.failures.items():
        say(f"  ! {model} failed to train. {error} Then run: crowdclean retry {study.name}")


def _set_state(name: str, db: str | None, state: StudyState) -> None:
    from crowdclean.runner import set_state

    study = find_study(name, db)
    set_state(study, state)
    say(f"{study.name} is {state}.")
