"""Explaining and picking the documents that workers see. None of them is ever out of domain.

The statistics take the first-round paths for independent repeats of a study. So whatever is drawn
by lot on the way to a task, such as its pool and LIME's samples, is drawn anew for each path.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import cache
from itertools import chain

import numpy as np

from crowdclean.core.documents import TRAIN
from crowdclean.core.seeds import derive_seed, make_rng
from crowdclean.core.values import Array
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.methods import WHOLE
from crowdclean.explainers.study_documents import explain_roughly, explain_rows, is_slow
from crowdclean.modalities.learner import ORIGINAL_TRAIN, TrainedModel
from crowdclean.settings import Arm
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.picking import Candidate, PickRequest, pick_documents
from crowdclean.tasks.picking.mistakes import measure_margins
from crowdclean.tasks.screening import SCREENED_PICKS, pick_by_screening

# With `supporting_only`, this many times more words are explained than shown.
_DEPTH = 4

# So that preparing many siblings' tasks does not take many times as long, their pools shrink to
# this many documents in all. None shrinks to less than `_LEAST_CHOICE` times a task's documents.
_MOST_POOLED = 5000
_LEAST_CHOICE = 10

# These hardly use chance, and get one seed in every study. So all paths can share their results.
_FIXED_EXPLAINERS = ("contributions", "tree-path", "greedy")


def pick_for_children(
    parent: ContentRequest,
    models: Sequence[TrainedModel],
    *,
    urgency: Callable[[str], float] = lambda feature: 1.0,
    keep_whole: bool,
    withheld: Sequence[Collection[int]] = (),
    needs_features: bool = True,
) -> list[tuple[Explanation, ...]]:
    """Return the explanations that each of a model's children shows its workers.

    Args:
        parent: The model whose children need tasks.
        models: Each picked document is explained by each of these in turn.
        urgency: As in `PickRequest`.
        keep_whole: As in `PickRequest`.
        withheld: For each child, the rows of the shown split that its task must not have.
        needs_features: As in `PickRequest`. An arm that lists no features never needs any.
    """
    arm = parent.arm
    learner = parent.model.learner
    study_seed = learner.settings.seed
    n_children = arm.n_children[parent.round]
    pool_size = choose_pool_size(arm, n_children, len(learner.splits[arm.show]))

    @cache
    def measure_least_margins() -> Array:
        margins = [measure_margins(model, _find_shown_split(model, arm)) for model in models]
        return np.asarray(np.min(margins, axis=0))

    # Below round 1, siblings are on one path. They can share explanations, which saves time.
    is_fixed = arm.explainer in _FIXED_EXPLAINERS
    seed = 0 if is_fixed else derive_seed(study_seed, arm.name, parent.path)
    explainer = _Explainer(models, arm, seed)
    rough = _Explainer(models, arm, seed, explain_roughly)
    is_screened = _is_worth_screening(models, arm, pool_size)
    ids = learner.splits[arm.show].ids
    tasks = []
    for child in range(n_children):
        names = (arm.name, parent.path, child)
        if parent.round == 0 and not is_fixed:
            seed = derive_seed(study_seed, *names, "explainer")
            explainer = _Explainer(models, arm, seed)
            rough = _Explainer(models, arm, seed, explain_roughly)
        barred = withheld[child] if withheld else ()
        sample = learner.sample_rows(arm.show, pool_size + len(barred), *names).tolist()
        request = PickRequest(
            pool=[row for row in sample if row not in barred],
            explain=explainer.explain,
            n_documents=arm.documents,
            n_words=arm.words,
            rng=make_rng(study_seed, *names),
            urgency=urgency,
            keep_whole=keep_whole,
            needs_features=needs_features and arm.lists_features,
            measure_margins=measure_least_margins,
            withheld=barred,
        )
        if is_screened:
            picked = pick_by_screening(arm.pick, request, rough.explain, ids)
        else:
            picked = pick_documents(arm.pick, request)
        tasks.append(tuple(chain.from_iterable(picked)))
    return tasks


def explain_chosen(
    model: TrainedModel, arm: Arm, rows: Sequence[int], seed: int
) -> tuple[Explanation, ...]:
    """Return the arm's explanations of some rows of the split that it shows, without picking."""
    candidates = _Explainer([model], arm, seed).explain(rows, arm.words)
    return tuple(explanation for (explanation,) in candidates)


def choose_pool_size(arm: Arm, n_children: int, n_documents: int) -> int:
    """Return how many of a split's documents each child's task is picked from.

    Siblings get at most half of the split each. Given all of it, they would pick the same task.
    """
    if n_children == 1:
        return arm.pool
    half = max(math.ceil(n_documents / 2), arm.documents)
    affordable = max(_MOST_POOLED // n_children, _LEAST_CHOICE * arm.documents)
    return min(arm.pool, half, affordable)


def _is_worth_screening(models: Sequence[TrainedModel], arm: Arm, pool_size: int) -> bool:
    if arm.pick not in SCREENED_PICKS or pool_size < _LEAST_CHOICE * arm.documents:
        return False
    return any(is_slow(model, _find_shown_split(model, arm), arm) for model in models)


def _find_shown_split(model: TrainedModel, arm: Arm) -> str:
    """Workers see the study's documents, and not a gold standard's cleaned copies."""
    if arm.show == TRAIN and ORIGINAL_TRAIN in model.learner.splits:
        return ORIGINAL_TRAIN
    return arm.show


class _Explainer:
    """Explains documents by some models with one seed, and no document twice."""

    def __init__(
        self,
        models: Sequence[TrainedModel],
        arm: Arm,
        seed: int,
        explain: Callable[..., list[Explanation]] = explain_rows,
    ) -> None:
        self._explain = explain
        self._models = models
        self._arm = arm
        self._seed = seed
        self._known: dict[tuple[int, int], Candidate] = {}

    def explain(self, rows: Sequence[int], n_words: int) -> list[Candidate]:
        new_rows = [row for row in rows if (row, n_words) not in self._known]
        by_model = [self._explain_by(model, new_rows, n_words) for model in self._models]
        for row, *explanations in zip(new_rows, *by_model, strict=True):
            self._known[row, n_words] = tuple(explanations)
        return [self._known[row, n_words] for row in rows]

    def _explain_by(
        self, model: TrainedModel, rows: Sequence[int], n_words: int
    ) -> list[Explanation]:
        arm = self._arm
        split = _find_shown_split(model, arm)
        if not arm.supporting_only or arm.explainer in WHOLE:
            return self._explain(model, split, rows, arm, n_words, self._seed)
        explanations = []
        for explanation in self._explain(model, split, rows, arm, _DEPTH * n_words, self._seed):
            supporting = [feature for feature, weight in explanation.weights.items() if weight > 0]
            explanations.append(explanation.restrict(supporting[:n_words]))
        return explanations
