"""Asking a model about copies of documents in which features, such as columns, take new values."""

from abc import abstractmethod

from numpy.random import Generator

from crowdclean.core.predicates import Constant, Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.perturber import Perturber


class ResamplingPerturber(Perturber):
    """A perturber whose features cannot be dropped, only given other values.

    LIME then draws each feature from the training documents. A feature of a copy counts as kept
    if it falls into the same bin as in the explained document.
    """

    features_have_values = True

    @abstractmethod
    def resample(
        self, n_copies: int, rng: Generator, *, near: int | None = None
    ) -> tuple[Array, Array]:
        """Return random copies' probabilities (copies by classes) and bins (features by copies).

        With `near`, each feature of a copy has an even chance of being that document's own.
        """

    @abstractmethod
    def find_own_bins(self) -> Array:
        """Return the bins of the explained documents: features by documents."""

    @abstractmethod
    def find_rare(self) -> Array:
        """Return where few training documents or none share the bin: features by documents."""

    @abstractmethod
    def find_outlying(self) -> Array:
        """Return where a value lies beyond all those in training: features by documents."""

    @abstractmethod
    def sample_stand_ins(self, feature: int, n_stand_ins: int) -> Array:
        """Return stand-ins that represent the feature's values in the training documents."""

    @abstractmethod
    def get_stand_in(self, feature: int, stand_in: int) -> Constant:
        """Return the value that a stand-in gives a feature."""

    @abstractmethod
    def describe_exactly(self, row: int, feature: int) -> tuple[Predicate, ...]:
        """Return the statement of a feature's own value in a document, rather than of its bin."""

    @abstractmethod
    def make_background(self) -> Perturber:
        """Return the same model's perturber for the training documents."""
