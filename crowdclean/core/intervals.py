"""The confidence interval for a share."""

import math


def compute_wilson_interval(
    share: float, n: float, quantile: float = 1.959964
) -> tuple[float, float]:
    """Return the lower and upper end of Wilson's score interval.

    Args:
        share: The observed share, from 0 to 1.
        n: The number of observations. An effective number need not be whole.
        quantile: The critical value. The default gives a 95% interval.
    """
    spread = quantile**2 / n
    middle = share + spread / 2
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low = max(0.0, (middle - margin) / (1 + spread))
    high = min(1.0, (middle + margin) / (1 + spread))
    # At a share of 0 or 1, rounding could leave the share just outside its own interval.
    return min(share, low), max(share, high)
