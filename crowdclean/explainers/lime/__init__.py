"""LIME."""

from crowdclean.explainers.lime.masking import explain, shortlist

__all__ = ["explain", "shortlist"]
