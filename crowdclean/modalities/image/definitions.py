"""Finding a study's concepts once, and the form in which they are stored with it.

Votes name concepts, so these must never change. Finding them again on another machine could give
slightly different ones.
"""

import base64
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from crowdclean.core.documents import Dataset, Definitions, Split
from crowdclean.core.notes import Note
from crowdclean.core.values import Array
from crowdclean.data.named import locate_pictures
from crowdclean.modalities.image.document import GRID, add_grid, get_picture, name_concept
from crowdclean.modalities.image.gallery import draw_strips
from crowdclean.modalities.image.masks import list_masked_concepts
from crowdclean.models.embeddings import locate_encoder
from crowdclean.models.patches import PictureVectors, embed_pictures, load_network
from crowdclean.models.patches.concepts import (
    ConceptPooler,
    assign_concepts,
    learn_centres,
    require_network,
)
from crowdclean.settings import Settings

_HALVES = "<f2"


def define_concepts(dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
    """Return the data with its concepts, which only the training pictures decide."""
    network = _locate_network(settings, folder)
    centres = learn_centres(embed_splits([dataset.train], network), len(dataset.train))
    centres = _drop_unused(centres, dataset.train, network)

    splits = [dataset.train, *dataset.predicted.values(), *dataset.gold_train.values()]
    vectors = embed_splits(splits, network)
    train = _add_grids(dataset.train, vectors, centres)
    held_out = {name: _add_grids(own, vectors, centres) for name, own in dataset.held_out.items()}
    unlabelled = dataset.unlabelled and _add_grids(dataset.unlabelled, vectors, centres)
    gold = {name: _add_grids(own, vectors, centres) for name, own in dataset.gold_train.items()}

    strips = draw_strips(train.contents, len(centres))
    definitions = {
        "fingerprint": load_network(network).fingerprint,
        "centres": [base64.b64encode(row.astype(_HALVES).tobytes()).decode() for row in centres],
        "strips": {name_concept(number): strip for number, strip in enumerate(strips)},
    }
    dataset = replace(dataset, train=train, held_out=held_out, unlabelled=unlabelled)
    dataset = replace(dataset, gold_train=gold, definitions=definitions)
    crowds = (settings.simulate, *settings.simulated_crowds)
    return _add_mask_lists(dataset, settings, folder, [crowd.masks for crowd in crowds])


def apply_concepts(dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
    """Return the data with its stored concepts found in the splits and masks that were just read.

    Raises:
        ModelError: The network is not the one with which the concepts were defined.
    """
    pooler = make_pooler(dataset.definitions, settings, folder)
    require_network(pooler.network, pooler.fingerprint)

    def complete(split: Split) -> Split:
        if GRID in split.contents[0]:
            return split
        return _add_grids(split, embed_splits([split], pooler.network), pooler.centres)

    dataset = replace(
        dataset,
        train=complete(dataset.train),
        held_out={name: complete(split) for name, split in dataset.held_out.items()},
        unlabelled=dataset.unlabelled and complete(dataset.unlabelled),
        gold_train={name: complete(split) for name, split in dataset.gold_train.items()},
    )
    return _add_mask_lists(dataset, settings, folder)


def make_pooler(definitions: Definitions, settings: Settings, folder: Path) -> ConceptPooler:
    """Return the first step of a study's uncleaned model."""
    rows = [np.frombuffer(base64.b64decode(row), _HALVES) for row in definitions["centres"]]
    centres = np.array(rows, dtype=np.float32)
    network = _locate_network(settings, folder)
    return ConceptPooler(network, definitions["fingerprint"], centres, np.ones(len(centres)))


def embed_splits(splits: Iterable[Split], network: str) -> Iterator[PictureVectors]:
    """Yield the vectors of one split's pictures after another's, under one progress bar."""
    pictures: list[str] = []
    for split in splits:
        pictures += map(get_picture, split.contents)
    return embed_pictures(pictures, network)


def _locate_network(settings: Settings, folder: Path) -> str:
    assert settings.model.embeddings
    return locate_encoder(settings.model.embeddings, folder)


def _drop_unused(centres: Array, train: Split, network: str) -> Array:
    """A concept that lost all its patches to their neighbours would have no example to show."""
    used: set[int] = set()
    for picture in embed_splits([train], network):
        used.update(assign_concepts(picture.patches, centres).tolist())
    return centres[sorted(used)]


def _add_grids(split: Split, vectors: Iterator[PictureVectors], centres: Array) -> Split:
    documents = []
    for document in split.contents:
        documents.append(add_grid(document, assign_concepts(next(vectors).patches, centres)))
    return replace(split, contents=tuple(documents))


def _add_mask_lists(
    dataset: Dataset, settings: Settings, folder: Path, crowd_masks: Iterable[str | None] = ()
) -> Dataset:
    """Turn each unread folder of masks into a list of concepts, which serves like a word list."""
    named = settings.data.dataset
    gold_masks = [gold.masks for gold in settings.gold]
    lists = dict(dataset.lists)
    notes = list(dataset.notes)
    for name in dict.fromkeys([*crowd_masks, *gold_masks]):
        if not name or name in lists:
            continue
        masks = Path(name).expanduser()
        if not masks.is_absolute():
            masks = (locate_pictures(named) if named else folder) / masks
        # A named set's photos come without masks, and a study with people needs none.
        if named and name not in gold_masks and not masks.exists():
            notes.append(Note(f"{masks} is not there, so a simulation can only rehearse."))
        else:
            lists[name] = list_masked_concepts(masks, dataset.train)
    return replace(dataset, lists=lists, notes=tuple(notes))
