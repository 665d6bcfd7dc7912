import pytest
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.modalities.text.counting import count_terms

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
