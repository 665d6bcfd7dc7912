import numpy as np
import pytest
from sklearn.linear_model import Ridge

from crowdclean.explainers.lime.surrogate import Surrogate


@pytest.mark.parametrize("n_switches", [1, 4, 8])
def test_a_fit_on_the_first_switches_is_scikit_learns_ridge_regression(n_switches):
    rng = np.random.default_rng(0)
    masks = rng.integers(2, size=(8, 60)).astype(np.float32)
    copy_weights = rng.random(60)
    answers = rng.random(60) + masks[0]
    inputs = masks[:n_switches].T.astype(float)
    ridge = Ridge(alpha=2).fit(inputs, answers, copy_weights)

    surrogate = Surrogate(masks, copy_weights, ridge=2)
    [moments], [sum_of_squares] = surrogate.summarise(answers[None], n_switches)
    coefficients, r_squared = surrogate.fit(np.arange(n_switches), moments, sum_of_squares).solve()
    assert surrogate.solve(moments) == pytest.approx(ridge.coef_, abs=1e-5)
    assert coefficients == pytest.approx(ridge.coef_, abs=1e-5)
    assert r_squared == pytest.approx(ridge.score(inputs, answers, copy_weights), abs=1e-5)
