"""The power of a study of any size, from the paths of a few simulated runs.

First-round paths are independent, so drawing some of them at random gives what another run of that
size might have given. The draw goes through the report's own test, and no model is trained. The
held-out documents stay the same, as they will in the real study.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.seeds import make_rng
from crowdclean.tasks.evidence import Contrast, Sample

MAX_PATHS = 500  # In each arm.

# Every size up to about 20, and then steps of 5%.
_SIZES: list[int] = np.unique(np.geomspace(2, MAX_PATHS, 114).round().astype(int)).tolist()

_N_DRAWS = 400  # For a size whose power is near the wanted one.
_BATCH = 20  # Any other size is given up after a few batches of draws.
_N_POOLS = 20  # The simulation error comes from a batch of draws in each of so many pools.
_SURE = 2.576  # A 99% interval reaches this many standard errors to each side.
_TRIAL_SIZE = 10


class Power(NamedTuple):
    """The chance of a clear result, with the 95% interval of its simulation error."""

    power: float
    low: float
    high: float


class Resampler:
    """Studies of other sizes, drawn from the pooled paths of some runs.

    Its methods take the position of a comparison in `contrasts`.

    Attributes:
        contrasts: The comparisons, as they come out on all the pooled paths.
    """

    def __init__(self, sample: Sample, seed: int) -> None:
        self.contrasts = sample.compare(sample.paths)
        self._sample = sample
        self._seed = seed
        self._draws: dict[int, list[list[Contrast]]] = defaultdict(list)

    def measure_noise(self, position: int) -> float:
        """Return by how much a pooled difference could be off, since the runs are few."""
        n_pooled = min(map(len, self._sample.paths.values()))
        return _SURE * self._measure_spread(position, n_pooled)

    def has_enough_people(self, position: int, wanted: float) -> bool:
        """Return whether the largest study would have this power, if only people made it vary."""
        standard_error = self._measure_spread(position, MAX_PATHS)
        n_errors = _SURE + ndtri(wanted)
        return bool(abs(self.contrasts[position].difference) > n_errors * standard_error)

    def find_size(self, position: int, wanted: float) -> int | None:
        """Return the fewest paths in each arm that give this power, or None if none do."""
        index = bisect_left(_SIZES, True, key=lambda size: self._reaches(position, size, wanted))
        if index == len(_SIZES):
            return None
        return _SIZES[index]

    def estimate_power(self, position: int, size: int) -> Power:
        """Return the power with so many paths in each arm.

        Its error has two sources: the draws are few, and so are the pooled paths. The second shows
        in how the power varies when the pool itself is drawn anew.
        """
        power = self._measure_share(position, self._draw(size, _N_DRAWS))
        shares = []
        for number in range(_N_POOLS):
            rng = make_rng(self._seed, "pool", number)
            pool = {arm: _pick(paths, len(paths), rng) for arm, paths in self._sample.paths.items()}
            draws = [self._compare(pool, size, rng) for _ in range(_BATCH)]
            shares.append(self._measure_share(position, draws))
        by_pool = np.array(shares)
        within_pools = (by_pool * (1 - by_pool)).mean() / (_BATCH - 1)
        between_pools = max(0.0, by_pool.var(ddof=1) - within_pools)

        # This many independent runs would leave the same doubt.
        middle = (by_pool.mean() + power) / 2
        n_effective = float(_N_DRAWS)
        if between_pools:
            n_effective = 1 / (1 / _N_DRAWS + between_pools / (middle * (1 - middle)))
        return Power(power, *compute_wilson_interval(power, n_effective))

    def _measure_spread(self, position: int, size: int) -> float:
        """Return the standard deviation of a difference over studies of this size."""
        draws = self._draw(_TRIAL_SIZE, 5 * _BATCH)
        spread = np.nanstd([draw[position].difference for draw in draws], ddof=1)
        return float(spread * np.sqrt(_TRIAL_SIZE / size))

    def _reaches(self, position: int, size: int, wanted: float) -> bool:
        for n_draws in range(_BATCH, _N_DRAWS + 1, _BATCH):
            power = self._measure_share(position, self._draw(size, n_draws))
            low, high = compute_wilson_interval(power, n_draws, _SURE)
            if not low <= wanted <= high:
                break
        return power >= wanted

    def _draw(self, size: int, n_draws: int) -> list[list[Contrast]]:
        """Return the comparisons in so many studies of this size. Earlier draws are used again."""
        draws = self._draws[size]
        while len(draws) < n_draws:
            rng = make_rng(self._seed, "draw", size, len(draws))
            draws.append(self._compare(self._sample.paths, size, rng))
        return draws[:n_draws]

    def _compare(
        self, pool: Mapping[str, Sequence[Any]], size: int, rng: np.random.Generator
    ) -> list[Contrast]:
        return self._sample.compare({arm: _pick(paths, size, rng) for arm, paths in pool.items()})

    def _measure_share(self, position: int, draws: Sequence[list[Contrast]]) -> float:
        """Return the share of draws with a clear result in the right direction."""
        expected = self.contrasts[position].difference
        found = [draw[position] for draw in draws]
        return float(np.mean([one.is_clear and one.difference * expected > 0 for one in found]))


def _pick(paths: Sequence[Any], size: int, rng: np.random.Generator) -> list[Any]:
    return [paths[index] for index in rng.integers(len(paths), size=size)]
