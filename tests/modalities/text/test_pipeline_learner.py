from tests.support.training import label_texts, train


def test_an_own_vectorisers_words_are_the_features():
    posts = label_texts(["x-ray moon"], ["puck"])
    model = train(model={"kind": "own_models:words"}, data={"train": posts})
    assert model.learner.features == ["moon", "puck", "x-ray"]
