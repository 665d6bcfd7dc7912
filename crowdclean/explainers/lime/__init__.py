"""LIME (Ribeiro, Singh and Guestrin 2016, algorithm 1), which explains any model.

LIME makes many altered copies of a document and asks the model about each. It then fits a linear
model, the surrogate, that predicts those answers from which features each copy kept. Copies that
are close to the document count for more. The surrogate's coefficients are the explanation.

Three words are used throughout:

- A *switch* is one input of the surrogate. It is on in a copy that keeps its feature, and off in
  one that does not. Usually each feature has its own, but the words of a long text share them.
- A *mask* says which switches are on in one copy. Masks are kept as a matrix of ones and zeros,
  switches by copies.
- An *answer* is the probability that the model gives, for one copy, to the explained class.

Features that can be dropped, such as words, are altered by `masking.py`. Features that always
have a value, such as columns, are altered by `resampling.py`. Both fit with `surrogate.py`, and
`checking.py` then leaves out the features that got a weight only by chance.
"""

from collections.abc import Sequence

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime import masking, resampling, shortlisting
from crowdclean.explainers.options import Options
from crowdclean.modalities.masking_perturber import MaskingPerturber
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.resampling_perturber import ResamplingPerturber


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return a LIME explanation of each document's predicted class."""
    if isinstance(perturber, MaskingPerturber):
        return masking.explain(perturber, options)
    assert isinstance(perturber, ResamplingPerturber)
    return resampling.explain(perturber, options)


def shortlist_features(
    perturber: Perturber, rows: Sequence[int], n_words: int, options: Options
) -> dict[int, Array]:
    """Return, for each of these documents, the features that are worth a close look.

    These are all of its features, unless it is a text of more than `n_words` words.
    """
    if not isinstance(perturber, MaskingPerturber):
        return dict.fromkeys(rows, np.arange(len(perturber.names)))
    positions = shortlisting.shortlist(perturber, rows, n_words, options)
    return {row: perturber.list_features(row)[positions[row]] for row in rows}
