import pytest
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.modalities.text.counting import count_terms, list_terms

TEXTS = ["A rocket, the ROCKET's x-ray_gun 42!", "", "Çà et là: the rocket", "unheard"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"binary": True},
        {"stop_words": "english"},
        {"ngram_range": (1, 2)},
        {"lowercase": False},
        {"vocabulary": ["a", "rocket"]},
    ],
    ids=str,
)
def test_the_counts_are_scikit_learns(options):
    counter = CountVectorizer(**options).fit(TEXTS[:3])
    expected = counter.transform(TEXTS).toarray()
    assert count_terms(counter, TEXTS).toarray().tolist() == expected.tolist()


def test_a_counter_that_is_fitted_again_lists_its_new_terms():
    counter = CountVectorizer().fit(["rocket moon"])
    assert list_terms(counter) == ("moon", "rocket")
    assert list_terms(counter.fit(["puck rink"])) == ("puck", "rink")
