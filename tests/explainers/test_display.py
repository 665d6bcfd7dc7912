import numpy as np
import pytest

from crowdclean.explainers.display import show_features
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.phrases import write_change
from crowdclean.settings import Wording


def test_a_feature_takes_the_side_of_the_class_that_it_points_to():
    explanation = Explanation("sport", weights={"puck": 0.9, "rocket": -0.5, "the": 0.1})
    shown = show_features(explanation, ["astro", "sport"], Wording())
    assert [feature.side for feature in shown.values()] == ["b", "a", "b"]
    assert [feature.strength for feature in shown.values()] == [3, 2, 1]
    assert "sport" in shown["puck"].direction
    assert "astro" in shown["rocket"].direction


@pytest.mark.parametrize(
    ("number", "written"),
    [(np.float32(0.72), "0.72"), (0.1 + 0.2, "0.3"), (1234567.25, "1234567.25"), (24.0, "24")],
)
def test_a_number_is_written_as_it_was_typed(number, written):
    assert write_change("fare", float(number), Wording()) == f"if it were {written}"
