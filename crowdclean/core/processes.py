"""Starting child processes, and keeping them from outliving a parent that was killed."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

_POLL_SECONDS = 0.2

# loky takes a growth of 300 MB for a leak, and replaces the process. Ours hold whole studies on
# purpose, and would load a large one again for every call.
_NEVER_A_LEAK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}


def make_process_pool(prepare: Callable[[int], None]) -> Any:
    """Return a pool of one process, which first calls `prepare` with this process's id."""
    import loky

    return loky.ProcessPoolExecutor(
        1, initializer=prepare, initargs=(os.getpid(),), env=_NEVER_A_LEAK
    )


def exit_with_parent(parent_id: int) -> None:
    """Start a thread that ends this process soon after its parent has gone.

    Args:
        parent_id: The parent's process id, as the parent itself gave it. A child cannot rely on
            asking the system: the parent may be dead already, and on Windows a virtual
            environment puts a launcher between the two.
    """
    threading.Thread(target=_exit_after, args=(parent_id,), daemon=True).start()


def _exit_after(process_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(process_id)
        # `Process.wait` would go on waiting for a dead process that nobody has collected yet.
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os._exit(1)
