"""Type aliases and names that all layers share."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# A model's scores: by split, and then by metric.
Scores: TypeAlias = dict[str, dict[str, float]]

# What the model of round 0 is called beside the gold standards.
UNCLEANED = "uncleaned"

# What an export has in place of something private.
WITHHELD = "[withheld]"

# The baselines, which need no crowd.
THRESHOLD_RESET = "threshold reset"
SENTENCE_EMBEDDINGS = "sentence embeddings"
POOLED_VECTOR = "pooled vector"
ORIGINAL = "original"  # The researcher's own fitted model, which is scored as it is.

# Each study records this. Raise it whenever `focus` weighs features differently, so that a
# replay of an earlier study is marked as a re-analysis. Release 0.1.0 recorded none.
FOCUS_VERSION = "2"
