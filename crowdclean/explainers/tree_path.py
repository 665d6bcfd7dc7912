"""Each split's change in the predicted class's probability, credited to the feature that it tests (Saabas)."""

from typing import Any

import numpy as np
from scipy import sparse

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.explainers.building import explain_credits
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber

_BATCH = 2000
_WIDE = 1000


def require_trees(estimator: Any) -> None:
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    if not isinstance(
        estimator, DecisionTreeClassifier | RandomForestClassifier | ExtraTreesClassifier
    ):
        name = type(estimator).__name__
        raise ModelError(
            f'"tree-path" needs a decision tree or a forest, not {name}. Use "lime" for this model.'
        )


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    estimator, matrix, owners = perturber.read_inputs()
    require_trees(estimator)
    forest = _Forest([each.tree_ for each in getattr(estimator, "estimators_", [estimator])])
    batches = (slice(first, first + _BATCH) for first in range(0, len(perturber), _BATCH))
    credits = sparse.vstack(
        [forest.credit(matrix[rows], perturber.labels[rows]) for rows in batches], format="csr"
    )
    return explain_credits(
        perturber, credits, owners, forest.biases[perturber.labels], options.words
    )


class _Forest:
    """All trees' nodes in one numbering, so that every path can be climbed at once."""

    def __init__(self, trees: list[Any]) -> None:
        self.trees, sizes = trees, [tree.node_count for tree in trees]
        self.roots = np.cumsum([0, *sizes[:-1]])
        shares = np.vstack([tree.value[:, 0] for tree in trees]) / len(trees)
        self.biases = shares[self.roots].sum(axis=0)
        self.parents = np.full(len(shares), -1)
        for side in ("children_left", "children_right"):
            children = np.concatenate([getattr(tree, side) for tree in trees])
            splits = np.flatnonzero(children >= 0)
            self.parents[children[splits] + np.repeat(self.roots, sizes)[splits]] = splits
        self.changes = shares - shares[self.parents]
        self.tested = np.concatenate([tree.feature for tree in trees])[self.parents]

    def credit(self, matrix: Any, labels: Array) -> Any:
        """Documents by input columns."""
        inputs = sparse.csr_matrix(matrix, dtype=np.float32)
        # Trees are quicker on dense input, and only that can carry missing values.
        if inputs.shape[1] < _WIDE or np.isnan(inputs.data).any():
            inputs = inputs.toarray()
        leaves = np.column_stack([tree.apply(inputs) for tree in self.trees]) + self.roots
        # Documents of one class that end in one leaf share the climb from it.
        ends, end_of = np.unique(leaves * len(self.biases) + labels[:, None], return_inverse=True)
        (nodes, classes) = np.divmod(ends, len(self.biases))
        climbs = np.arange(len(ends))
        steps = []
        while len(nodes):
            below_root = self.parents[nodes] >= 0
            nodes, climbs = nodes[below_root], climbs[below_root]
            steps.append((self.changes[nodes, classes[climbs]], climbs, self.tested[nodes]))
            nodes = self.parents[nodes]
        changes, rows, columns = map(np.concatenate, zip(*steps, strict=True))
        by_end = sparse.csr_matrix((changes, (rows, columns)), shape=(len(ends), inputs.shape[1]))
        starts = np.arange(0, leaves.size + 1, len(self.trees))
        return (
            sparse.csr_matrix(
                (np.ones(leaves.size), end_of.ravel(), starts), shape=(len(labels), len(ends))
            )
            @ by_end
        )
