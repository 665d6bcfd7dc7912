"""Perturbing texts for a model that reads meaning. No string is built, and no encoder is run.

Each block of a copy is a sum over the words that it keeps, divided by that sum's length. So for
logistic regression, the scores of all copies are a few products with the masks.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms
from typing_extensions import override

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.modalities.masking_perturber import MaskingPerturber, split_masks
from crowdclean.modalities.perturber import Changes, Inputs
from crowdclean.modalities.text.closed_forms.form import compute_own_probability, sum_over_copies
from crowdclean.modalities.text.meaning.reader import UNSEEN, CountedTexts
from crowdclean.modalities.text.meaning.vectoriser import (
    MeaningVectoriser,
    join_blocks,
    measure_lengths_of_sums,
)
from crowdclean.modalities.text.string_perturber import write_copies
from crowdclean.modalities.text.terms import share_terms_among_words
from crowdclean.models.classifier import Answers, Classifier
from crowdclean.models.linear import read_linear

_BAND_ROWS = 48


class _Document(NamedTuple):
    """One text with its words wired to switches.

    Attributes:
        terms: The columns of its terms.
        term_values: Their values.
        term_switches: For each term, the switches of its words.
        vectors: For each switch, the sum of its words' centred vectors times their values.
    """

    terms: Array
    term_values: Array
    term_switches: Array
    vectors: Array


class MeaningPerturber(MaskingPerturber):
    """Texts as a `MeaningVectoriser` reads them. Words that training never saw are features too.

    Args:
        model: A `MeaningVectoriser` and then a classifier.
        texts: The documents.
        counted: What the vectoriser's reader gives for them.
    """

    modality = "text"

    def __init__(self, model: Classifier, texts: list[str], counted: CountedTexts) -> None:
        self.vectoriser: MeaningVectoriser = model.steps[0]
        self.model = replace(model, steps=model.steps[1:])
        self.texts = texts
        self.weighed = self.vectoriser.weigh(counted)
        self.names = counted.words
        self.present = self.weighed.word_values
        self.answers = self.model.answer(self.vectoriser.encode(self.weighed))

        self._centre = np.asarray(self.vectoriser.centre, dtype=np.float32)
        reader = self.vectoriser.reader
        seen = np.flatnonzero(counted.training_positions != UNSEEN)
        # A training word that none of the texts has is in none of their terms, so 0 does no harm.
        features = np.zeros(len(reader.training_positions), dtype=int)
        features[counted.training_positions[seen]] = seen
        self._term_features = features[reader.term_words]

        self._logistic: Any = None
        if list(map(type, self.model.steps)) == [LogisticRegression]:
            self._logistic = self.model.steps[0]

    @property
    @override
    def heeds_every_feature(self) -> bool:
        return self._logistic is not None

    @property
    @override
    def copies_are_costly(self) -> bool:
        return self._logistic is None

    @property
    @override
    def copies_are_literal(self) -> bool:
        return bool(self._term_features.shape[1] == 1)

    @override
    def get_document(self, row: int) -> str:
        return self.texts[row]

    @override
    def make_copies(self, row: int, switches: Array, masks: Array) -> Iterator[Any]:
        document = self._wire(row, switches)
        n_entries = len(document.terms) + document.vectors.shape[1]
        n_terms = self.weighed.term_values.shape[1]
        for some_masks in split_masks(masks, entries_per_copy=n_entries):
            keeps_term = some_masks[document.term_switches].min(axis=1).T
            own = sparse.csr_matrix(keeps_term * document.term_values)
            entries = (own.data, document.terms[own.indices], own.indptr)
            term_values = sparse.csr_matrix(entries, shape=(own.shape[0], n_terms))
            vector_sums = some_masks[: len(document.vectors)].T @ document.vectors
            yield join_blocks(term_values, vector_sums)

    @override
    def answer_literally(self, changes: Changes) -> Answers:
        if self.copies_are_literal:
            return self.answer_changes(changes)
        copies = write_copies(self.texts, self.names, changes)
        return self.model.answer(self.vectoriser.transform(copies))

    @override
    def predict_own_class(
        self, rows: Sequence[int], switches: Sequence[Array], masks: Array
    ) -> Array:
        if self._logistic is None:
            return super().predict_own_class(rows, switches, masks)
        coefficients, intercepts = read_linear(self._logistic)
        n_terms = self.weighed.term_values.shape[1]
        scores = np.empty((len(coefficients), len(rows), masks.shape[1]), dtype=np.float32)
        for number, row in enumerate(rows):
            document = self._wire(row, switches[number])
            by_terms = _score_terms(document, coefficients[:, document.terms], masks)
            by_meaning = _score_meaning(document.vectors, coefficients[:, n_terms:], masks)
            scores[:, number] = by_terms + by_meaning
        scores += intercepts.astype(np.float32)[:, None, None]
        return compute_own_probability(scores, self.labels[list(rows)])

    @override
    def read_inputs(self) -> Inputs:
        """Return an equal model that has a column for each word in place of the second block."""
        if self._logistic is None:
            raise ModelError(
                'Meaning mixes words, so this model has no weight for each. Use "lime".'
            )
        coefficients, _ = read_linear(self._logistic)
        n_terms = self.weighed.term_values.shape[1]
        centred = self.weighed.counted.vectors - self._centre
        word_coefficients = coefficients[:, n_terms:] @ centred.T
        by_word = copy(self._logistic)
        by_word.coef_ = np.hstack([coefficients[:, :n_terms], word_coefficients])

        squares = row_norms(self.vectoriser.sum_centred_vectors(self.weighed), squared=True)
        word_inputs = sparse.diags(1 / measure_lengths_of_sums(squares)) @ self.present
        matrix = sparse.hstack([normalize(self.weighed.term_values), word_inputs], format="csr")
        n_words = len(self.names)
        term_owners = sparse.csr_matrix((n_terms, 0))
        if n_words:
            term_owners = share_terms_among_words(self._term_features, n_words)
        owners = sparse.vstack([term_owners, sparse.identity(n_words)], format="csr")
        return Inputs(by_word, matrix, owners)

    def _wire(self, row: int, switches: Array) -> _Document:
        start, end = self.weighed.term_values.indptr[row : row + 2]
        terms = self.weighed.term_values.indices[start:end]
        term_values = self.weighed.term_values.data[start:end]
        features = self.list_features(row)
        term_switches = switches[np.searchsorted(features, self._term_features[terms])]

        start, end = self.present.indptr[row : row + 2]
        vectors = self.weighed.counted.vectors[features]
        vectors -= self._centre
        vectors *= self.present.data[start:end, None].astype(np.float32)
        return _Document(terms, term_values, term_switches, _sum_by_switch(vectors, switches))


def _sum_by_switch(vectors: Array, switches: Array) -> Array:
    n_words = len(switches)
    if np.array_equal(switches, np.arange(n_words)):  # The usual case, in which none is shared.
        return vectors
    ones = np.ones(n_words, dtype=np.float32)
    wiring = sparse.csc_matrix((ones, switches, np.arange(n_words + 1)))
    return np.asarray(wiring @ vectors)


def _score_terms(document: _Document, coefficients: Array, masks: Array) -> Array:
    """Return the first block's part of the scores: scores by copies."""
    addends = np.vstack([coefficients * document.term_values, document.term_values**2])
    if document.term_switches.shape[1] == 1:  # No n-grams, so each term has one switch.
        n_switches = len(document.vectors)
        switches = document.term_switches[:, 0]
        by_switch = [np.bincount(switches, row, n_switches) for row in addends]
        sums = sum_over_copies(np.array(by_switch, dtype=float), masks[:n_switches])
    else:
        parts = []
        for some_masks in split_masks(masks, entries_per_copy=document.term_switches.size):
            keeps_term = some_masks[document.term_switches].min(axis=1)
            parts.append(sum_over_copies(addends, keeps_term))
        sums = np.hstack(parts)
    return np.asarray(sums[:-1] / np.sqrt(sums[-1] + np.float32(1e-18)))


def _score_meaning(vectors: Array, coefficients: Array, masks: Array) -> Array:
    """Return the second block's part of the scores: scores by copies."""
    masks = masks[: len(vectors)]
    sums = sum_over_copies(coefficients.astype(np.float32) @ vectors.T, masks)
    return np.asarray(sums / measure_lengths_of_sums(_square_sums(vectors, masks)))


def _square_sums(vectors: Array, masks: Array) -> Array:
    """Return the squared length of each copy's sum of vectors.

    That is m·Gm, where m is the copy's mask and G holds the vectors' dot products. G is symmetric,
    so each band of its rows stops at the diagonal, and what lies left of the band counts twice.
    """
    dot_products = vectors @ vectors.T
    squares = np.zeros(masks.shape[1], dtype=np.float32)
    for start in range(0, len(vectors), _BAND_ROWS):
        end = start + _BAND_ROWS
        band = dot_products[start:end, :end]
        band[:, :start] *= 2
        squares += np.einsum("ij,ij->j", masks[start:end], band @ masks[:end])
    return squares
