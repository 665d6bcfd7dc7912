"""Perturbing texts for a bag-of-words model: a dropped word is a zero, and no string is built.

A term is a column of the model's vocabulary: a word or an n-gram. Explanations are about words.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from typing_extensions import override

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.modalities.masking_perturber import MaskingPerturber, split_masks
from crowdclean.modalities.perturber import BATCH_ENTRIES, KEPT, Changes, Inputs
from crowdclean.modalities.text.closed_forms import ClosedForm, Terms, find_closed_form
from crowdclean.modalities.text.closed_forms.linear import LinearForm
from crowdclean.modalities.text.counting import count_terms, list_terms
from crowdclean.modalities.text.string_perturber import write_copies
from crowdclean.modalities.text.terms import (
    index_words,
    list_words,
    share_terms_among_words,
)
from crowdclean.models.classifier import Answers, Classifier
from crowdclean.models.pipelines import transform


class BagPerturber(MaskingPerturber):
    """Texts as counts of the vectoriser's own terms. An n-gram stays only while all its words do.

    Args:
        counter: The model's fitted word counter.
        model: The steps that follow it.
        texts: The documents.
        counts: Their counts of the counter's terms, and then of the `others`.
        others: Further features, which are not words and are in no n-gram.

    Attributes:
        counts: Sparse, documents by terms.
        terms: The vocabulary, in the order of those columns.
        has_ngrams: Whether a term can be several words. If not, terms and features are the same.
        matrix: What the final estimator sees of the documents.
    """

    modality = "text"

    def __init__(
        self,
        counter: CountVectorizer,
        model: Classifier,
        texts: list[str],
        counts: Any,
        *,
        others: Sequence[str] = (),
    ) -> None:
        counts.sort_indices()
        self.counter = counter
        self.model = model
        self.texts = texts
        self.counts = counts
        self._vocabulary = list_terms(counter)
        self.terms = [*self._vocabulary, *others] if others else self._vocabulary
        self.has_ngrams = counter.analyzer == "word" and counter.ngram_range[1] > 1
        if self.has_ngrams:
            self.names = [*list_words(self._vocabulary), *others]
            self.present = (counts @ self.term_owners).sorted_indices()
        else:
            self.names = self.terms
            self.present = counts
        self.matrix = transform(model.steps[:-1], counts)
        last_step = replace(model, steps=model.steps[-1:])
        self.answers = last_step.answer(self.matrix)

    @cached_property
    def term_words(self) -> Array:
        """For each term, the positions of its words in `names`."""
        of_words = index_words(self._vocabulary, list(self.names))
        n_others = len(self.terms) - len(self._vocabulary)
        of_others = np.arange(len(self.names) - n_others, len(self.names))
        return np.vstack([of_words, np.repeat(of_others[:, None], of_words.shape[1], axis=1)])

    @cached_property
    def term_owners(self) -> Any:
        """Sparse, terms by words: each word of a term owns an equal share of it."""
        if not self.has_ngrams:
            return sparse.identity(len(self.terms), format="csr")
        return share_terms_among_words(self.term_words, len(self.names))

    @cached_property
    def closed_form(self) -> ClosedForm | None:
        """The quick way to answer for copies, or None if the model has none to be trusted."""
        return find_closed_form(self.model.steps, self.matrix, self.probabilities)

    @property
    @override
    def heeds_every_feature(self) -> bool:
        return self.closed_form is not None and self.closed_form.heeds_every_term

    @property
    @override
    def copies_are_costly(self) -> bool:
        return not isinstance(self.closed_form, LinearForm)

    @property
    @override
    def copies_are_literal(self) -> bool:
        return not self.has_ngrams

    @override
    def get_document(self, row: int) -> str:
        return self.texts[row]

    @override
    def make_copies(self, row: int, switches: Array, masks: Array) -> Iterator[Any]:
        term_switches = self._find_term_switches(row, switches)
        for some_masks in split_masks(masks, entries_per_copy=len(term_switches)):
            is_on = some_masks.T.astype(bool, order="C")
            is_kept: Any = is_on[:, term_switches].all(axis=2)
            yield self._build_copies(row, is_kept)

    @override
    def answer_literally(self, changes: Changes) -> Answers:
        if self.copies_are_literal:
            return self.answer_changes(changes)
        counts = count_terms(self.counter, write_copies(self.texts, self.names, changes))
        of_others = self.counts[:, len(self._vocabulary) :][changes.rows]
        counts = sparse.hstack([counts, of_others], format="csr")
        # Our tokeniser may not find a word as the counter does, so its terms are taken out too.
        copies, entries = np.nonzero(changes.stand_ins != KEPT)
        cells = (np.ones(len(copies)), (copies, changes.features[copies, entries]))
        dropped = sparse.csr_matrix(cells, shape=(counts.shape[0], len(self.names)))
        has_dropped_word = dropped @ self.term_owners.T > 0
        return self.model.answer(counts - counts.multiply(has_dropped_word))

    @override
    def predict_own_class(
        self, rows: Sequence[int], switches: Sequence[Array], masks: Array
    ) -> Array:
        form = self.closed_form
        if form is None:
            return self._ask_model(rows, switches, masks)
        documents = zip(rows, switches, strict=True)
        if self.has_ngrams:
            answers = [self._ask_with_ngrams(form, *document, masks) for document in documents]
            return np.vstack(answers)
        batch = [self._read_terms(*document) for document in documents]
        return form.ask(batch, masks)

    @override
    def read_inputs(self) -> Inputs:
        owners = self._trace_words(self.model.steps[:-1], self.terms)
        return Inputs(self.model.steps[-1], self.matrix, owners)

    def _trace_words(self, steps: list[Any], given_terms: Sequence[str]) -> Any:
        """Return the owners of what these steps make of the counts: outputs by features."""
        columns = np.array(given_terms, dtype=object)
        for step in steps:
            if hasattr(step, "get_feature_names_out"):
                columns = step.get_feature_names_out(columns)
            else:
                columns = np.array([None])  # Nothing says which terms its columns come from.

        if list(columns) == list(self.terms):  # Most steps only weigh the terms.
            return self.term_owners
        position = {term: number for number, term in enumerate(self.terms)}
        if not position.keys() >= set(columns):
            raise ModelError(
                "A step of this pipeline mixes words, so its weights belong to no one word. "
                'Use "lime".'
            )
        terms = [position[column] for column in columns]
        return self.term_owners[terms]

    @override
    def _merge_batches(self, batches: Iterable[Any]) -> Iterator[Any]:
        waiting: list[Any] = []
        n_entries = 0
        for batch in batches:
            n_entries += batch.nnz
            if waiting and n_entries > BATCH_ENTRIES:
                yield sparse.vstack(waiting, format="csr")
                waiting = []
                n_entries = batch.nnz
            waiting.append(batch)
        yield sparse.vstack(waiting, format="csr")

    def _ask_model(self, rows: Sequence[int], switches: Sequence[Array], masks: Array) -> Array:
        """Ask about several documents' copies at once, since a call to a forest has a high toll."""
        copies = chain.from_iterable(map(self.make_copies, rows, switches, repeat(masks)))
        probabilities = np.vstack(list(map(self.model, self._merge_batches(copies))))
        by_document = probabilities.reshape(len(rows), masks.shape[1], -1)
        return np.asarray(by_document[np.arange(len(rows)), :, self.labels[list(rows)]])

    def _ask_with_ngrams(self, form: ClosedForm, row: int, switches: Array, masks: Array) -> Array:
        """Ask about one document whose terms may each depend on several switches.

        A closed form wants one switch a term. So each combination of switches that some term
        needs becomes a joint switch, which is on where all of its members are.
        """
        term_switches = self._find_term_switches(row, switches)
        members, joint_switches = np.unique(term_switches, axis=0, return_inverse=True)
        terms = self._read_terms(row, joint_switches.ravel())
        answers = []
        for some_masks in split_masks(masks, entries_per_copy=members.size):
            joint_masks = some_masks[members].min(axis=1)
            answers.append(form.ask([terms], joint_masks))
        return np.hstack(answers)

    def _read_terms(self, row: int, switches: Array) -> Terms:
        return Terms.read(self.matrix, row, switches, self.labels[row])

    def _find_term_switches(self, row: int, switches: Array) -> Array:
        """Return a row for each term of the document, with the switches of the term's words."""
        if not self.has_ngrams:
            return switches[:, None]
        start, end = self.counts.indptr[row : row + 2]
        words = self.term_words[self.counts.indices[start:end]]
        positions = np.searchsorted(self.list_features(row), words)
        return np.asarray(switches[positions])

    def _build_copies(self, row: int, is_kept: Array) -> Any:
        """Return the copies' counts. `is_kept` is copies by the document's own terms."""
        start, end = self.counts.indptr[row : row + 2]
        n_copies, n_own_terms = is_kept.shape
        kept = np.flatnonzero(is_kept) % max(1, n_own_terms)
        counts = self.counts.data[start:end][kept]
        columns = self.counts.indices[start:end][kept]
        row_starts = np.cumsum([0, *is_kept.sum(axis=1)])
        return sparse.csr_matrix((counts, columns, row_starts), shape=(n_copies, len(self.terms)))
