"""What is known of each word before anyone votes. It comes from the training documents alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize, scale
from sklearn.utils.extmath import randomized_svd

from crowdclean.records import Array, Split
from crowdclean.words import split_words

_N_DIMENSIONS = 64


def describe_spelling(words: Sequence[str]) -> Any:
    """Runs of three to five letters, so that "atheism" speaks for "atheists"."""
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32).fit_transform(words)


def describe_behaviour(words: Sequence[str], train: Split) -> list[Array]:
    """How each word is spread over documents and classes, and which words stand beside it."""
    position = {word: number for number, word in enumerate(words)}
    texts = [[position[word] for word in split_words(str(text))] for text in train.contents]
    lengths = np.array([len(text) for text in texts])
    tokens, documents = np.concatenate(texts).astype(int), np.repeat(np.arange(len(texts)), lengths)
    places = (np.arange(len(tokens)) - np.repeat(lengths.cumsum() - lengths, lengths)) / np.repeat(
        lengths, lengths
    )
    counts = sparse.csr_matrix((np.ones(len(tokens)), (tokens, documents)), shape=(len(words), len(texts)))
    n_uses, n_documents = np.bincount(tokens), counts.getnnz(axis=1)
    classes = np.unique(train.labels)[None, :] == np.array(train.labels)[:, None]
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
    return [
        scale(np.column_stack(statistics)) / np.sqrt(len(statistics)),
        _embed_neighbours(tokens, documents, len(words)),
    ]


def _embed_neighbours(tokens: Array, documents: Array, n_words: int) -> Array:
    """Word vectors from positive pointwise mutual information with the two words on each side (Levy et al. 2015)."""
    pairs = sparse.csr_matrix((n_words, n_words))
    for gap in (1, 2):
        together = documents[gap:] == documents[:-gap]
        pairs += sparse.csr_matrix(
            (np.ones(together.sum()), (tokens[gap:][together], tokens[:-gap][together])), pairs.shape
        )
    pairs = sparse.hstack([pairs, pairs.T]).tocoo()
    by_word, by_context = np.asarray(pairs.sum(axis=1)).ravel(), np.asarray(pairs.sum(axis=0)).ravel() ** 0.75
    pairs.data = np.log(pairs.data * by_context.sum() / (by_word[pairs.row] * by_context[pairs.col])).clip(0)
    vectors, strengths, _ = randomized_svd(
        pairs.tocsr().astype(np.float32), min(_N_DIMENSIONS, n_words), n_iter=3, random_state=0
    )
    return np.asarray(normalize(vectors * np.sqrt(strengths)))
