import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.words import split_words
from crowdclean.modalities.text.counting import count_terms, list_terms
from crowdclean.modalities.text.term_counter import make_term_counter, make_text_counter

TEXTS = ["A rocket, the ROCKET's x-ray_gun 42!", "", "Çà et là: the rocket", "unheard"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"binary": True},
        {"stop_words": "english"},
        {"ngram_range": (1, 2)},
        {"ngram_range": (2, 3), "stop_words": ["the"]},
        {"ngram_range": (1, 30)},
        {"ngram_range": (1, 2), "vocabulary": ["gun 42", "42 çà", "a rocket", "rocket ray_gun"]},
        {"lowercase": False},
        {"vocabulary": ["a", "rocket"]},
    ],
    ids=str,
)
def test_the_counts_are_scikit_learns(options):
    counter = CountVectorizer(**options).fit(TEXTS[:3])
    expected = counter.transform(TEXTS).toarray()
    assert count_terms(counter, TEXTS).toarray().tolist() == expected.tolist()
    count = make_term_counter(counter)
    assert count(TEXTS).toarray().tolist() == expected.tolist()
    assert count([""]).nnz == 0
    columns, counts = make_text_counter(counter)(TEXTS[0])
    assert counts.tolist() == expected[0, columns].tolist()
    assert counts.sum() == expected[0].sum()


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    pieces=st.lists(st.sampled_from(["'", "'t", "T", "a", "on", " ", "_", "-", "\n", "\x1f"])),
    ending=st.sampled_from(["", " 火 箭"]),
    n_most_words=st.integers(1, 3),
)
@example(["don't't 't x'tt ''t ", "y" * 101, " on"], "", 2)
@example(["on ", "y" * 101, " a don"], "", 2)
@example(["DON'T 't x'tt ''t can't-do God's"], "", 1)
def test_texts_are_counted_as_our_tokeniser_splits_them(pieces, ending, n_most_words):
    text = "".join(pieces) + ending
    options = {"tokenizer": split_words, "token_pattern": None, "lowercase": False}
    counter = CountVectorizer(ngram_range=(1, n_most_words), **options).fit([text, "on don tt"])
    texts = [text, "on", "don", "", text]
    expected = counter.transform(texts).toarray()
    assert make_term_counter(counter)(texts).toarray().tolist() == expected.tolist()


def test_a_counter_that_is_fitted_again_lists_its_new_terms():
    counter = CountVectorizer().fit(["rocket moon"])
    assert list_terms(counter) == ("moon", "rocket")
    assert list_terms(counter.fit(["puck rink"])) == ("puck", "rink")
