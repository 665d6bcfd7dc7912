"""What is known of each word before anyone votes. It comes from the training documents alone.

The effect `focus` spreads the crowd's decisions to similar words, and these descriptions say which
words are similar. A description is a list of matrices with one row a word. The similarity of two
words is the sum of their rows' dot products, so a matrix whose rows have about unit length is
multiplied by the square root of the weight that it should have in that sum.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from crowdclean.core.documents import Split
from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.models.effects.relevance import Description

_WEIGHT_OF_MEANING = 3.0  # Spelling and neighbours each have a weight of 1.
_N_DIMENSIONS = 64


class _Uses(NamedTuple):
    """Every use of a word in the training documents, in reading order."""

    words: Array  # For each use, the word's position in the vocabulary.
    documents: Array  # For each use, the document's row.


def describe_words(
    words: Sequence[str], train: Split, tokenise: Callable[[str], list[str]] = split_words
) -> tuple[TfidfVectorizer, Description]:
    """Return the fitted reader of spellings, and the words' spellings and neighbours.

    Spelling lets "atheism" speak for "atheists". Neighbours let one name speak for other names.

    Args:
        words: All the words of the training documents.
        train: The training documents.
        tokenise: Finds the words of a text.
    """
    speller = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32)
    spellings = speller.fit_transform(words)
    neighbours = _embed_neighbours(len(words), _list_uses(words, train, tokenise))
    return speller, [spellings, neighbours]


def describe_unseen_words(words: Sequence[str], speller: TfidfVectorizer) -> Description:
    """Return the same matrices for words that no training document has, so have no neighbours."""
    if words:
        spellings = speller.transform(words)
    else:
        spellings = sparse.csr_matrix((0, len(speller.vocabulary_)), dtype=np.float32)
    return [spellings, sparse.csr_matrix((len(words), _N_DIMENSIONS), dtype=np.float32)]


def describe_meaning(vectors: Array) -> Array:
    """Return the words' vectors from a pretrained encoder as one more matrix of a description."""
    return np.asarray(_WEIGHT_OF_MEANING**0.5 * vectors)


def _list_uses(words: Sequence[str], train: Split, tokenise: Callable[[str], list[str]]) -> _Uses:
    position = {word: number for number, word in enumerate(words)}
    texts = []
    for text in train.contents:
        texts.append([position[word] for word in tokenise(str(text))])
    documents = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    return _Uses(np.concatenate(texts).astype(int), documents)


def _embed_neighbours(n_words: int, uses: _Uses) -> Array:
    """Return unit vectors that are alike for words that have the same neighbours."""
    associations = _measure_associations(_count_neighbours(n_words, uses))
    n_dimensions = min(_N_DIMENSIONS, n_words)
    vectors, strengths, _ = randomized_svd(associations, n_dimensions, n_iter=3, random_state=0)
    unit_vectors = normalize(vectors * np.sqrt(strengths))
    return np.pad(unit_vectors, [(0, 0), (0, _N_DIMENSIONS - n_dimensions)])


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
