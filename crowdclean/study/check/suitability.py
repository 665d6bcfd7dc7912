"""Whether a study's data suits the question: is there anything to clean, and may workers see it."""

import re
from collections.abc import Iterator, Mapping

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.names import join_with_and, name_split
from crowdclean.core.notes import write_count
from crowdclean.core.values import Scores
from crowdclean.explainers.study_documents import rank_features
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import list_arm_names
from crowdclean.study.check.baselines import (
    describe_encoder_baseline,
    describe_original,
    describe_reset,
)
from crowdclean.study.check.findings import Finding, describe_scores, make_warning
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind

_MIN_GAP_POINTS = 5

_N_STRONGEST_NAMED = 12
_N_STRONGEST_SEARCHED = 60  # Shortcuts are sought among this many of the strongest features.
_N_SHORTCUTS_NAMED = 20

_EMAIL = re.compile(r"(?<=[\w.+-])@[\w-]+\.[\w-]")
_PHONE = re.compile(
    r"""
    (?<![\w.-])
    (?:\+\d{1,3}[ .-]?)?                 # Perhaps a country code,
    (?:\(\d{2,5}\)[ ]?|\d{2,5}[ .-])     # an area code in brackets or before a separator,
    \d{3,4}[ .-]?\d{3,4}(?![\w-])        # and the local number.
    |\+\d{9,14}\b                        # Or an international number without separators.
    """,
    re.VERBOSE,
)
_PERSONAL_DATA = {"e-mail addresses": _EMAIL, "phone numbers": _PHONE}


def assess_suitability(prepared: PreparedStudy) -> list[Finding]:
    """Return the scores without a crowd, what each model leans on, and any personal data found."""
    parts = prepared.split_by_model()
    baselines = [*describe_encoder_baseline(prepared), *describe_original(prepared)]
    if len(parts) == 1:
        return [*_assess_model(parts[0], baselines), *_find_personal_data(prepared)]

    findings = []
    for part in parts:
        arms = join_with_and(f"“{name}”" for name in list_arm_names(part.settings))
        for finding in _assess_model(part, []):
            findings.append(finding._replace(text=f"{arms}: {finding.text}"))
    return [*findings, *baselines, *_find_personal_data(prepared)]


def _assess_model(prepared: PreparedStudy, other_baselines: list[Finding]) -> list[Finding]:
    model = prepared.train_uncleaned()
    probabilities, scores = prepared.evaluate(model)
    findings = [_describe_scores(prepared, split, scores[split]) for split in scores]
    if get_task_kind(prepared.settings).needs_ood:
        findings.append(_assess_gap(scores, prepared.settings))
        findings += [describe_reset(prepared, probabilities), *other_baselines]
    return [*findings, *_describe_features(prepared, model)]


def _describe_scores(prepared: PreparedStudy, split: str, scores: Mapping[str, float]) -> Finding:
    text = f"Round 0 {name_split(split)}: {describe_scores(scores)}"
    overlap = prepared.modality.describe_overlap(prepared.learner, split)
    if overlap:
        text += f"; {overlap}"
    return Finding(f"{text}.")


def _assess_gap(scores: Scores, settings: Settings) -> Finding:
    """Say how much accuracy is lost out of domain, which is what cleaning could win back."""
    main_split = settings.main_split
    if main_split == TEST and settings.data.unlabelled:
        return Finding(
            "There is no labelled out-of-domain set. The report will show which answers changed, "
            "and crowdclean label can then measure the gain."
        )
    if main_split == TEST:
        return make_warning(
            "There is no out-of-domain set, so a gain from cleaning cannot show. "
            "Add ood, or unlabelled, under [data]."
        )
    gap_points = 100 * (scores[TEST]["accuracy"] - scores[main_split]["accuracy"])
    text = f"The gap between the domains is {gap_points:.1f} points"
    if gap_points < _MIN_GAP_POINTS:
        return make_warning(f"{text}: little for a crowd to win back.")
    return Finding(f"{text}.")


def _describe_features(prepared: PreparedStudy, model: TrainedModel) -> Iterator[Finding]:
    """Name the strongest features, and those that look accidental in the training documents."""
    ranked = list(rank_features(model, n_documents=200))
    yield Finding(f"The model leans most on: {', '.join(ranked[:_N_STRONGEST_NAMED])}.")

    shortcuts = prepared.modality.find_shortcuts(prepared.learner, ranked[:_N_STRONGEST_SEARCHED])
    if shortcuts.features:
        names = ", ".join(shortcuts.features[:_N_SHORTCUTS_NAMED])
        yield Finding(f"These look like shortcuts ({shortcuts.description}): {names}.")


def _find_personal_data(prepared: PreparedStudy) -> Iterator[Finding]:
    yield from _search_split(prepared, TRAIN, "training document")
    task_kind = get_task_kind(prepared.settings)
    if any(TEST in task_kind.list_shown_splits(arm) for arm in prepared.settings.arm):
        yield from _search_split(prepared, TEST, "test document")


def _search_split(prepared: PreparedStudy, split: str, noun: str) -> Iterator[Finding]:
    texts = list(map(prepared.modality.read_visible_text, prepared.learner.splits[split].contents))
    for kind, pattern in _PERSONAL_DATA.items():
        n_documents = sum(1 for text in texts if pattern.search(text))
        if n_documents:
            where = write_count(n_documents, noun)
            yield make_warning(f"Workers could see {kind}: they are in {where}.")
