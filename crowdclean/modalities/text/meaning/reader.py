"""Reading texts into counts and word vectors. None of this depends on anyone's votes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.modalities.text.counting import count_terms
from crowdclean.modalities.text.descriptions import describe_meaning, describe_unseen_words
from crowdclean.models.effects.relevance import Description
from crowdclean.models.embeddings import embed_with_cache

UNSEEN = -1  # The training position of a word that no training document has.


@dataclass(frozen=True)
class CountedTexts:
    """Some texts as counts, with all that is known of their words.

    Attributes:
        term_counts: Sparse, texts by the training documents' terms.
        word_counts: Sparse, texts by `words`.
        words: All the words of these texts, sorted.
        training_positions: Each word's position among the training words, or `UNSEEN`.
        vectors: Each word's vector.
        unseen_words: Those of the words that no training document has.
        unseen_description: Their description, from which their relevance is guessed.
    """

    term_counts: Any
    word_counts: Any
    words: list[str]
    training_positions: Array
    vectors: Array
    unseen_words: list[str]
    unseen_description: Description

    def take(self, rows: Array) -> Self:
        """Return only these texts. The words stay as they are."""
        return replace(self, term_counts=self.term_counts[rows], word_counts=self.word_counts[rows])


@dataclass(frozen=True, repr=False)
class TextReader:
    """What the training documents say about how to read any text.

    Attributes:
        encoder: The name or folder of the embeddings.
        term_counter: Counts the training documents' terms.
        term_idf: Each term's inverse document frequency.
        term_words: For each term, the training positions of its words.
        training_positions: The position of each training word.
        word_idf: Each training word's inverse document frequency, and last that of an unseen word.
        speller: Describes a word's spelling.
        training_vectors: The training words' vectors, if they are held in memory. They are too
            large for an exported pipeline, and spare a server most of the encoder's work.
    """

    encoder: str
    term_counter: CountVectorizer
    term_idf: Array
    term_words: Array
    training_positions: dict[str, int]
    word_idf: Array
    speller: TfidfVectorizer
    training_vectors: Array | None = None

    def read(self, texts: Sequence[str]) -> CountedTexts:
        """Return the texts' counts. What is known of a word does not depend on the other texts."""
        words, word_counts = _count_words(texts)
        positions = np.array([self.training_positions.get(word, UNSEEN) for word in words], int)
        unseen = np.flatnonzero(positions == UNSEEN)
        unseen_words = [words[column] for column in unseen]
        if self.training_vectors is None:
            vectors = embed_with_cache(words, model=self.encoder, unit="word")
        else:
            vectors = self.training_vectors[positions]
            vectors[unseen] = embed_with_cache(unseen_words, model=self.encoder, unit="word")

        description = describe_unseen_words(unseen_words, self.speller)
        description.append(describe_meaning(vectors[unseen]))
        term_counts = count_terms(self.term_counter, texts)
        return CountedTexts(
            term_counts, word_counts, words, positions, vectors, unseen_words, description
        )


def _count_words(texts: Sequence[str]) -> tuple[list[str], Any]:
    """Return the words of the texts, sorted, and a sparse matrix of texts by those words."""
    if not any(map(split_words, texts)):  # CountVectorizer refuses an empty vocabulary.
        return [], sparse.csr_matrix((len(texts), 0))
    counter = CountVectorizer(analyzer=split_words, dtype=np.float64)
    counts = counter.fit_transform(texts).sorted_indices()
    return counter.get_feature_names_out().tolist(), counts
