import os
import pickle
import time
from contextlib import closing

from crowdclean.runner.executors.process import Process, SharedValue


def fill_memory(held, n_bytes):
    held.append(b"x" * n_bytes)
    time.sleep(1.1)  # loky looks at a process's memory at most once a second.
    return os.getpid()


def test_a_process_that_holds_a_large_study_is_not_replaced():
    shared = SharedValue(0, pickle.dumps([]))
    with closing(Process()) as process:
        first = process.call(fill_memory, shared, 350_000_000, None)
        assert process.call(fill_memory, shared, 0, None) == first
