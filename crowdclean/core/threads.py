"""One thread for the matrix libraries: sums are then the same anywhere, and executors already fill the cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_find_pools = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    with _find_pools().limit(limits=1):
        yield
