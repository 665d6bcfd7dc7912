"""Explanations of any model as short rules, such as "if age < 20, it predicts survival".

The rules are learnt from the model's predictions for its training documents, and not from the
true labels. `covering.py` has the search.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np

from crowdclean.core.predicates import Predicate
from crowdclean.core.seeds import make_rng
from crowdclean.core.values import Array
from crowdclean.explainers.building import make_empty_explanation
from crowdclean.explainers.covering import cover
from crowdclean.explainers.explanation import Explanation, Rule
from crowdclean.explainers.moving import find_ignored
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber

UNCOVERED = "No rule covers this prediction."
_MAX_PREDICATES = 3
_HELD_OUT_SHARE = 0.3
_MAX_DOCUMENTS = 10_000


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return, for each document, the first rule that it meets among those for its predicted class.

    The rule's features all weigh the same. A document that meets no rule gets an explanation
    without features, whose `remark` says so.
    """
    first_rules: dict[int, Rule] = {}
    for rule in learn_rules(options.find_background(), options):
        for row in _find_covered_rows(perturber, rule):
            first_rules.setdefault(row, rule)
    return [_explain_row(perturber, row, first_rules.get(row)) for row in range(len(perturber))]


def learn_rules(background: Perturber, options: Options) -> list[Rule]:
    """Return rules that mimic the model, class by class and in the order in which they were found.

    Of at most 10,000 documents, 70% are used to find the rules and 30% to measure them. No rule
    mentions a feature that the model ignores, however well that goes with its predictions.
    """
    rows = make_rng(options.seed, "rules").permutation(len(background))[:_MAX_DOCUMENTS]
    predicates = background.propose_predicates()
    rules = _search(background, rows, predicates, options)

    # Trying every feature is slow, and seldom needed.
    used = chain.from_iterable(rule.predicates for rule in rules)
    if not find_ignored(background, {predicate.feature for predicate in used}, rows):
        return rules
    ignored = find_ignored(background, {predicate.feature for predicate in predicates}, rows)
    heeded = [predicate for predicate in predicates if predicate.feature not in ignored]
    return _search(background, rows, heeded, options)


def _search(
    background: Perturber, rows: Array, predicates: list[Predicate], options: Options
) -> list[Rule]:
    meets = background.match_predicates(predicates)[rows]
    labels = background.labels[rows]
    n_held_out = int(len(rows) * _HELD_OUT_SHARE)
    searched = slice(n_held_out, None)

    # A rule made only of absent words would show a reader nothing in the text.
    can_start = np.array([predicate.op != "lacks" for predicate in predicates], dtype=bool)
    max_length = min(_MAX_PREDICATES, options.words or _MAX_PREDICATES)
    threshold = 1 / len(background.classes)

    rules = []
    for label, prediction in enumerate(background.classes):
        is_target = labels == label
        limits = (can_start, options.min_recall, max_length)
        for members in cover(meets[searched], is_target[searched], *limits):
            meets_rule = np.asarray(meets[:, members].all(axis=1))
            figures = _measure_rule(meets_rule[:n_held_out], is_target[:n_held_out])
            counts = (int(meets_rule.sum()), int(is_target[meets_rule].sum()))
            chosen = tuple(predicates[member] for member in members)
            rules.append(Rule(prediction, threshold, chosen, *figures, *counts))
    return rules


def _measure_rule(meets_rule: Array, is_target: Array) -> tuple[float | None, float]:
    """Return a rule's precision and coverage, as `Rule` defines them."""
    if not meets_rule.any():
        return None, 0.0
    if not is_target.any():
        return 0.0, 0.0
    return float(is_target[meets_rule].mean()), float(meets_rule[is_target].mean())


def _find_covered_rows(perturber: Perturber, rule: Rule) -> list[int]:
    """Return the documents that meet the rule and for which the model predicts its class."""
    meets_rule = perturber.match_predicates(rule.predicates).all(axis=1)
    has_its_class = perturber.labels == perturber.classes.index(rule.prediction)
    return np.flatnonzero(meets_rule & has_its_class).tolist()


def _explain_row(perturber: Perturber, row: int, rule: Rule | None) -> Explanation:
    if rule is None:
        return make_empty_explanation(perturber, row, remark=UNCOVERED)
    by_feature = defaultdict(list)
    for predicate in rule.predicates:
        by_feature[predicate.feature].append(predicate)
    conditions = {name: perturber.restate(row, found) for name, found in by_feature.items()}
    weights = dict.fromkeys(conditions, 1 / len(conditions))
    explanation = make_empty_explanation(perturber, row, rule=rule, fidelity=rule.precision)
    return replace(explanation, weights=weights, conditions=conditions)
