"""Visual concepts: clusters of like patches, such as "snow" or "legs".

A picture's vector is the sum of its patches' vectors, scaled to unit length. Each patch counts by
its concept's weight, so a vetoed concept's patches are left out.
"""

import math
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.ndimage import uniform_filter
from scipy.special import softmax
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from crowdclean.core.errors import ModelError
from crowdclean.core.seeds import make_rng
from crowdclean.core.threads import one_thread
from crowdclean.core.values import Array
from crowdclean.data.pictures import require_several, store_picture
from crowdclean.models.patches import PictureVectors, embed_pictures, load_network

# With this many, three tasks can ask about each concept, and one wrong vote does little harm.
MOST_CONCEPTS = 64
_FEWEST_CONCEPTS = 8
_PATCHES_PER_CONCEPT = 300
_MOST_CLUSTERED_PATCHES = 25_000
_MOST_ITERATIONS = 30

# The last two are on the scale of a cosine between patches.
_N_SMOOTHINGS = 4
_PULL_OF_NEIGHBOURS = 0.3
_BELIEF_SCALE = 0.04


class ConceptSums(NamedTuple):
    """One picture, reduced to what any weighting of the concepts needs.

    Attributes:
        grid: The concept of each patch, as rows by columns.
        concepts: The concepts that it has, in ascending order.
        sums: For each of those, the sum of its patches' vectors.
    """

    grid: Array
    concepts: Array
    sums: Array


@one_thread()
def learn_centres(pictures: Iterable[PictureVectors], n_pictures: int) -> Array:
    """Return the centre of each concept, found by k-means on a sample of the training patches.

    The concepts are a part of the model, so they do not depend on the study's seed.
    """
    rng = make_rng("concepts")
    n_per_picture = math.ceil(_MOST_CLUSTERED_PATCHES / n_pictures)
    samples = []
    for picture in pictures:
        chosen = rng.permutation(len(picture.patches))[:n_per_picture]
        samples.append(picture.patches[chosen])
    patches = np.vstack(samples)

    n_wanted = np.clip(len(patches) // _PATCHES_PER_CONCEPT, _FEWEST_CONCEPTS, MOST_CONCEPTS)
    n_concepts = min(n_wanted, len(patches))
    k_means = KMeans(n_concepts, n_init=1, max_iter=_MOST_ITERATIONS, random_state=0)
    # Flat drawings can have fewer kinds of patches than that. The empty clusters are dropped.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        k_means.fit(patches)
    centres = k_means.cluster_centers_[np.unique(k_means.labels_)]
    return np.asarray(centres.astype(np.float16).astype(np.float32))  # As they are stored.


def assign_concepts(patches: Array, centres: Array) -> Array:
    """Return the concept of each of one picture's patches. In a tie, the lower number.

    A patch goes to its nearest centre, but leans towards its neighbours' concepts. Where two
    centres are about as near, as for two kinds of snow, regions are then whole and not speckled.
    """
    side = math.isqrt(len(patches))
    closeness = (patches @ centres.T - (centres**2).sum(axis=1) / 2).reshape(side, side, -1)
    scores = closeness
    for _ in range(_N_SMOOTHINGS):
        beliefs = softmax(scores / _BELIEF_SCALE, axis=-1)
        scores = closeness + _PULL_OF_NEIGHBOURS * uniform_filter(beliefs, size=(3, 3, 1))
    return np.asarray(scores.argmax(axis=-1).ravel())


def sum_by_concept(patches: Array, assigned: Array) -> ConceptSums:
    """Return a picture's sums, given the concept of each of its patches."""
    concepts = np.unique(assigned)
    is_member = concepts[:, None] == assigned
    side = math.isqrt(len(patches))
    sums = is_member.astype(np.float32) @ patches
    return ConceptSums(assigned.reshape(side, side), concepts, sums)


class ConceptPooler(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The first step of a picture model: from files, PIL images or arrays to one vector each.

    It needs no fitting. Exported pipelines name this class and its arguments.

    Args:
        network: The name or folder of the frozen network.
        fingerprint: That of the network with which the concepts were found.
        centres: The centre of each concept.
        weights: How much each concept's patches count, from 0 to 1.
    """

    def __init__(self, network: str, fingerprint: str, centres: Array, weights: Array) -> None:
        self.network = network
        self.fingerprint = fingerprint
        self.centres = centres
        self.weights = weights

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, pictures: Any, labels: Any = None) -> Self:
        """Return the step as it is."""
        return self

    def transform(self, pictures: Any) -> Array:
        """Return one vector for each picture."""
        require_several(pictures)
        return self.pool(self.read(list(map(store_picture, pictures))))

    def read(self, pictures: Sequence[str]) -> list[ConceptSums]:
        """Return the sums of some stored pictures."""
        require_network(self.network, self.fingerprint)
        sums = []
        for _, patches in embed_pictures(pictures, self.network):
            sums.append(sum_by_concept(patches, assign_concepts(patches, self.centres)))
        return sums

    def pool(self, pictures: Sequence[ConceptSums]) -> Array:
        """Return each picture's vector. One with only vetoed concepts gets zeros."""
        totals = [self.weights[picture.concepts] @ picture.sums for picture in pictures]
        return np.asarray(normalize(np.array(totals, dtype=float)))


def require_network(network: str, fingerprint: str) -> None:
    """Raise a `ModelError` unless the network is still the one with this fingerprint."""
    if load_network(network).fingerprint != fingerprint:
        raise ModelError(
            f"The network {network!r} is not the one with which the concepts were found. "
            "Put back the version that the study began with."
        )
