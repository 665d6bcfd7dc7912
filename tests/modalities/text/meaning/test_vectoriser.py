import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from tests.support.encoder import GROUPS
from tests.support.studies import make_posts

VECTORS = {word: normalize([vector])[0] for words, vector in GROUPS for word in words}


def test_a_text_is_its_tfidf_beside_the_unit_sum_of_its_centred_word_vectors(train):
    texts = make_posts(40, 1)["text"]
    tfidf = TfidfVectorizer(sublinear_tf=True, norm=None).fit(texts)
    vectors = np.array([VECTORS[word] for word in tfidf.get_feature_names_out()])
    totals = np.asarray(tfidf.transform(texts).sum(axis=0)).ravel()
    centre = totals @ vectors / totals.sum()

    values = tfidf.transform(["moon moon rink and"])
    unseen_idf = 1 + np.log(41)
    meaning = values @ (vectors - centre) + unseen_idf * (VECTORS["galaxy"] - centre)
    expected = np.hstack([normalize(values).toarray(), normalize(meaning)])
    vectoriser = train(vetoed=[], effect="remove").pipeline[0]
    found = vectoriser.transform(["moon moon rink and galaxy"]).toarray()
    assert found == pytest.approx(expected, abs=1e-5)


def test_what_workers_teach_carries_over_to_words_that_training_never_saw(train):
    pipeline = train().pipeline
    assert list(pipeline.predict(["galaxy", "goalie"])) == ["astro", "sport"]


@pytest.mark.parametrize("effect", ["focus", "remove"])
def test_a_vetoed_word_cannot_move_a_prediction_even_if_training_never_saw_it(train, effect):
    pipeline = train(["alpha", "omega", "goalie"], effect).pipeline
    plain = pipeline.predict_proba(["moon and rink", ""])
    with_vetoed = pipeline.predict_proba(["moon alpha and goalie goalie rink", "omega goalie"])
    assert with_vetoed.tolist() == plain.tolist()


@pytest.mark.parametrize("texts", [[""], ["?!"], ["moon"], ["nothing known"]])
def test_a_prediction_does_not_depend_on_the_rest_of_the_batch(train, texts):
    pipeline = pickle.loads(pickle.dumps(train().pipeline))
    in_batch = pipeline.predict_proba([*texts, "puck goalie south"])[:1]
    assert pipeline.predict_proba(texts) == pytest.approx(in_batch)
