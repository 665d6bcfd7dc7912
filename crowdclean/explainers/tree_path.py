"""Exact explanations of decision trees and forests, by Saabas's method.

Every node of a tree has a probability for each class. As a document goes from the root to its
leaf, each split changes the probability of the predicted class, and the change is credited to
the feature that the split tests. The probability at the root is the bias, so the bias and the
credits add up to the prediction. A forest's explanation is the mean of its trees'.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from crowdclean.core.values import Array
from crowdclean.explainers.building import explain_credits
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.explainers.refusing import make_refusal, refuse_missing_fields
from crowdclean.modalities.perturber import Perturber

_NAME = "tree-path"
_BATCH_DOCUMENTS = 2000
_MIN_SPARSE_COLUMNS = 1000
_NO_PARENT = -1
_SUM_TOLERANCE = 1e-6


def require_trees(estimator: Any) -> None:
    """Raise `ModelError` unless the estimator, trained or not, is a decision tree or a forest."""
    # These modules are slow to import, and most studies have no trees.
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    tree_models = (DecisionTreeClassifier, RandomForestClassifier, ExtraTreesClassifier)
    if not isinstance(estimator, tree_models):
        name = type(estimator).__name__
        raise make_refusal(_NAME, f"needs a decision tree or a forest, not {name}")


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return what each feature's splits add to the probability of each predicted class.

    Raises:
        ModelError: The model has no trees that can be read, or they do not give its predictions.
    """
    estimator, matrix, owners = perturber.read_inputs()
    require_trees(estimator)
    with refuse_missing_fields(_NAME, estimator):
        members = getattr(estimator, "estimators_", [estimator])
        forest = _Forest([member.tree_ for member in members])
        credits = forest.credit_splits(matrix, perturber.labels)
    biases = forest.biases[perturber.labels]

    # A subclass may predict in its own way, and then its trees would be a false account of it.
    totals = biases + credits @ np.ones(credits.shape[1])
    if not np.allclose(totals, perturber.answers.confidences, rtol=0, atol=_SUM_TOLERANCE):
        name = type(estimator).__name__
        raise make_refusal(_NAME, f"cannot read {name}, whose trees do not give its probabilities")
    return explain_credits(perturber, credits, owners, biases, options.words)


class _Forest:
    """The nodes of all trees in one numbering, so that numpy can climb all trees at once.

    Attributes:
        trees: The `tree_` of each of scikit-learn's trees.
        roots: The number of each tree's root. The tree's other nodes follow it.
        biases: Each class's mean probability at the roots.
        parents: Each node's parent.
        changes: Nodes by classes: what the step from its parent adds to the forest's probability.
        tested_columns: For each node, the input column that its parent tests.
    """

    def __init__(self, trees: list[Any]) -> None:
        self.trees = trees
        sizes = [tree.node_count for tree in trees]
        self.roots = np.cumsum([0, *sizes[:-1]])
        self.parents = _find_parents(trees, self.roots)

        shares = np.vstack([tree.value[:, 0] for tree in trees]) / len(trees)
        self.biases = shares[self.roots].sum(axis=0)
        # A root has no parent, so its entries in these two mean nothing and are never read.
        self.changes = shares - shares[self.parents]
        self.tested_columns = np.concatenate([tree.feature for tree in trees])[self.parents]

    def credit_splits(self, matrix: Any, labels: Array) -> Any:
        """Return the credits towards each document's label: sparse, documents by input columns."""
        batches = []
        for start in range(0, len(labels), _BATCH_DOCUMENTS):
            rows = slice(start, start + _BATCH_DOCUMENTS)
            batches.append(self._credit_batch(matrix[rows], labels[rows]))
        return sparse.vstack(batches, format="csr")

    def _credit_batch(self, matrix: Any, labels: Array) -> Any:
        leaves = self._find_leaves(matrix)

        # Documents with the same label that end in the same leaf get the same credits from that
        # tree. So each pair of a leaf and a label, coded as one number, is climbed only once.
        n_classes = len(self.biases)
        codes = leaves * n_classes + labels[:, None]
        climb_numbers, distinct_codes = pd.factorize(codes.ravel())
        climb_leaves, climb_labels = np.divmod(distinct_codes, n_classes)
        credits_by_climb = self._climb(climb_leaves, climb_labels, n_columns=matrix.shape[1])

        # A document's credits are the sum of its climbs, of which it has one in each tree.
        row_starts = np.arange(0, leaves.size + 1, len(self.trees))
        climbs_by_document = sparse.csr_matrix(
            (np.ones(leaves.size), climb_numbers, row_starts),
            shape=(len(labels), len(distinct_codes)),
        )
        return climbs_by_document @ credits_by_climb

    def _find_leaves(self, matrix: Any) -> Array:
        """Return the node in which each document ends: documents by trees."""
        inputs = sparse.csr_matrix(matrix, dtype=np.float32)
        # Trees are quicker on dense input, and only dense input can carry missing values.
        if inputs.shape[1] < _MIN_SPARSE_COLUMNS or np.isnan(inputs.data).any():
            inputs = inputs.toarray()
        leaves_within_trees = np.column_stack([tree.apply(inputs) for tree in self.trees])
        return np.asarray(leaves_within_trees + self.roots)

    def _climb(self, leaves: Array, labels: Array, n_columns: int) -> Any:
        """Return the credits between each leaf and its root: sparse, leaves by input columns."""
        changes = []
        rows = []
        columns = []
        nodes = leaves
        climbs = np.arange(len(leaves))
        while len(nodes):
            is_below_root = self.parents[nodes] != _NO_PARENT
            nodes = nodes[is_below_root]
            climbs = climbs[is_below_root]
            changes.append(self.changes[nodes, labels[climbs]])
            rows.append(climbs)
            columns.append(self.tested_columns[nodes])
            nodes = self.parents[nodes]

        # Where one climb passes several splits on a column, the sparse matrix adds them up.
        positions = (np.concatenate(rows), np.concatenate(columns))
        shape = (len(leaves), n_columns)
        return sparse.csr_matrix((np.concatenate(changes), positions), shape=shape)


def _find_parents(trees: list[Any], roots: Array) -> Array:
    """Return each node's parent, in the numbering in which each tree starts at its root."""
    parents = []
    for tree, root in zip(trees, roots, strict=True):
        splits = np.flatnonzero(tree.children_left >= 0)
        tree_parents = np.full(tree.node_count, _NO_PARENT)
        tree_parents[tree.children_left[splits]] = root + splits
        tree_parents[tree.children_right[splits]] = root + splits
        parents.append(tree_parents)
    return np.concatenate(parents)
