"""Keeping child processes from outliving a parent that was killed."""

import os
import threading
import time
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.2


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
