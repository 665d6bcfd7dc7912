"""A black box's predictions as short rules, found by sequential covering."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from crowdclean.core.seeds import stream
from crowdclean.core.values import Array
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation, Rule
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber

UNCOVERED = "No rule covers this prediction."
_LONGEST = 3  # Predicates in a rule.
_BEAM = 30
_HELD_OUT = 0.3
_MOST_DOCUMENTS = 10_000


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Each prediction's explanation is the first rule for its class that it meets; its features weigh the same."""
    rules = learn_rules(options.find_background(), options)
    found: dict[int, Rule] = {}
    for rule in reversed(rules):
        met = perturber.test(rule.predicates).all(axis=1) & (
            perturber.labels == perturber.classes.index(rule.prediction)
        )
        found |= dict.fromkeys(np.flatnonzero(met).tolist(), rule)
    return [_explain_by(perturber, row, found.get(row)) for row in range(len(perturber))]


def _explain_by(perturber: Perturber, row: int, rule: Rule | None) -> Explanation:
    bare = make_explanation(perturber, row, np.array([], int), np.array([]), None, remark=UNCOVERED)
    if rule is None:
        return bare
    features = dict.fromkeys(each.feature for each in rule.predicates)
    conditions = {
        name: tuple(each for each in rule.predicates if each.feature == name) for name in features
    }
    weights = dict.fromkeys(features, 1 / len(features))
    return replace(
        bare, weights=weights, conditions=conditions, rule=rule, fidelity=rule.precision, remark=""
    )


def learn_rules(background: Perturber, options: Options) -> list[Rule]:
    """Rules learnt on seven tenths of the documents and measured on the rest."""
    predicates = background.propose_predicates()
    rows = stream(options.seed, "rules").permutation(len(background))[:_MOST_DOCUMENTS]
    meets = background.test(predicates)[rows]
    labels = background.labels[rows]
    n_held_out, rules = int(len(rows) * _HELD_OUT), []
    # A rule made only of absent words would show a reader nothing in the text.
    opens = np.array([each.op != "lacks" for each in predicates], dtype=bool)
    longest = min(_LONGEST, options.words or _LONGEST)
    for label, name in enumerate(background.classes):
        target = labels[:n_held_out] == label
        for members in _cover(
            meets[n_held_out:], opens, labels[n_held_out:] == label, options.min_recall, longest
        ):
            met = np.asarray(meets[:n_held_out, members].all(axis=1))
            precision = float(target[met].mean()) if met.any() else None
            coverage = float(met[target].mean()) if target.any() else 0.0
            chosen = tuple(predicates[member] for member in members)
            rules.append(Rule(name, 1 / len(background.classes), chosen, precision, coverage))
    return rules


def _cover(
    meets: Array, opens: Array, target: Array, min_recall: float, longest: int
) -> Iterator[list[int]]:
    """Take the best conjunction, set aside the predictions that it covers, and repeat while one can be found."""
    least = max(1.0, min_recall * target.sum())
    usable = np.flatnonzero(meets[target].sum(axis=0) >= least)
    uncovered, others = (meets[rows][:, usable].astype(np.float32) for rows in (target, ~target))
    while members := _find_conjunction(uncovered, others, opens[usable], least, longest):
        yield usable[members].tolist()
        uncovered = uncovered[uncovered[:, members].min(axis=1) == 0]


def _find_conjunction(
    positives: Array, negatives: Array, opens: Array, least: float, longest: int
) -> list[int]:
    """Beam search for the most precise conjunction that covers `least` positives and is right more often than not.

    Precision is smoothed by one error, so of two perfect rules the wider wins. In a tie, the shorter does.
    """
    beam: list[list[int]] = [[]]
    best, best_precision = list[int](), 0.5
    for _ in range(longest):
        hits, misses = (
            np.array([side[:, members].prod(axis=1) for members in beam]) @ side
            for side in (positives, negatives)
        )
        precision = np.where(hits >= least, hits / (hits + misses + 1), 0)
        for number, members in enumerate(beam):
            precision[number, members or ~opens] = 0
        ranked = np.argsort(-precision, axis=None, kind="stable")[
            : min(_BEAM, np.count_nonzero(precision))
        ]
        beam = [
            [*beam[parent], int(added)]
            for parent, added in zip(*np.unravel_index(ranked, precision.shape), strict=True)
        ]
        if not beam:
            break
        if precision.max() > best_precision:
            best, best_precision = beam[0], precision.max()
    return best
