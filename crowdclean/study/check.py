"""Whether a study is ready: can its data be read, is it sound, does it suit the question, and what will it take."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.names import name_split
from crowdclean.explainers.study_documents import rank_features
from crowdclean.modalities import get_modality
from crowdclean.modalities.learner import TrainedModel
from crowdclean.study.dataset import identify
from crowdclean.study.loading import Study, load_study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind

_EMAIL = re.compile(r"(?<=[\w.+-])@[\w-]+\.[\w-]")
_PHONE = re.compile(
    r"(?<![\w.-])(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,5}\) ?|\d{2,5}[ .-])\d{3,4}[ .-]?\d{3,4}(?![\w-])|\+\d{9,14}\b"
)
_HOURLY_PAY = 9.0  # Prolific's recommended rate in pounds, for a study that names no reward.


class Finding(NamedTuple):
    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class CheckResult:
    steps: dict[str, list[Finding]]

    @property
    def warnings(self) -> list[str]:
        return [
            finding.text
            for findings in self.steps.values()
            for finding in findings
            if finding.is_warning
        ]


def check(study: Any) -> CheckResult:
    """Findings by step. What would stop the study is raised as an error instead."""
    study = load_study(study)
    prepared = PreparedStudy(study).warm_up()
    return CheckResult(
        {
            "Can the data be read?": list(_describe_data(prepared)),
            "Is it sound?": list(_find_flaws(study))
            or [Finding("No empty, duplicate, conflicting or leaked documents; no rare class.")],
            "Does it suit the question?": list(_assess_fit(prepared)),
            "What will it take?": list(_estimate_effort(study)),
        }
    )


def _describe_data(prepared: PreparedStudy) -> Iterator[Finding]:
    for name, split in prepared.learner.splits.items():
        counts = ", ".join(f"{label}: {n:,}" for label, n in sorted(Counter(split.labels).items()))
        yield Finding(f"{name}: {len(split):,} documents ({counts}).")
    yield Finding(
        f"{len(prepared.learner.features):,} {prepared.modality.feature_noun}s that workers can vote on."
    )
    for path in (
        path
        for path in prepared.dataset.lists
        if path != prepared.settings.recruitment.participants
    ):
        yield Finding(f"{path} names {len(prepared.find_listed(path)):,} of them.")


def _find_flaws(study: Study) -> Iterator[Finding]:
    for name, split in {TRAIN: study.dataset.train, **study.dataset.held_out}.items():
        copies: dict[bytes, list[int]] = defaultdict(list)
        for row, content in enumerate(split.contents):
            copies[identify(content)].append(row)
        flawed = {
            "empty documents": [
                row
                for row, each in enumerate(split.contents)
                if get_modality(study.settings).is_empty(each)
            ],
            "duplicate documents": [row for rows in copies.values() for row in rows[1:]],
            "documents whose copies have conflicting labels": [
                rows[0] for rows in copies.values() if len({split.labels[r] for r in rows}) > 1
            ],
        }
        for flaw, rows in ((flaw, rows) for flaw, rows in flawed.items() if rows):
            yield Finding(
                f"{name}: {flaw}: {len(rows):,}, such as {', '.join(split.ids[row] for row in rows[:3])}.",
                True,
            )
        counts = Counter(
            dict.fromkeys(study.dataset.classes, 0) | Counter(split.labels)
        ).most_common()
        if counts[-1][1] * 4 < counts[0][1]:
            sizes = " against ".join(f"{n:,} of {label!r}" for label, n in (counts[-1], counts[0]))
            yield Finding(
                f"{name}: the classes are unbalanced, {sizes}. Read balanced accuracy beside accuracy.",
                True,
            )
        if n_leaked := study.dataset.n_leaked.get(name):
            yield Finding(
                f"{name}: leaked documents, which recur in train and are left out of the scores: {n_leaked:,}.",
                True,
            )


def _assess_fit(prepared: PreparedStudy) -> Iterator[Finding]:
    model, accuracy = prepared.train_uncleaned(), {}
    for split, scores in prepared.evaluate(model).scores.items():
        accuracy[split] = scores["accuracy"]
        text = f"Round 0 {name_split(split)}: accuracy {accuracy[split]:.1%}"
        if "auc" in scores:
            text += f", AUC {scores['auc']:.3f}"
        if overlap := prepared.modality.describe_overlap(prepared.learner, split):
            text += f"; {overlap}"
        yield Finding(f"{text}.")
    gap = 100 * (accuracy[TEST] - accuracy[prepared.settings.main_split])
    if prepared.settings.main_split == TEST:
        yield Finding(
            "There is no out-of-domain set, so a gain from cleaning cannot show. Add ood under [data].",
            True,
        )
    else:
        yield Finding(
            f"The gap between the domains is {gap:.1f} points{': little for a crowd to win back' * (gap < 5)}.",
            gap < 5,
        )
    yield from _find_shortcuts(prepared, model)
    texts = list(map(prepared.modality.read_visible_text, prepared.dataset.train.contents))
    for what, pattern in (("e-mail addresses", _EMAIL), ("phone numbers", _PHONE)):
        if n_documents := sum(bool(pattern.search(text)) for text in texts):
            yield Finding(
                f"Workers could see {what}: they are in {n_documents:,} training documents.", True
            )


def _find_shortcuts(prepared: PreparedStudy, model: TrainedModel) -> Iterator[Finding]:
    """Name the strongest features, and those that look accidental in the training documents."""
    strongest = list(rank_features(model, 200))[:60]
    yield Finding(f"The model leans most on: {', '.join(strongest[:12])}.")
    shortcuts = prepared.modality.find_shortcuts(prepared.learner, strongest)
    if shortcuts.features:
        named = ", ".join(shortcuts.features[:20])
        yield Finding(f"These look like shortcuts ({shortcuts.description}): {named}.")


def _estimate_effort(study: Study) -> Iterator[Finding]:
    settings, recruitment = study.settings, study.settings.recruitment
    n_people = settings.n_people
    reward = recruitment.reward or _HOURLY_PAY * recruitment.minutes / 60
    if (hourly := 60 * reward / recruitment.minutes) < 6:
        yield Finding(
            f"The reward is {hourly:.2f} an hour, which is under Prolific's minimum of £6 or $8.",
            True,
        )
    if recruitment.budget and recruitment.budget < n_people * reward:
        yield Finding(
            f"The budget of {recruitment.budget:,.2f} does not cover the rewards, so recruiting would stop early.",
            True,
        )
    for arm in (
        arm for arm in settings.arm if get_task_kind(settings).retrains and arm.branches[0] == 1
    ):
        yield Finding(
            f"The arm {arm.name!r} has one first-round path, which cannot support a claim. Raise branches[0].",
            True,
        )
    rate = (
        ""
        if recruitment.reward
        else f" ({_HOURLY_PAY:.2f} an hour; set reward under [recruitment])"
    )
    yield Finding(
        f"{settings.n_slots:,} tasks: {n_people:,} workers, "
        f"{n_people * recruitment.minutes:,.0f} minutes at {recruitment.minutes:g} each, "
        f"and a cost of {n_people * reward:,.2f} at {reward:.2f} each{rate}, before the platform's fees."
    )
