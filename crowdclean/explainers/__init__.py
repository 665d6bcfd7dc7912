"""Explainers, which say why a model made a prediction by giving a weight to each feature.

An explainer is a function from a `Perturber` (some documents as one model sees them) and
`Options` to one `Explanation` for each document. `methods.py` lists the explainers, and
`random.py` is the shortest example of one.
"""
