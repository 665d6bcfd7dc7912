from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.importance import measure_importance


def test_importance_is_the_root_of_the_summed_absolute_weights():
    first = Explanation("a", weights={"rocket": 5, "puck": -4})
    second = Explanation("b", weights={"rocket": -4})
    assert measure_importance([first, second]) == {"rocket": 3, "puck": 2}
