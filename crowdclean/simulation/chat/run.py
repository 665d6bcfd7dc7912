"""Running one study with model workers."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from crowdclean.core.errors import ChatError
from crowdclean.runner.executors import Executor
from crowdclean.runner.start import start_model_workers
from crowdclean.simulation.chat.client import ChatClient
from crowdclean.simulation.chat.crowd import ChatCrowd
from crowdclean.simulation.run import run_to_end
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.check.chat import describe_shortfall
from crowdclean.study.loading import Study
from crowdclean.study.prepared import PreparedStudy


def run_model_workers(
    study: Study,
    prepared: PreparedStudy,
    database: str | Path | None,
    executor: Executor,
    on_trained: Callable[[], object],
) -> StoredStudy:
    """Run a study to its end as `run_simulation` does, but with its chat model as the workers.

    Raises:
        ChatError: The model cannot finish the study, or not within `max_calls`.
    """
    chat = study.settings.simulate.chat
    assert chat
    if shortfall := describe_shortfall(study.settings, chat):
        raise ChatError(f"{shortfall} No call was made.")

    with closing(ChatClient(chat)) as client:
        stored = start_model_workers(Store(database), study)
        crowd = ChatCrowd(stored, client)
        work = crowd.hold_round if study.settings.crowd.together else crowd.fill_slots
        try:
            run_to_end(stored, prepared, executor, on_trained, work)
        finally:
            crowd.record_counts()
    return stored
