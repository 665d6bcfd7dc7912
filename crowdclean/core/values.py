"""Type aliases and names that all layers share."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


Scores: TypeAlias = dict[str, dict[str, float]]  # By split, then by metric.


UNCLEANED = "uncleaned"  # What the round-0 model is called beside the gold standards.
