"""Examining a cleaned model beside those that it should improve on. No label is used."""

import logging
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from crowdclean.core.documents import TEST, UNLABELLED, Document
from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.core.seeds import make_rng
from crowdclean.core.values import ORIGINAL, THRESHOLD_RESET, UNCLEANED, Array
from crowdclean.explainers.explanation import Explanation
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

logger = logging.getLogger(__name__)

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
    examiner = _find_examiner(prepared)
    return Examination(
        planted=tuple(examiner.measure_planting(model, encoder)),
        changes=tuple(examiner.explain_changes(model)),
    )


def prepare_examinations(prepared: PreparedStudy, uncleaned: TrainedModel) -> None:
    """Keep the uncleaned model, so that this process's first examination need not train it."""
    _find_examiner(prepared).uncleaned = uncleaned


def _find_examiner(prepared: PreparedStudy) -> "_Examiner":
    key = (_Examiner, prepared.learner)
    if key not in prepared.memo:
        prepared.memo[key] = _Examiner(prepared)
    examiner: _Examiner = prepared.memo[key]
    return examiner


class _Examiner:
    """What the examinations of all of a learner's models share."""

    def __init__(self, prepared: PreparedStudy) -> None:
        self._prepared = prepared
        self._seed = prepared.settings.seed
        self._split = UNLABELLED if prepared.dataset.unlabelled else TEST
        self._planter = prepared.modality.make_planter(prepared.learner)

    @cached_property
    def uncleaned(self) -> TrainedModel:
        """The model of round 0."""
        return self._prepared.train_uncleaned()

    @cached_property
    def _uncleaned_probabilities(self) -> Array:
        return self.uncleaned.predict(self._split)

    @cached_property
    def _original(self) -> TrainedModel | None:
        """The researcher's fitted model. Its stored answers serve even if its file has gone."""
        if not self._prepared.settings.recorded.original:
            return None
        try:
            return self._prepared.load_original()
        except CrowdcleanError as error:
            logger.warning(
                "Nothing is planted for the original model, nor is it explained. %s", error
            )
            return None

    @cached_property
    def _earlier(self) -> tuple[TrainedModel, Array] | None:
        """The model that changes are counted from, with its probabilities."""
        if not self._prepared.settings.recorded.original:
            return self.uncleaned, self._uncleaned_probabilities
        if self._original is None:
            return None
        return self._original, self._original.predict(self._split)

    def measure_planting(self, model: TrainedModel, encoder: str | None) -> Iterator[PlantedEffect]:
        """Yield the effects on each model. All of them get the same documents."""
        documents = self._plant(model.decisions.vetoed)
        if not documents:
            return
        by_model = {}
        if self._original:
            by_model[ORIGINAL] = _predict(self._original, documents)
        by_model[UNCLEANED] = _predict(self.uncleaned, documents)
        by_model[THRESHOLD_RESET] = self._reset.shift(by_model[UNCLEANED])
        if encoder:
            name = self._prepared.settings.encoder_baseline
            by_model[name] = self._prepared.embedding_baseline.predict_new(documents, encoder)
        by_model[CLEANED] = _predict(model, documents)

        untouched, controls = documents[::3], documents[2::3]
        for name, probabilities in by_model.items():
            yield _measure_effect(name, VETOED, probabilities[::3], probabilities[1::3])
            if controls != untouched:  # They are the same if no other feature was left to plant.
                yield _measure_effect(name, CONTROL, probabilities[::3], probabilities[2::3])

    def explain_changes(self, model: TrainedModel) -> Iterator[ExplainedChange]:
        """Yield a few of the unlabelled documents on which the model differs."""
        if self._split != UNLABELLED or model.is_empty or self._earlier is None:
            return
        earlier_model, probabilities = self._earlier
        before = probabilities.argmax(axis=1)
        differs = before != model.predict(UNLABELLED).argmax(axis=1)
        shuffled = make_rng(self._seed, "changes").permutation(len(differs))
        rows = shuffled[differs[shuffled]][:_N_EXAMPLES].tolist()
        later = explain_quickly(model, UNLABELLED, rows, _N_EXAMPLE_WORDS)
        try:
            earlier = explain_quickly(earlier_model, UNLABELLED, rows, _N_EXAMPLE_WORDS)
        except ModelError:  # Not every original model can be explained, but its class is known.
            earlier = [Explanation(model.learner.classes[before[row]]) for row in rows]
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

    @cached_property
    def _reset(self) -> ThresholdReset:
        return self._prepared.reset_threshold(self._uncleaned_probabilities)


def _predict(model: TrainedModel, documents: Sequence[Document]) -> Array:
    return Classifier.wrap(model.pipeline).answer(documents).for_scoring()


def _measure_effect(model: str, planted: str, untouched: Array, altered: Array) -> PlantedEffect:
    """Compare a model's probabilities for the documents with those for their altered copies."""
    rows = np.arange(len(untouched))
    answers = untouched.argmax(axis=1)
    shift = np.abs(altered - untouched)[rows, answers].mean()
    flipped = np.mean(altered.argmax(axis=1) != answers)
    return PlantedEffect(model, planted, len(rows), round(float(shift), 9), float(flipped))
