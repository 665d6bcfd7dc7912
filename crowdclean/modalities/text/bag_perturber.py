"""Bag-of-words models, questioned with masks: a dropped word is a zero, and no string is built."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.modalities.perturber import Inputs, Perturber
from crowdclean.modalities.text.closed_forms import ClosedForm, Terms, find_closed_form
from crowdclean.modalities.text.counting import count_terms
from crowdclean.modalities.text.terms import index_words, make_weigher
from crowdclean.models.classifier import Classifier
from crowdclean.models.estimators import transform

_BATCH_ENTRIES = 4_000_000


def split_off_counter(model: Classifier) -> tuple[CountVectorizer, Classifier] | None:
    """The model's word counter and all that follows it; None unless it opens with scikit-learn's own."""
    if len(model.steps) < 2 or not isinstance(counter := model.steps[0], CountVectorizer):
        return None
    if counter.analyzer in ("char", "char_wb") or counter.input != "content":
        return None
    if type(counter).transform is CountVectorizer.transform:
        return counter, replace(model, steps=model.steps[1:])
    if type(counter).transform is TfidfVectorizer.transform:
        idf = counter.idf_ if counter.use_idf else np.ones(len(counter.vocabulary_))
        weigher = make_weigher(idf, sublinear=counter.sublinear_tf, norm=counter.norm)
        return counter, replace(model, steps=[weigher, *model.steps[1:]])
    return None


class BagPerturber(Perturber):
    """The words are the vectoriser's own. An n-gram stays only while all its words do."""

    modality = "text"

    def __init__(
        self, counter: CountVectorizer, model: Classifier, texts: list[str], counts: Any = None
    ) -> None:
        self.model, self.texts = model, texts
        self.counts = count_terms(counter, texts) if counts is None else counts
        self.counts.sort_indices()
        self.terms = np.empty(len(counter.vocabulary_), dtype=object)
        self.terms[list(counter.vocabulary_.values())] = list(counter.vocabulary_)
        self.has_ngrams = counter.analyzer == "word" and counter.ngram_range[1] > 1
        self.names = self.terms.tolist()
        self.present = self.counts
        if self.has_ngrams:
            self.names = sorted({word for term in self.terms for word in term.split(" ")})
            self.present = (self.counts @ self.term_owners).sorted_indices()
        self.matrix = transform(model.steps[:-1], self.counts)
        self.probabilities = replace(model, steps=model.steps[-1:])(self.matrix)

    def get_document(self, row: int) -> str:
        return self.texts[row]

    @cached_property
    def term_words(self) -> Array:
        return index_words(self.terms, list(self.names))

    @cached_property
    def term_owners(self) -> Any:
        """Terms by words: each word of a term owns an equal share of it."""
        if not self.has_ngrams:
            return sparse.identity(len(self.terms), format="csr")
        n_terms, longest = self.term_words.shape
        rows = np.repeat(np.arange(n_terms), longest)
        owned = sparse.csr_matrix((np.ones(rows.size), (rows, self.term_words.ravel()))).sign()
        return sparse.diags(1 / owned.getnnz(axis=1)) @ owned

    @cached_property
    def closed_form(self) -> ClosedForm | None:
        return find_closed_form(self.model.steps)

    def probe(self, row: int, switches: Array, masks: Array) -> Array:
        start, end = self.counts.indptr[row : row + 2]
        terms = self.counts.indices[start:end]
        counts = self.counts.data[start:end]
        term_switches = self._find_term_switches(row, switches)
        step, answers = max(1, _BATCH_ENTRIES // len(terms)), []
        for first in range(0, masks.shape[1], step):
            on: Any = (
                masks[:, first : first + step]
                .T.astype(bool, order="C")[:, term_switches]
                .all(axis=2)
            )
            kept = np.flatnonzero(on) % len(terms)
            starts = np.cumsum([0, *on.sum(axis=1)])
            copies = sparse.csr_matrix(
                (counts[kept], terms[kept], starts), shape=(len(on), len(self.terms))
            )
            answers.append(self.model(copies))
        return np.vstack(answers)

    def ask(self, rows: Sequence[int], switches: Sequence[Array], masks: Array) -> Array:
        if self.closed_form is None:
            return super().ask(rows, switches, masks)
        if not self.has_ngrams:
            return self.closed_form(
                [self._list_terms(*each) for each in zip(rows, switches, strict=True)], masks
            )
        answers = []
        for row, word_switches in zip(rows, switches, strict=True):
            joint, term_switches = np.unique(
                self._find_term_switches(row, word_switches), axis=0, return_inverse=True
            )
            terms = [self._list_terms(row, term_switches.ravel())]
            step = max(1, _BATCH_ENTRIES // joint.size)
            parts = (
                masks[:, first : first + step][joint].min(axis=1)
                for first in range(0, masks.shape[1], step)
            )
            answers.append(np.hstack([self.closed_form(terms, part) for part in parts]))
        return np.vstack(answers)

    def _list_terms(self, row: int, switches: Array) -> Terms:
        start, end = self.matrix.indptr[row : row + 2]
        return Terms(
            self.matrix.indices[start:end], self.matrix.data[start:end], switches, self.labels[row]
        )

    def _find_term_switches(self, row: int, switches: Array) -> Array:
        """For each term of the document, the switches of its words."""
        if not self.has_ngrams:
            return switches[:, None]
        terms = self.counts.indices[self.counts.indptr[row] : self.counts.indptr[row + 1]]
        return np.asarray(
            switches[np.searchsorted(self.list_features(row), self.term_words[terms])]
        )

    def read_inputs(self) -> Inputs:
        columns = self.terms
        for step in self.model.steps[:-1]:
            columns = (
                step.get_feature_names_out(columns)
                if hasattr(step, "get_feature_names_out")
                else np.array([None])
            )
        position = {term: number for number, term in enumerate(self.terms)}
        if not all(column in position for column in columns):
            raise ModelError(
                'A step of this pipeline mixes words, so its weights belong to no one word. Use "lime".'
            )
        return Inputs(
            self.model.steps[-1],
            self.matrix,
            self.term_owners[[position[column] for column in columns]],
        )
