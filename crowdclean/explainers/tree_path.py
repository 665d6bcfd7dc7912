"""Each split's change in the predicted class's probability, credited to the feature that it tests (Saabas)."""

from typing import Any

import numpy as np
from scipy import sparse

from crowdclean.errors import ModelError
from crowdclean.explainers.explanation import Explanation, Options, explain_credits
from crowdclean.subjects import Subject

_BATCH = 2000


def require_trees(estimator: Any) -> None:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    if not isinstance(estimator, DecisionTreeClassifier | RandomForestClassifier | ExtraTreesClassifier):
        name = type(estimator).__name__
        raise ModelError(f'"tree-path" needs a decision tree or a forest, not {name}. Use "lime" for this model.')


def explain(subject: Subject, options: Options) -> list[Explanation]:
    estimator, matrix, owners = subject.read_inputs()
    require_trees(estimator)
    trees = [each.tree_ for each in getattr(estimator, "estimators_", [estimator])]
    shares = np.vstack([tree.value[:, 0] for tree in trees]) / len(trees)
    starts = np.cumsum([0, *(tree.node_count for tree in trees)])
    parents, tested = np.arange(len(shares)), np.concatenate([tree.feature for tree in trees]).clip(0)
    for tree, start in zip(trees, starts, strict=False):
        splits = np.flatnonzero(tree.children_left >= 0)
        parents[start + tree.children_left[splits]] = parents[start + tree.children_right[splits]] = start + splits
    changes, n_nodes = shares - shares[parents], len(shares)
    credited = sparse.csr_matrix(
        (np.ones(n_nodes), tested[parents], np.arange(n_nodes + 1)), shape=(n_nodes, matrix.shape[1])
    )

    credits = []
    for first in range(0, len(subject), _BATCH):
        block, labels = (
            sparse.csr_matrix(matrix[first : first + _BATCH], dtype=np.float32),
            subject.labels[first : first + _BATCH],
        )
        # Only dense input can carry missing values down a tree.
        inputs = block.toarray() if np.isnan(block.data).any() else block
        paths = sparse.hstack([tree.decision_path(inputs) for tree in trees], format="csr")
        steps = changes[paths.indices, np.repeat(labels, np.diff(paths.indptr))]
        credits.append(sparse.csr_matrix((steps, paths.indices, paths.indptr), shape=paths.shape) @ credited)
    biases = shares[starts[:-1]].sum(axis=0)[subject.labels]
    return explain_credits(subject, sparse.vstack(credits, format="csr"), owners, biases, options.words)
