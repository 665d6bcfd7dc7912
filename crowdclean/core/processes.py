"""Keeping child processes from outliving a parent that was killed."""

import os
import threading
import time


def exit_with_parent() -> None:
    """End this process soon after the one that started it has gone."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
