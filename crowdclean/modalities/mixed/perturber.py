"""Perturbing texts with columns. A word is dropped, and a column takes its typical value.

That value is the training documents' median, or their commonest category. A column is handled as
one more term, whose count says which row a copy takes the cell from. So copies are made as for any
bag of words. A document that has the typical value already lacks the term.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.preprocessing import FunctionTransformer
from typing_extensions import override

from crowdclean.core.documents import Document
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.mixed.closed_form import ColumnEffects
from crowdclean.modalities.mixed.documents import get_text
from crowdclean.modalities.mixed.steps import Parts, make_sparse
from crowdclean.modalities.perturber import Inputs, Perturber
from crowdclean.modalities.table.perturber import TablePerturber
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.modalities.text.closed_forms import ClosedForm, Terms, find_closed_form
from crowdclean.models.classifier import Classifier


def make_mixed_perturber(model: Classifier, documents: Any, train: Any) -> Perturber:
    """Return a perturber of new documents. Without `train`, they say what is typical themselves."""
    reader = model.steps[0]
    rows = reader.read_rows(documents)
    background = rows if train is None else reader.read_rows(train)
    return MixedPerturber(model, rows.documents, reader.transform(rows), background.frame)


class MixedPerturber(BagPerturber):
    """Documents as counts of their terms, followed by a count for each column.

    Args:
        model: A study's whole pipeline.
        documents: The documents.
        parts: What the pipeline's first step gives for them.
        train: The typed columns of the training documents.
    """

    modality = "mixed"
    features_have_values = True

    def __init__(
        self, model: Classifier, documents: Sequence[Document], parts: Parts, train: pd.DataFrame
    ) -> None:
        reader, self._joiner, *later_steps = model.steps
        self._documents = documents
        self._n_terms = parts.counts.shape[1]

        # This one only describes the columns and traces their inputs, so it needs no classifier.
        no_classifier = DummyClassifier().fit([0, 1], [0, 1])
        encoding = Classifier([self._joiner.columns, no_classifier])
        self._table = TablePerturber(encoding, parts.frame, train)
        self._typical = self._table.find_typical()
        self._effects = ColumnEffects(self._encode, self._table.places, self._typical)

        sources = sparse.csr_matrix(self._effects.matters * (self._table.places[:, None] + 1))
        counts = sparse.hstack([parts.counts, sources], format="csr")
        steps = [FunctionTransformer(self._read_counts), self._joiner, *later_steps]
        texts = list(map(get_text, documents))
        of_counts = replace(model, steps=steps)
        super().__init__(reader.counter, of_counts, texts, counts, others=self._table.names)

    @cached_property
    @override
    def closed_form(self) -> ClosedForm | None:
        if not self._effects.are_additive or self._joiner.n_word_inputs_ != self._n_terms:
            return None
        if self._joiner.words[1:]:
            return None
        steps = [*self._joiner.words, *self.model.steps[2:]]
        extend = self._effects.extend_form
        return find_closed_form(steps, self._term_values, self.probabilities, extend)

    @override
    def get_document(self, row: int) -> Any:
        return self._documents[row]

    @override
    def read_inputs(self) -> Inputs:
        if len(self.model.steps) > 3:
            return Perturber.read_inputs(self)
        of_words = self._trace_words(self._joiner.words, self.terms[: self._n_terms])
        n_words = len(self.names) - len(self._table.names)
        owners = [of_words[:, :n_words], self._table.read_inputs().owners]
        return Inputs(self.model.steps[-1], self.matrix, sparse.block_diag(owners, format="csr"))

    @override
    def describe(self, row: int, features: Sequence[int]) -> dict[str, tuple[Predicate, ...]]:
        conditions = {}
        for feature in features:
            name = self.names[feature]
            if name in self._table.names:
                conditions.update(self._table.describe(row, [self._table.names.index(name)]))
            else:
                conditions.update(super().describe(row, [feature]))
        return conditions

    @override
    def restate(self, row: int, predicates: Sequence[Predicate]) -> tuple[Predicate, ...]:
        if self._is_of_column(predicates[0]):
            return self._table.restate(row, predicates)
        return super().restate(row, predicates)

    @override
    def propose_predicates(self) -> list[Predicate]:
        of_words = [one for one in super().propose_predicates() if not self._is_of_column(one)]
        return [*of_words, *self._table.propose_predicates()]

    @override
    def match_predicates(self, predicates: Sequence[Predicate]) -> Array:
        is_met = super().match_predicates(predicates)
        of_columns = [number for number, one in enumerate(predicates) if self._is_of_column(one)]
        is_met[:, of_columns] = self._table.match_predicates([predicates[n] for n in of_columns])
        return is_met

    @cached_property
    def _term_values(self) -> Any:
        """The terms of the closed form: the weighed words, and then those of `list_terms`."""
        words = make_sparse(self.matrix)[:, : self._n_terms]
        return sparse.hstack([words, self._effects.list_terms()], format="csr").sorted_indices()

    @override
    def _read_terms(self, row: int, switches: Array) -> Terms:
        return Terms.read(self._term_values, row, switches, self.labels[row])

    def _is_of_column(self, predicate: Predicate) -> bool:
        return predicate.feature in self._table.names

    def _encode(self, places: Array) -> Any:
        return make_sparse(self._joiner.columns.transform(self._table.pool.draw(places)))

    def _read_counts(self, counts: Any) -> Parts:
        sources = counts[:, self._n_terms :].toarray().astype(int)
        places = np.where(sources > 0, sources - 1, self._typical)
        return Parts(counts[:, : self._n_terms], self._table.pool.draw(places))
