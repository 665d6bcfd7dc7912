"""What readers see splits, metrics and p-values called."""

import math
from collections.abc import Iterable

from crowdclean.records import TEST
from crowdclean.scoring import SHARE

_METRICS = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "macro_f1": "Macro F1", "auc": "AUC"}


def name_split(split: str) -> str:
    return {TEST: "in domain", "ood": "out of domain"}.get(split, f"out of domain ({split})")


def name_metric(metric: str) -> str:
    return _METRICS.get(metric) or f"Share predicted “{metric.removeprefix(SHARE)}”"


def write_p(p: float) -> str:
    return "no test" if math.isnan(p) else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def join(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
