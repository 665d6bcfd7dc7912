"""A folder of Amazon reviews, in which studies are written and commands are timed."""

import shutil
import subprocess
import sys
from functools import partial

from benchmarks.common import DATA, read, time_call

_FILES = {"train": ("dvd", "train"), "test": ("dvd", "test"), "ood": ("books", "train")}
_N_SMALL_FILE = 100
_DATA = 'train = "train.csv", test = "test.csv", ood = "ood.csv"'


class Workspace:
    """A folder with train.csv, test.csv, ood.csv and the word list relevant.txt.

    Each review has a `text` and a `label`, and the numbers `length` and `exclamations`.
    """

    def __init__(self, folder, *, is_large):
        self.folder = folder
        self.db = folder / "crowdclean.db"
        self.is_large = is_large
        self.reviews = {}
        for split, source in _FILES.items():
            reviews = read(*source).sample(frac=1, random_state=0)
            reviews = reviews[: self.choose(small=_N_SMALL_FILE, large=None)]
            texts = reviews["text"].str
            self.reviews[split] = reviews.assign(length=texts.len(), exclamations=texts.count("!"))
            self.reviews[split].to_csv(folder / f"{split}.csv", index=False)
        shutil.copy(DATA / "imdb_counterfactual/relevant.txt", folder)

    def choose(self, *, small, large):
        """Return the value for this workspace's size."""
        return large if self.is_large else small

    def write_study(self, name, *lines, data=_DATA):
        """Write NAME.toml with these lines, and return its path."""
        opening = [f'name = "{name}"', f"data = {{ {data} }}"]
        if not any(line.startswith("simulate") for line in lines):
            opening.append('simulate = { relevant = "relevant.txt" }')
        study = self.folder / f"{name}.toml"
        study.write_text("\n".join([*opening, *lines]))
        return study

    def time_command(self, command, repeats=1):
        """Return a row's name for `crowdclean COMMAND`, and its seconds."""
        return f"`crowdclean {command}`", time_call(partial(self._run, command), repeats)

    def _run(self, command):
        program = [sys.executable, "-m", "crowdclean", *command.split()]
        done = subprocess.run(program, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"crowdclean {command} failed: {done.stderr}")


def time_page(client, address, repeats=5):
    """Return the median seconds that it takes to get a page."""
    return time_call(lambda: client.get(address).raise_for_status(), repeats)
