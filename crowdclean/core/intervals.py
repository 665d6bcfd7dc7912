"""The interval for a share."""

import math


def bound_share(share: float, n: float, quantile: float = 1.959964) -> tuple[float, float]:
    """Wilson's interval for a share of n."""
    spread = quantile**2 / n
    middle = share + spread / 2
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return min(share, max(0.0, (middle - margin) / (1 + spread))), max(
        share, min(1.0, (middle + margin) / (1 + spread))
    )
