"""Time what no peer does, through the command line, Python and HTTP, on two sizes of input.

Each part has a function `time_all`, which takes a workspace and yields names with their seconds.
"""

import tempfile
from pathlib import Path

from benchmarks.common import write_time
from benchmarks.interfaces import (
    evidence,
    own_models,
    pictures,
    planning,
    rounds_together,
    task_kinds,
    whole_study,
    word_list,
)
from benchmarks.interfaces.workspace import Workspace

PARTS = {
    "a study: 10 / 622 models": whole_study,
    "a word list": word_list,
    "rounds together: 5 / 60 people": rounds_together,
    "unlabelled: 100 / 1,600 reviews": evidence,
    "your own model": own_models,
    "other tasks: 4 / 100 workers": task_kinds,
    "planning: 2 / 5 seeds": planning,
    "pictures, no network: 70 / 700": pictures,
}


def run():
    """Yield a row for each thing that is timed. Small is 300 reviews, and large is 3,600."""
    for name, part in PARTS.items():
        small = _time_part(part, is_large=False)
        large = _time_part(part, is_large=True)
        for what in small:
            times = {"small": write_time(small[what]), "large": write_time(large[what])}
            yield {"part": name, "what": what, **times}


def _time_part(part, *, is_large):
    with tempfile.TemporaryDirectory() as folder:
        return dict(part.time_all(Workspace(Path(folder), is_large=is_large)))
