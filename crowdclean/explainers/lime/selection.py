"""The three ways in which LIME chooses the few features that an explanation shows."""

import warnings
from collections.abc import Callable

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.lime.surrogate import Surrogate
from crowdclean.explainers.options import Options

_MIN_VARIATION = 1e-12
_LASSO_STEPS_PER_SWITCH = 4  # The lasso may drop a switch and take it up again.


def select_switches(
    surrogate: Surrogate, moments: Array, n_candidates: int, options: Options
) -> Array:
    """Return at most `options.words` of the first `n_candidates` switches.

    The later switches are shared by many words, so they cannot be part of an explanation.
    """
    if options.words is None or options.words >= n_candidates:
        return np.arange(n_candidates)
    select = _SELECTIONS[options.lime.selection]
    return select(surrogate, moments, n_candidates, options.words)


def _select_highest(
    surrogate: Surrogate, moments: Array, n_candidates: int, n_wanted: int
) -> Array:
    """Return the candidates with the largest absolute coefficients in a fit on all switches."""
    strengths = np.abs(surrogate.solve(moments)[:n_candidates])
    return np.argsort(-strengths, kind="stable")[:n_wanted]


def _select_forward(
    surrogate: Surrogate, moments: Array, n_candidates: int, n_wanted: int
) -> Array:
    """Return the candidates found by adding, one at a time, the one that raises R² most."""
    gram = surrogate.gram[:n_candidates, :n_candidates] + surrogate.ridge * np.eye(n_candidates)
    moments = moments[:n_candidates].copy()
    chosen: list[int] = []
    for _ in range(n_wanted):
        gains = moments**2 / np.maximum(gram.diagonal(), _MIN_VARIATION)
        gains[chosen] = -1
        best = int(gains.argmax())
        chosen.append(best)

        # Take what the chosen switch accounts for out of the answers and the other switches, as
        # in Gaussian elimination. The next gains then count only what a switch adds to it.
        overlaps = gram[best] / gram[best, best]
        moments -= overlaps * moments[best]
        gram -= np.outer(overlaps, gram[best])
    return np.array(chosen)


def _select_by_lasso(
    surrogate: Surrogate, moments: Array, n_candidates: int, n_wanted: int
) -> Array:
    """Return the candidates that the lasso keeps (the paper's K-LASSO).

    As the lasso's penalty eases, more and more switches get a coefficient. These are the switches
    at the last step at which no more than `n_wanted` have one.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lars_path_gram

    gram = surrogate.gram[:n_candidates, :n_candidates]
    moments = moments[:n_candidates]
    # The solver stops at a fixed tolerance, which tiny moments would meet at once.
    scale = np.abs(moments).max() or 1
    max_steps = _LASSO_STEPS_PER_SWITCH * n_wanted
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        _, _, coefficients_by_step = lars_path_gram(
            moments / scale, gram, n_samples=1, method="lasso", max_iter=max_steps
        )
    n_kept_by_step = np.count_nonzero(coefficients_by_step, axis=0)
    last_step = np.flatnonzero(n_kept_by_step <= n_wanted)[-1]
    return np.flatnonzero(coefficients_by_step[:, last_step])


_SELECTIONS: dict[str, Callable[[Surrogate, Array, int, int], Array]] = {
    "highest-weights": _select_highest,
    "forward": _select_forward,
    "lasso-path": _select_by_lasso,
}
