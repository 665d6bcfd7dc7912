"""Where pure functions run: in this process, in local processes, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from crowdclean.core.errors import SettingsError
from crowdclean.runner.executors.executor import Executor
from crowdclean.runner.executors.inline import InlineExecutor
from crowdclean.runner.executors.local import LocalExecutor

__all__ = ["Executor", "InlineExecutor", "LocalExecutor", "open_executor"]


@contextmanager
def open_executor(
    jobs: int | None = None, scheduler: str | None = None, *, inline: bool = True
) -> Iterator[Executor]:
    """A Dask cluster if there is a scheduler, or else `jobs` processes: one a core by default.

    With `inline`, a single process is this one.
    """
    executor: Executor
    if jobs is not None and jobs < 1:
        raise SettingsError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    if scheduler:
        try:
            from crowdclean.runner.executors.cluster import ClusterExecutor
        except ImportError:
            raise SettingsError(
                'A scheduler needs an extra. In the crowdclean folder, run: pip install ".[dask]"'
            ) from None
        executor = ClusterExecutor(scheduler)
    else:
        executor = InlineExecutor() if inline and jobs == 1 else LocalExecutor(jobs)
    with closing(executor):
        yield executor
