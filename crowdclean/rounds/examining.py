"""Examining a cleaned model beside those that it should improve on. No label is used."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from crowdclean.core.documents import TEST, UNLABELLED, Document
from crowdclean.core.seeds import make_rng
from crowdclean.core.values import THRESHOLD_RESET, UNCLEANED, Array
from crowdclean.explainers.study_documents import explain_quickly
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.baselines import ThresholdReset
from crowdclean.models.classifier import Classifier
from crowdclean.rounds.examination import (
    CLEANED,
    CONTROL,
    VETOED,
    Examination,
    ExplainedChange,
    PlantedEffect,
)
from crowdclean.study.prepared import PreparedStudy

# Features are planted in up to 100 documents, and in fewer if they are long. A team at a word list
# waits for each model, so it gets fewer still.
_MOST_DOCUMENTS = 100
_FEWEST_DOCUMENTS = 20
_MOST_CHARACTERS = 2_000_000
_MOST_CHARACTERS_IN_LIST = 200_000

_N_EXAMPLES = 3
_N_EXAMPLE_WORDS = 5


def examine(
    prepared: PreparedStudy, model: TrainedModel, *, encoder: str | None = None
) -> Examination:
    """Return what planting a model's vetoed features does, and some answers that it changed.

    Args:
        prepared: The study, as `for_arm` gives it for the model's arm.
        model: The cleaned model.
        encoder: The encoder whose baseline to include, if any. It takes seconds to read texts.
    """
    key = (_Examiner, prepared.learner)
    if key not in prepared.memo:
        prepared.memo[key] = _Examiner(prepared)
    examiner: _Examiner = prepared.memo[key]
    return Examination(
        planted=tuple(examiner.measure_planting(model, encoder)),
        changes=tuple(examiner.explain_changes(model)),
    )


class _Examiner:
    """What the examinations of all of a learner's models share."""

    def __init__(self, prepared: PreparedStudy) -> None:
        self._prepared = prepared
        self._seed = prepared.settings.seed
        self._split = UNLABELLED if prepared.dataset.unlabelled else TEST
        self._planter = prepared.modality.make_planter(prepared.learner)

    @cached_property
    def _uncleaned(self) -> TrainedModel:
        return self._prepared.train_uncleaned()

    @cached_property
    def _uncleaned_probabilities(self) -> Array:
        return self._uncleaned.predict(self._split)

    def measure_planting(self, model: TrainedModel, encoder: str | None) -> Iterator[PlantedEffect]:
        """Yield the effects on each model. All of them get the same documents."""
        documents = self._plant(model.decisions.vetoed)
        if not documents:
            return
        uncleaned = _predict(self._uncleaned, documents)
        yield from _measure_effects(UNCLEANED, uncleaned)
        yield from _measure_effects(THRESHOLD_RESET, self._reset_threshold().shift(uncleaned))
        if encoder:
            probabilities = self._prepared.embedding_baseline.predict_new(documents, encoder)
            yield from _measure_effects(self._prepared.settings.encoder_baseline, probabilities)
        yield from _measure_effects(CLEANED, _predict(model, documents))

    def explain_changes(self, model: TrainedModel) -> Iterator[ExplainedChange]:
        """Yield a few of the unlabelled documents on which the model differs."""
        if self._split != UNLABELLED or model.is_empty:
            return
        before = self._uncleaned_probabilities.argmax(axis=1)
        differs = before != model.predict(UNLABELLED).argmax(axis=1)
        shuffled = make_rng(self._seed, "changes").permutation(len(differs))
        rows = shuffled[differs[shuffled]][:_N_EXAMPLES].tolist()
        earlier = explain_quickly(self._uncleaned, UNLABELLED, rows, _N_EXAMPLE_WORDS)
        later = explain_quickly(model, UNLABELLED, rows, _N_EXAMPLE_WORDS)
        yield from map(ExplainedChange, earlier, later)

    def _plant(self, vetoed: Collection[str]) -> list[Document]:
        """Return each document that takes a planting, followed by its two copies."""
        if self._planter is None or not vetoed:
            return []
        learner = self._prepared.learner
        split = learner.splits[self._split]
        documents: list[Document] = []
        for row in self._draw_rows():
            answer = learner.classes[self._uncleaned_probabilities[row].argmax()]
            rng = make_rng(self._seed, "planting", split.ids[row])
            if planting := self._planter.plant(split.contents[row], answer, vetoed, rng):
                documents += [split.contents[row], planting.vetoed, planting.control]
        return documents

    def _draw_rows(self) -> list[int]:
        contents = self._prepared.learner.splits[self._split].contents
        rows = make_rng(self._seed, "planting").permutation(len(contents))[:_MOST_DOCUMENTS]
        lengths = np.array([len(str(contents[row])) for row in rows])
        is_list = self._prepared.settings.is_open_ended
        limit = _MOST_CHARACTERS_IN_LIST if is_list else _MOST_CHARACTERS
        n_fitting = int(np.count_nonzero(lengths.cumsum() <= limit))
        return list(rows[: max(n_fitting, _FEWEST_DOCUMENTS)])

    def _reset_threshold(self) -> ThresholdReset:
        dataset = self._prepared.dataset
        class_sizes = [dataset.train.labels.count(label) for label in dataset.classes]
        return ThresholdReset(self._uncleaned_probabilities, class_sizes)


def _predict(model: TrainedModel, documents: Sequence[Document]) -> Array:
    return Classifier.wrap(model.pipeline).answer(documents).for_scoring()


def _measure_effects(model: str, probabilities: Array) -> Iterator[PlantedEffect]:
    """The probabilities are those of what `_plant` returned."""
    untouched = probabilities[::3]
    rows = np.arange(len(untouched))
    answers = untouched.argmax(axis=1)
    for planted, altered in ((VETOED, probabilities[1::3]), (CONTROL, probabilities[2::3])):
        shift = np.abs(altered - untouched)[rows, answers].mean()
        flipped = np.mean(altered.argmax(axis=1) != answers)
        yield PlantedEffect(model, planted, len(rows), round(float(shift), 9), float(flipped))
