"""Sweeps, and the number of people that a study needs."""

import crowdclean
from benchmarks.common import time_call


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    study = workspace.write_study("plan", 'arm = [{ name = "a", branches = [10] }]')
    seeds = workspace.choose(small=2, large=5)

    _, seconds = workspace.time_command(f"sweep plan.toml --power 0.8 --seeds {seeds} --jobs 1")
    yield "`crowdclean sweep --power 0.8`", seconds
    seconds = time_call(lambda: crowdclean.sweep(study, {"workers": [1, 3]}, seeds=seeds, jobs=1))
    yield "Python: `sweep` over two values", seconds
