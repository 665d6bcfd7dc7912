"""The first steps of a pipeline for texts with columns. Exported pipelines name its classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.errors import DataError
from crowdclean.data.records import from_frame
from crowdclean.modalities.mixed.documents import TEXT, restore_names, unmark_column
from crowdclean.modalities.text.counting import count_terms
from crowdclean.models.pipelines import transform


@dataclass(frozen=True)
class Rows:
    """Documents whose columns have been read, and whose words have not been counted yet.

    Attributes:
        documents: The documents, in the form in which they are stored.
        frame: Their typed columns.
    """

    documents: Sequence[dict[str, str]]
    frame: pd.DataFrame

    def __len__(self) -> int:
        return len(self.documents)


@dataclass(frozen=True)
class Parts:
    """Documents as counts of their terms, and as typed columns."""

    counts: Any
    frame: pd.DataFrame

    def __len__(self) -> int:
        return len(self.frame)


class PartsReader(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Reads a DataFrame or records into `Parts`, without the vetoed words and columns.

    Args:
        text: The name of the column of texts.
        columns: The columns that are read, as features.
        counter: The fitted counter of the terms that are left.
        typer: Gives those columns their types.
        filler: Adds the vetoed columns, each with one value throughout.
    """

    def __init__(
        self, text: str, columns: list[str], counter: CountVectorizer, typer: Any, filler: Any
    ) -> None:
        self.text = text
        self.columns = columns
        self.counter = counter
        self.typer = typer
        self.filler = filler

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Return the reader as it is."""
        return self

    def transform(self, X: Any) -> Parts:
        """Return the documents' counts and columns."""
        rows = self.read_rows(X)
        texts = [document[TEXT] for document in rows.documents]
        return Parts(count_terms(self.counter, texts), rows.frame)

    def read_rows(self, records: Any) -> Rows:
        """Return the records with their columns read.

        Raises:
            DataError: A column is lacking, or one of numbers or dates holds something else.
        """
        if isinstance(records, Rows):
            return records
        given = records if isinstance(records, pd.DataFrame) else pd.DataFrame(list(records))
        given = given.set_axis(restore_names(given.columns, self.text), axis="columns")
        table = from_frame("the records", given)

        names = {TEXT: self.text} | {column: unmark_column(column) for column in self.columns}
        positions = {}
        for key, name in names.items():
            position = table.find(name)
            if position is None:
                raise DataError(
                    f"The documents have no column {name!r}. "
                    f"Give a DataFrame or records with {', '.join(names.values())}."
                )
            positions[key] = position
        documents = []
        for row in table.rows:
            documents.append({key: row[position] for key, position in positions.items()})
        frame = given.iloc[:, list(positions.values())].set_axis(list(names), axis="columns")
        typed = self.typer.transform(frame).reindex(range(len(frame)))
        return Rows(documents, self.filler.transform(typed))


class Joiner(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns `Parts` into one matrix: first the words' inputs, and then the columns'.

    Args:
        words: The steps for the counts. The first is fitted, and weighs them.
        columns: The step for the typed columns.
        dense: Whether the matrix must be dense. It also is if the words' inputs are.
    """

    def __init__(self, words: list[Any], columns: Any, dense: bool) -> None:
        self.words = words
        self.columns = columns
        self.dense = dense

    def fit(self, X: Parts, y: Any = None) -> Self:
        """Fit the steps, and return this transformer."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Parts, y: Any = None) -> Any:
        """Fit the steps, and return the matrix of the training documents."""
        words = transform(self.words[:1], X.counts)
        for step in self.words[1:]:
            words = step.fit_transform(words, y)
        self.n_word_inputs_ = words.shape[1]
        return self._join(words, self.columns.fit_transform(X.frame, y))

    def transform(self, X: Parts) -> Any:
        """Return the matrix: documents by inputs."""
        return self._join(transform(self.words, X.counts), self.columns.transform(X.frame))

    def _join(self, words: Any, columns: Any) -> Any:
        joined = sparse.hstack([make_sparse(words), make_sparse(columns)], format="csr")
        return joined.toarray() if self.dense or not sparse.issparse(words) else joined


def make_sparse(inputs: Any) -> Any:
    """Return a matrix, an array or a DataFrame of numbers as a sparse matrix."""
    if not sparse.issparse(inputs):
        inputs = pd.DataFrame(inputs).to_numpy(dtype=float)
    return sparse.csr_matrix(inputs, dtype=float)


def unmark_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Return typed columns under the names that a researcher's own transformer knows."""
    return frame.rename(columns=unmark_column)
