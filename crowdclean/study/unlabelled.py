"""Reading a study's unlabelled documents, which come from the real world and only score."""

from dataclasses import replace
from typing import Any

from crowdclean.core.documents import UNLABELLED, Dataset, Document, Split
from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note, write_count
from crowdclean.data.ids import describe_ids, read_ids
from crowdclean.modalities import get_modality
from crowdclean.settings import Settings
from crowdclean.study.splitting import list_other_rows, list_training_sources


def add_unlabelled(dataset: Dataset, source: Any, settings: Settings) -> Dataset:
    """Return the data with the documents of a file, a folder or a DataFrame, without any labels.

    Repeats stay, because they are part of real traffic. Blank documents are left out, and so are
    copies of training documents unless the study has `keep_leaked`.

    Raises:
        DataError: The source cannot be read, does not fit the training data, or has nothing new.
    """
    data = settings.data
    modality = get_modality(settings)
    table = modality.read_unlabelled_source(source, data)
    contents = modality.read_further_documents(table, data, dataset.train)
    modality.check_tables([table], dataset.train, data)
    split = _without_labels(Split(tuple(read_ids(table)), tuple(contents), ()))
    notes = [*dataset.notes, *table.notes, *describe_ids(table)]

    blank = {row for row, content in enumerate(contents) if _is_blank(content)}
    split = split.take(list_other_rows(len(split), blank))
    if not split:
        raise DataError(f"{table.source}: all its documents are blank. Add some.")
    if blank:
        n_blank = write_count(len(blank), "document")
        notes.append(Note(f"{table.source}: left out for being blank: {n_blank}."))

    leaked = _find_leaked(split, dataset, settings)
    split = split.take(list_other_rows(len(split), leaked))
    if not split:
        raise DataError(
            f"{table.source}: it has no document that is not also in the training data. "
            "Give it documents from where the model is used."
        )
    n_leaked = dataset.n_leaked | {UNLABELLED: len(leaked)}
    return replace(dataset, unlabelled=split, n_leaked=n_leaked, notes=tuple(dict.fromkeys(notes)))


def _is_blank(content: Document) -> bool:
    return not any(content.values()) if isinstance(content, dict) else not content


def _without_labels(split: Split) -> Split:
    return replace(split, labels=("",) * len(split))


def _find_leaked(split: Split, dataset: Dataset, settings: Settings) -> set[int]:
    """A model in use may have been trained on the whole training file, test documents included."""
    data = settings.data
    if data.keep_leaked:
        return set()
    leaked: set[int] = set()
    for other in list_training_sources(dataset, data):
        leaked |= get_modality(settings).find_leaked(split, _without_labels(other))
    return leaked
