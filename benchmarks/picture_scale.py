"""What three times the pictures cost: a first run with the network, and a study from the cache."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import write_time
from crowdclean.data import bugs

N_MODELS = 7  # Round 0, and two chains of three.

# In a process of its own, so that the memory is this run's alone.
_RUN = """
import json, resource, sys, time
import crowdclean

start = time.perf_counter()
study = crowdclean.load_study(json.loads(sys.argv[1]))
loaded = time.perf_counter()
crowdclean.simulate(study, jobs=1)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([loaded - start, time.perf_counter() - loaded, peak]))
"""


def run():
    """Yield a row for 140 drawn pictures and one for 420, with the default network."""
    for scale in (1, 3):
        with tempfile.TemporaryDirectory() as folder:
            bugs.draw(Path(folder), {"train": 40 * scale, "test": 10 * scale, "ood": 20 * scale})
            first_load, _, first_peak = _run_in(folder)
            load, simulation, _ = _run_in(folder)
        yield {
            "pictures": f"{140 * scale:,}",
            "first load": write_time(first_load),
            "load from the cache": write_time(load),
            "a round": write_time(simulation / N_MODELS),
            "peak memory": f"{first_peak / 2**20:.1f} GB",
        }


def _run_in(folder):
    study = {
        "name": "scale",
        "data": {"images": True, "train": "train", "test": "test", "ood": "ood"},
        "arm": [{"name": "crowd", "branches": [2, 1, 1], "effect": "focus"}],
        "simulate": {"masks": "masks"},
    }
    environment = os.environ | {"CROWDCLEAN_CACHE": str(Path(folder, "cache"))}
    command = [sys.executable, "-c", _RUN, json.dumps(study)]
    done = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return json.loads(done.stdout)
