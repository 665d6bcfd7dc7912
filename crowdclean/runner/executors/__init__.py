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
    """Open the executor that the options ask for, and close it when the `with` block ends.

    Args:
        jobs: The number of local processes. By default there is one for each core.
        scheduler: The address of a Dask scheduler, to use instead of local processes.
        inline: Whether `jobs=1` means this very process. A caller that must go on working while
            a call runs turns this off.

    Raises:
        SettingsError: `jobs` is below 1, or the scheduler cannot be used.
    """
    if jobs is not None and jobs < 1:
        raise SettingsError(f"jobs is {jobs}. Give 1 or more, or leave it out to use every core.")
    if scheduler:
        executor = _connect_to_cluster(scheduler)
    elif inline and jobs == 1:
        executor = InlineExecutor()
    else:
        executor = LocalExecutor(jobs)
    with closing(executor):
        yield executor


def _connect_to_cluster(scheduler: str) -> Executor:
    try:
        from crowdclean.runner.executors.cluster import ClusterExecutor
    except ImportError:
        raise SettingsError(
            'A scheduler needs an extra. In the crowdclean folder, run: pip install ".[dask]"'
        ) from None
    return ClusterExecutor(scheduler)
