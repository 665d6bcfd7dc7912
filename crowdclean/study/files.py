"""The files that a study's settings name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.files import read_text_file
from crowdclean.core.notes import Note
from crowdclean.data.lists import read_lines
from crowdclean.data.named import load_named, locate_pictures
from crowdclean.data.participants import read_participants
from crowdclean.data.table import Table
from crowdclean.modalities import get_modality
from crowdclean.settings import Settings


@dataclass(frozen=True)
class StudyFiles:
    """The files that a study's settings name, and the DataFrames that stand in for some."""

    settings: Settings
    folder: Path
    frames: Mapping[str, Any]

    def read_split_tables(self) -> dict[str, Table]:
        """Return the table of each split that has a file of its own, with "train" first."""
        data = self.settings.data
        if data.dataset and data.images:
            folder = locate_pictures(data.dataset)
            return self._read_tables({name: str(folder / name) for name in (TRAIN, TEST, "ood")})
        if data.dataset:
            return load_named(data.dataset)
        return self._read_tables({TRAIN: data.train, TEST: data.test, **data.ood_files})

    def read_gold_tables(self) -> dict[str, Table]:
        """Return the table of each gold standard that has a training file of its own."""
        return self._read_tables({gold.name: gold.train for gold in self.settings.gold})

    def read_lists(self) -> dict[str, tuple[str, ...]]:
        """Return the entries of each list of words or people, by its name in the study file."""
        lists = {}
        for name in self._list_names():
            is_people = name == self.settings.recruitment.participants
            read = read_participants if is_people else read_lines
            lists[name] = read(self._locate(name), self.settings.data.encoding)
        return lists

    def describe_lists(self) -> Iterator[Note]:
        """Yield the encoding of each list for which it had to be guessed."""
        for name in self._list_names():
            file = read_text_file(self._locate(name), self.settings.data.encoding)
            if file.is_guess:
                yield file.describe()

    def find_source(self, file_name: str) -> Any:
        """Return the path, or the DataFrame, that a name in the settings stands for."""
        return self.frames.get(file_name, self._locate(file_name))

    def _list_names(self) -> list[str]:
        crowds = [self.settings.simulate, *self.settings.simulated_crowds]
        names = list(dict.fromkeys(crowd.relevant for crowd in crowds))
        names.append(self.settings.recruitment.participants)
        names += [gold.keep or gold.remove for gold in self.settings.gold]
        return list(filter(None, names))

    def _read_tables(self, file_names: Mapping[str, str | None]) -> dict[str, Table]:
        modality = get_modality(self.settings)
        tables = {}
        for name, file_name in file_names.items():
            if not file_name:
                continue
            tables[name] = modality.read_source(self.find_source(file_name), self.settings.data)
        return tables

    def _locate(self, file_name: str) -> Path:
        return self.folder / Path(file_name).expanduser()
