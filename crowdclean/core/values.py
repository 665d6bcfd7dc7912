"""Type aliases and names that all layers share."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


Scores: TypeAlias = dict[str, dict[str, float]]  # By split, then by metric.


UNCLEANED = "uncleaned"  # What the round-0 model is called beside the gold standards.


# The verdicts of a comparison between two scores.
BETTER = "better"
WORSE = "worse"
UNCLEAR = "unclear"
ONE_PATH = "one path"  # No test is possible, because an arm has a single first-round path.
