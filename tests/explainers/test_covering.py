import numpy as np
import pytest

from crowdclean.explainers.covering import cover

# Three positives meet predicates 0 and 1, and two meet 2. The negatives meet 0 or 1 alone.
MEETS = np.repeat([[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0]], [3, 2, 3, 3], axis=0).astype(bool)
IS_POSITIVE = np.arange(11) < 5


@pytest.mark.parametrize(
    ("can_start", "min_recall", "max_length", "expected"),
    [
        pytest.param([True, True, True], 0.1, 3, [[0, 1], [2]], id="the wider rule comes first"),
        pytest.param([True, True, True], 0.5, 3, [[0, 1]], id="a narrow rule is left out"),
        pytest.param([True, True, True], 0.1, 1, [[2]], id="an imprecise rule is left out"),
        pytest.param([False, True, False], 0.1, 3, [[1, 0]], id="only some predicates start"),
    ],
)
def test_the_rules_are_those_worked_out_on_paper(can_start, min_recall, max_length, expected):
    rules = cover(MEETS, IS_POSITIVE, np.array(can_start), min_recall, max_length)
    assert list(rules) == expected
