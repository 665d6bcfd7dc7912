"""All the features that a team can mark, and the training documents that have them."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import chain, zip_longest
from typing import NamedTuple

from crowdclean.analysis.occurrences import index_training
from crowdclean.core.words import fold
from crowdclean.data.lists import strip_bullet
from crowdclean.modalities import get_modality
from crowdclean.runner.marking import read_vocabulary
from crowdclean.storage import StoredStudy

_SEPARATOR = re.compile(r"[,;\t，、]")
_QUOTES = " \"'“”‘’`"
_LONG_DOCUMENT = 50_000  # In characters.


class Found(NamedTuple):
    """The answer to a search.

    Attributes:
        features: The features that were found.
        exact: Those of them that were named in full.
        missing: What was asked for and not found, as it was typed.
    """

    features: set[str]
    exact: set[str]
    missing: list[str]


class Catalogue:
    """What never changes about a study's features.

    Attributes:
        modality: The kind of the study's documents.
        occurrences: The index of its training documents.
        features: All that can be marked: the commonest first, and in a tie by name.
    """

    def __init__(self, study: StoredStudy) -> None:
        self.modality = get_modality(study.settings, study.definitions)
        self.occurrences = index_training(study)
        rows = self.occurrences.rows
        self.features = sorted(read_vocabulary(study))
        self.features.sort(key=lambda feature: len(rows.get(feature, ())), reverse=True)
        self._scanned: dict[str, list[int]] = {}
        # A column is found by its plain name too, and a vectoriser may keep "God" and "god" apart.
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        for feature in self.features:
            self._by_spelling[fold(feature)].append(feature)
        for feature, name in study.settings.wording.columns.items():
            if feature in self.features:
                self._by_spelling[fold(name)].append(feature)

    def search(self, typed: str) -> Found:
        """Return the features that hold one typed entry, or that a list of entries names."""
        entries = _split_entries(typed)
        if len(entries) == 1:
            part = fold(entries[0])
            holding = [found for spelling, found in self._by_spelling.items() if part in spelling]
            if holding:
                return Found(set(chain(*holding)), set(self._by_spelling.get(part, ())), [])
        return self._find_listed(entries)

    def find_rows(self, feature: str) -> list[int]:
        """Return the positions of the training documents that have a feature.

        A word that only a researcher's own vectoriser finds, such as "x-ray" or a stem, is not in
        the index. It is looked for at the start of the texts' words.
        """
        if feature in self.occurrences.rows:
            return self.occurrences.rows[feature]
        if feature not in self._scanned:
            part = fold(feature)
            start = re.compile(rf"(?<!\w){re.escape(part)}")
            texts = enumerate(self._folded_texts)
            rows = [row for row, text in texts if part in text and start.search(text)]
            self._scanned[feature] = rows
        return self._scanned[feature]

    def choose_examples(self, feature: str, n_examples: int) -> list[int]:
        """Return some of the rows that have a feature, from each class in turn.

        The class that has it most often comes first. Very long texts are the last resort.
        """
        train = self.occurrences.train
        by_class = defaultdict(list)
        for row in sorted(self.find_rows(feature), key=self._is_long):
            by_class[train.labels[row]].append(row)
        in_turn = chain(*zip_longest(*sorted(by_class.values(), key=len, reverse=True)))
        return [row for row in in_turn if row is not None][:n_examples]

    @cached_property
    def _folded_texts(self) -> list[str]:
        contents = self.occurrences.train.contents
        return [fold(self.modality.read_visible_text(content)) for content in contents]

    def _is_long(self, row: int) -> bool:
        content = self.occurrences.train.contents[row]
        return len(self.modality.read_visible_text(content)) > _LONG_DOCUMENT

    def _find_listed(self, entries: list[str]) -> Found:
        """Read the entries as a study's word lists are read, and also split them at spaces."""
        named = set()
        unnamed = []
        for entry in entries:
            parts = [entry] if fold(entry) in self._by_spelling else entry.split()
            for part in parts:
                if fold(part) in self._by_spelling:
                    named.update(self._by_spelling[fold(part)])
                else:
                    unnamed.append(part)
        listed = sorted(self.modality.find_listed(unnamed, self.features))
        missing = [part for part in unnamed if not self.modality.find_listed([part], listed)]
        return Found(named.union(listed), set(), list(dict.fromkeys(missing)))


@lru_cache(maxsize=2)
def open_catalogue(study: StoredStudy) -> Catalogue:
    """Return a study's catalogue. Its first model must be trained."""
    return Catalogue(study)


def _split_entries(typed: str) -> list[str]:
    entries = []
    for line in typed.splitlines():
        for entry in _SEPARATOR.split(line):
            entries.append(strip_bullet(entry.strip()).strip(_QUOTES))
    return [entry for entry in entries if entry]
