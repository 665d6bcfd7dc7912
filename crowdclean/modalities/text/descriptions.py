"""What is known of each word before anyone votes. It comes from the training documents alone.

A description is a list of matrices with one row a word. Rows have about unit length times the root of the
matrix's say in how alike two words are.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize, scale
from sklearn.utils.extmath import randomized_svd

from crowdclean.core.documents import Split
from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.models.embeddings import embed_words

_SAY_OF_BEHAVIOUR = 0.3  # Spelling has a say of 1.
_SAY_OF_MEANING = 3.0
_N_DIMENSIONS = 64


def describe_words(words: Sequence[str], train: Split) -> list[Any]:
    """Their spelling, so that "atheism" speaks for "atheists"; how they are spread; and what stands beside them."""
    spelling = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32
    ).fit_transform(words)
    position = {word: number for number, word in enumerate(words)}
    texts = [[position[word] for word in split_words(str(text))] for text in train.contents]
    tokens = np.concatenate(texts).astype(int)
    lengths = np.array([len(text) for text in texts])
    behaviour = [
        _measure_spread(words, tokens, lengths, train.labels),
        _embed_neighbours(len(words), tokens, lengths),
    ]
    return [spelling, *(_SAY_OF_BEHAVIOUR**0.5 * block for block in behaviour)]


def describe_meaning(words: Sequence[str], model: str) -> Array:
    return np.asarray(_SAY_OF_MEANING**0.5 * embed_words(words, model=model))


def _measure_spread(
    words: Sequence[str], tokens: Array, lengths: Array, labels: Sequence[str]
) -> Array:
    documents = np.repeat(np.arange(len(lengths)), lengths)
    places = (np.arange(len(tokens)) - (lengths.cumsum() - lengths)[documents]) / lengths[documents]
    counts = sparse.csr_matrix(
        (np.ones(len(tokens)), (tokens, documents)), shape=(len(words), len(lengths))
    )
    n_uses, n_documents = np.bincount(tokens), counts.getnnz(axis=1)
    classes = np.unique(labels) == np.array(labels)[:, None]
    rates = (counts.sign() @ classes + 1) / (classes.sum(axis=0) + 2)
    statistics = [
        np.log(n_documents),
        np.log(n_uses / n_documents),  # Words of the topic come in bursts.
        np.log(rates.max(axis=1) / rates.min(axis=1)),
        (np.bincount(tokens, np.abs(places - 0.5)) + 0.25)
        / (n_uses + 1),  # Headers and signatures are at the ends.
        np.log([len(word) for word in words]),
        [not word.isalpha() for word in words],
    ]
    return np.asarray(scale(np.column_stack(statistics).round(9)) / np.sqrt(len(statistics)))


def _embed_neighbours(n_words: int, tokens: Array, lengths: Array) -> Array:
    """Word vectors from positive pointwise mutual information with the two words on each side."""
    documents = np.repeat(np.arange(len(lengths)), lengths)
    pairs = sparse.csr_matrix((n_words, n_words))
    for gap in (1, 2):
        together = documents[gap:] == documents[:-gap]
        places = (tokens[gap:][together], tokens[:-gap][together])
        pairs += sparse.csr_matrix((np.ones(together.sum()), places), pairs.shape)
    pairs = sparse.hstack([pairs, pairs.T]).tocoo()
    by_word = np.asarray(pairs.sum(axis=1)).ravel()
    by_context = np.asarray(pairs.sum(axis=0)).ravel() ** 0.75
    pairs.data = np.log(
        pairs.data * by_context.sum() / (by_word[pairs.row] * by_context[pairs.col])
    ).clip(0)
    matrix = pairs.tocsr().astype(np.float32)
    n_dimensions = min(_N_DIMENSIONS, n_words)
    vectors, strengths, _ = randomized_svd(matrix, n_dimensions, n_iter=3, random_state=0)
    return np.asarray(normalize(vectors * np.sqrt(strengths)))
