"""Which training documents have each feature."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from crowdclean.core.documents import Split
from crowdclean.modalities import get_modality
from crowdclean.storage import StoredStudy


@dataclass(frozen=True)
class Occurrences:
    """An index of a study's training documents.

    Attributes:
        train: The documents.
        rows: For each feature, the positions of the documents that have it.
    """

    train: Split
    rows: dict[str, list[int]]

    def count_classes(self, rows: Iterable[int]) -> Counter[str]:
        """Return how many of these documents are in each class."""
        return Counter(self.train.labels[row] for row in rows)


@lru_cache(maxsize=2)
def index_training(study: StoredStudy) -> Occurrences:
    """Return the index of a study's training documents, which never change."""
    with study.read() as transaction:
        train = transaction.documents.read_dataset(held_out=()).train
    modality = get_modality(study.settings)
    rows = defaultdict(list)
    for row, document in enumerate(train.contents):
        for feature in modality.list_features(document):
            rows[feature].append(row)
    return Occurrences(train, dict(rows))
