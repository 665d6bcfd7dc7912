"""What is known of each word before anyone votes. It comes from the training documents alone.

The effect `focus` spreads the crowd's decisions to similar words, and these descriptions say which
words are similar. A description is a list of matrices with one row a word. The similarity of two
words is the sum of their rows' dot products, so a matrix whose rows have about unit length is
multiplied by the square root of the weight that it should have in that sum.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize, scale
from sklearn.utils.extmath import randomized_svd

from crowdclean.core.documents import Split
from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.models.embeddings import embed_with_cache

_WEIGHT_OF_BEHAVIOUR = 0.3  # Spelling has a weight of 1.
_WEIGHT_OF_MEANING = 3.0
_N_DIMENSIONS = 64


class _Uses(NamedTuple):
    """Every use of a word in the training documents, in reading order."""

    words: Array  # For each use, the word's position in the vocabulary.
    documents: Array  # For each use, the document's row.
    lengths: Array  # For each document, its number of uses.


def describe_words(words: Sequence[str], train: Split) -> list[Any]:
    """Return three matrices: the words' spelling, their spread and their neighbours.

    Spelling lets "atheism" speak for "atheists". Spread is how often and where a word is used.

    Args:
        words: All the words of the training documents.
        train: The training documents.
    """
    speller = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32)
    spelling = speller.fit_transform(words)
    uses = _list_uses(words, train)
    spread = _measure_spread(words, uses, train.labels)
    neighbours = _embed_neighbours(len(words), uses)
    factor = _WEIGHT_OF_BEHAVIOUR**0.5
    return [spelling, factor * spread, factor * neighbours]


def describe_meaning(words: Sequence[str], model: str) -> Array:
    """Return the words' vectors in a pretrained model, which is given by its name or folder."""
    return np.asarray(_WEIGHT_OF_MEANING**0.5 * embed_with_cache(words, model=model, unit="word"))


def _list_uses(words: Sequence[str], train: Split) -> _Uses:
    position = {word: number for number, word in enumerate(words)}
    texts = []
    for text in train.contents:
        texts.append([position[word] for word in split_words(str(text))])
    lengths = np.array(list(map(len, texts)))
    documents = np.repeat(np.arange(len(texts)), lengths)
    return _Uses(np.concatenate(texts).astype(int), documents, lengths)


def _measure_spread(words: Sequence[str], uses: _Uses, labels: Sequence[str]) -> Array:
    """Return six standardised statistics of each word."""
    shape = (len(words), len(uses.lengths))
    counts = sparse.csr_matrix((np.ones(len(uses.words)), (uses.words, uses.documents)), shape)
    n_uses = np.bincount(uses.words)
    n_documents = counts.getnnz(axis=1)
    statistics = [
        np.log(n_documents),
        np.log(n_uses / n_documents),  # Words of the topic come in bursts.
        _measure_class_skew(counts, labels),
        _measure_distance_from_middle(uses, n_uses),  # Headers and signatures are at the ends.
        np.log(list(map(len, words))),
        [not word.isalpha() for word in words],
    ]
    # Without rounding, standardising would blow up the noise in a statistic that is constant.
    standardised = scale(np.column_stack(statistics).round(9))
    return np.asarray(standardised / np.sqrt(len(statistics)))


def _measure_class_skew(counts: Any, labels: Sequence[str]) -> Array:
    """Return the log ratio of each word's highest to its lowest smoothed rate in a class."""
    is_in_class = np.unique(labels) == np.array(labels)[:, None]
    n_documents_with_word = counts.sign() @ is_in_class
    rates = (n_documents_with_word + 1) / (is_in_class.sum(axis=0) + 2)
    return np.asarray(np.log(rates.max(axis=1) / rates.min(axis=1)))


def _measure_distance_from_middle(uses: _Uses, n_uses: Array) -> Array:
    """Return each word's mean distance from the middle of its documents, from 0 to 0.5."""
    first_uses = uses.lengths.cumsum() - uses.lengths
    positions = np.arange(len(uses.words)) - first_uses[uses.documents]
    distances = np.abs(positions / uses.lengths[uses.documents] - 0.5)
    # One imagined use at the average distance keeps a rare word from looking extreme.
    return np.asarray((np.bincount(uses.words, distances) + 0.25) / (n_uses + 1))


def _embed_neighbours(n_words: int, uses: _Uses) -> Array:
    """Return unit vectors that are alike for words that have the same neighbours."""
    associations = _measure_associations(_count_neighbours(n_words, uses))
    n_dimensions = min(_N_DIMENSIONS, n_words)
    vectors, strengths, _ = randomized_svd(associations, n_dimensions, n_iter=3, random_state=0)
    return np.asarray(normalize(vectors * np.sqrt(strengths)))


def _count_neighbours(n_words: int, uses: _Uses) -> Any:
    """Return words by contexts. A context is a word up to two before, or one up to two after."""
    before = sparse.csr_matrix((n_words, n_words))
    for gap in (1, 2):
        in_one_document = uses.documents[gap:] == uses.documents[:-gap]
        later = uses.words[gap:][in_one_document]
        earlier = uses.words[:-gap][in_one_document]
        before += sparse.csr_matrix((np.ones(len(later)), (later, earlier)), before.shape)
    return sparse.hstack([before, before.T]).tocoo()


def _measure_associations(pairs: Any) -> Any:
    """Return the positive pointwise mutual information of words and contexts."""
    by_word = np.asarray(pairs.sum(axis=1)).ravel()
    # The power keeps rare contexts from looking too telling.
    by_context = np.asarray(pairs.sum(axis=0)).ravel() ** 0.75
    times_chance = pairs.data * by_context.sum() / (by_word[pairs.row] * by_context[pairs.col])
    pairs.data = np.log(times_chance).clip(0)
    return pairs.tocsr().astype(np.float32)
