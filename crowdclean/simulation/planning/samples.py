"""What a plan keeps of a simulated run: each path's results, and the report's test of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.primary import Comparison, plan_primary
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import estimate_difference
from crowdclean.core.documents import TEST
from crowdclean.core.values import Array
from crowdclean.core.verdicts import LEVEL, correct_holm
from crowdclean.settings import Settings
from crowdclean.simulation.planning.outcomes import sample_outcomes
from crowdclean.tasks.evidence import Contrast, Sample


def take_samples(snapshot: Snapshot) -> list[Sample]:
    """Return a sample for each family of tests that a plan covers, the primary one first."""
    if snapshot.task_kind.retrains:
        samples = [_sample_accuracy(snapshot), sample_outcomes(snapshot)]
    else:
        samples = [snapshot.task_kind.take_sample(SnapshotEvidence(snapshot))]
    return list(filter(None, samples))


def pool_samples(samples: Sequence[Sample]) -> Sample:
    """Return one sample with the paths of these, which are from runs of the same design."""
    paths: dict[str, list[Any]] = defaultdict(list)
    for sample in samples:
        for arm, own_paths in sample.paths.items():
            paths[arm] += own_paths
    return samples[0]._replace(paths=dict(paths))


def resize(settings: Settings, n_paths: int) -> Settings:
    """Return the design with so many first-round paths in each arm, and all else as it was."""
    arms = []
    for arm in settings.arm:
        if arm.pools_answers:
            arms.append(arm.model_copy(update={"branches": (n_paths, *arm.branches[1:])}))
        else:
            arms.append(arm.model_copy(update={"branches": (1,), "workers": n_paths}))
    return settings.model_copy(update={"arm": tuple(arms)})


def _sample_accuracy(snapshot: Snapshot) -> Sample | None:
    """A path is its score on each document, by round. Round 0 is the uncleaned model's."""
    settings = snapshot.settings
    split = settings.main_split
    if split == TEST:
        return None
    kind = "arm" if len(settings.arm) > 1 else "start"
    planned = [one for one in plan_primary(resize(settings, 2)) if one.kind == kind]

    matrices = snapshot.score_paths(split, "accuracy")
    paths = {}
    for arm in settings.arm:
        rounds = range(1, len(arm.branches) + 1)
        (uncleaned,) = matrices[arm.name, 0]
        by_path = zip(*(matrices[arm.name, round] for round in rounds), strict=True)
        paths[arm.name] = [(uncleaned, *scores) for scores in by_path]
    limit = f"the {len(snapshot.truth[split]):,} out-of-domain documents"
    return Sample(paths, partial(_compare_accuracy, planned), limit)


def _compare_accuracy(
    planned: Sequence[Comparison], paths: Mapping[str, Sequence[Sequence[Array]]]
) -> list[Contrast]:
    estimates = []
    for comparison in planned:
        own_paths = paths[comparison.arm]
        scores = _stack(own_paths, comparison.round)
        if comparison.kind == "start":
            # A seed can change the uncleaned model, so each path is set against its own.
            scores -= _stack(own_paths, round=0)
            others = np.zeros_like(scores[:1])
        else:
            others = _stack(paths[comparison.against], comparison.round)
        estimates.append(estimate_difference(scores, others))

    corrected = correct_holm(np.array([estimate.p for estimate in estimates]))
    contrasts = []
    for comparison, estimate, p in zip(planned, estimates, corrected, strict=True):
        names = (comparison.arm, comparison.against)
        contrasts.append(Contrast("accuracy", *names, estimate.mean, is_clear=p < LEVEL))
    return contrasts


def _stack(paths: Sequence[Sequence[Array]], round: int) -> Array:
    return np.array([path[round] for path in paths], dtype=float)
