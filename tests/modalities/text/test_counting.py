import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.words import split_words
from crowdclean.modalities.text.counting import count_terms, list_terms
from crowdclean.modalities.text.ngram_counter import prepare_counter

TEXTS = ["A rocket, the ROCKET's x-ray_gun 42!", "", "Çà et là: the rocket", "unheard"]


def assert_counted_as_by_scikit_learn(counter, texts):
    expected = counter.transform(texts)
    prepared = sparse.csr_matrix(prepare_counter(counter).count(texts), expected.shape)
    for counts in (count_terms(counter, texts), prepared):
        assert counts.toarray().tolist() == expected.toarray().tolist()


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
        {"vocabulary": ["the", "rocket"], "stop_words": ["the"]},
    ],
    ids=str,
)
def test_the_counts_are_scikit_learns(options):
    counter = CountVectorizer(**options).fit(TEXTS[:3])
    for texts in (TEXTS, TEXTS[:1], [""]):
        assert_counted_as_by_scikit_learn(counter, texts)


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
    assert_counted_as_by_scikit_learn(counter, [text, "on", "don", "", text])


def test_a_counter_that_is_fitted_again_lists_its_new_terms():
    counter = CountVectorizer().fit(["rocket moon"])
    assert list_terms(counter) == ("moon", "rocket")
    assert list_terms(counter.fit(["puck rink"])) == ("puck", "rink")
