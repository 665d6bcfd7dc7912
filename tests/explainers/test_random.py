from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from crowdclean import explain
from tests.support.explained_models import TEXTS, THREE_LABELS, train_on_texts


def test_the_words_are_the_documents_own_and_the_model_is_ignored():
    model = train_on_texts(CountVectorizer(), MultinomialNB())
    other_model = train_on_texts(CountVectorizer(), MultinomialNB(), labels=THREE_LABELS)
    [found] = explain(model, TEXTS[:1], "random", words=3)
    [other] = explain(other_model, TEXTS[:1], "random", words=3)
    assert found.weights == other.weights
    assert len(found.weights) == 3
    assert set(found.weights) <= set(TEXTS[0].split())
