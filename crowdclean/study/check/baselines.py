"""What a study's data gives without a crowd, and so what its workers would have to beat."""

from collections.abc import Mapping

from crowdclean.core.names import name_split
from crowdclean.core.threads import one_thread
from crowdclean.core.values import ORIGINAL, THRESHOLD_RESET, Array
from crowdclean.models.scoring import list_metrics, score
from crowdclean.study.check.findings import Finding, describe_scores
from crowdclean.study.prepared import PreparedStudy


def describe_reset(prepared: PreparedStudy, uncleaned: Mapping[str, Array]) -> Finding:
    """Return how the threshold reset scores on the main split.

    Args:
        prepared: The study.
        uncleaned: The uncleaned model's probabilities on each held-out split.
    """
    split = prepared.settings.main_split
    return _describe(THRESHOLD_RESET, split, _score_reset(prepared, split, uncleaned[split]))


def describe_encoder_baseline(prepared: PreparedStudy) -> list[Finding]:
    """Return how the encoder's own vectors score on the main split, if the study has one."""
    settings = prepared.settings
    if not settings.encoder:
        return []
    with one_thread():  # As in a study's own training, so that the figures are the same.
        probabilities = prepared.embedding_baseline.predict(settings.encoder)
    split = settings.main_split
    scores = score(prepared.truth[split], probabilities[split], prepared.dataset.classes)
    return [_describe(settings.encoder_baseline, split, scores)]


def describe_original(prepared: PreparedStudy) -> list[Finding]:
    """Return how the researcher's fitted model scores on the splits that it cannot have seen."""
    splits = prepared.settings.original_splits
    if not splits:
        return []
    with one_thread():
        _, scores = prepared.evaluate(prepared.load_original())
    return [_describe(ORIGINAL, split, scores[split]) for split in splits]


def _describe(name: str, split: str, scores: Mapping[str, float]) -> Finding:
    return Finding(f"Without a crowd, “{name}” {name_split(split)}: {describe_scores(scores)}.")


def _score_reset(prepared: PreparedStudy, split: str, uncleaned: Array) -> dict[str, float]:
    classes = prepared.dataset.classes
    truth = prepared.truth[split]
    reset = prepared.reset_threshold(uncleaned)

    scores = {}
    for metric in list_metrics(truth, classes):
        scores[metric] = float(reset.score_documents(metric, truth, classes).mean())
    return scores
