"""Vetoed words go, kept words count in full, and each other word counts by a relevance learnt from the votes."""

import os
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from crowdclean.effects import remove
from crowdclean.effects.weighting import Weighting
from crowdclean.records import Array, Judgements

P = dict(C=3.0, floor=0.02, top=1.0, power=2.0, doubt=0.5, bal=0)


def weigh(features: Sequence[str], judgements: Judgements, describe: Callable[[], list[Array]]) -> Weighting:
    position = {feature: number for number, feature in enumerate(features)}
    kept, vetoed = ([position[word] for word in words] for words in (judgements.kept, judgements.vetoed))
    if not kept or not vetoed:  # With one kind of verdict, nothing tells relevant words from the rest.
        return remove.weigh(features, judgements, describe)
    blocks = describe()
    rows = kept + vetoed
    y = np.r_[np.ones(len(kept)), np.zeros(len(vetoed))]
    X = sparse.hstack([sparse.csr_matrix(b[rows]) for b in blocks]).tocsr()
    m = LogisticRegression(C=P["C"], class_weight="balanced" if P["bal"] else None, max_iter=300).fit(X, y)
    s, o = m.intercept_[0], 0
    for b in blocks:
        s = s + b @ m.coef_[0, o : o + b.shape[1]].astype(b.dtype)
        o += b.shape[1]
    rel = 1 / (1 + np.exp(-s))
    weights = np.clip(P["top"] * rel ** P["power"], P["floor"], 1)
    weights[kept], weights[vetoed] = 1, 0
    return Weighting(weights, frozenset(features[k] for k in kept if rel[k] < P["doubt"]))
