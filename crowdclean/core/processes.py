"""Keeping child processes from outliving a parent that was killed."""

import os
import threading
import time

_POLL_SECONDS = 0.1


def exit_with_parent() -> None:
    """Start a thread that ends this process soon after the one that started it has gone."""
    threading.Thread(target=_exit_when_orphaned, args=(os.getppid(),), daemon=True).start()


def _exit_when_orphaned(parent_id: int) -> None:
    # The system gives an orphan a new parent, so the id changes.
    while os.getppid() == parent_id:
        time.sleep(_POLL_SECONDS)
    os._exit(1)
