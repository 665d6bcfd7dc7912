"""Limiting the matrix libraries to one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# Finding the loaded libraries is slow, so a process does it once.
_find_thread_pools = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """Run the `with` block with a single thread in BLAS and OpenMP.

    Sums then do not depend on the number of cores. Little speed is lost, because the executors
    already run a process on each core.
    """
    with _find_thread_pools().limit(limits=1):
        yield
