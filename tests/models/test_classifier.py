import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from crowdclean.core.errors import ModelError
from crowdclean.models.classifier import Classifier


def test_classes_come_from_the_model_or_its_method_unless_they_are_given():
    model = LogisticRegression().fit([[0], [1]], ["no", "yes"])
    for given in (model, model.predict_proba):
        assert list(Classifier.wrap(given).classes) == ["no", "yes"]
        assert Classifier.wrap(given, ["cold", "hot"]).classes == ["cold", "hot"]


def test_an_unfitted_model_is_refused():
    with pytest.raises(ModelError, match="LogisticRegression is not a fitted classifier"):
        Classifier.wrap(LogisticRegression())


@pytest.mark.parametrize("answer", [[0.5], [[1.0]], [[np.nan, 1]], [["a", "b"]], [[0, 1], [0, 1]]])
def test_an_answer_that_is_not_probabilities_is_refused(answer):
    with pytest.raises(ModelError, match=r"probabilities of shape \(1, 2\)"):
        Classifier.wrap(lambda texts: answer)(["a text"])
