"""Whether a study is ready: can its data be read, is it sound, does it suit the question, and what will it take."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.names import name_split
from crowdclean.core.votes import Decisions
from crowdclean.core.words import find_words, split_words
from crowdclean.models.scoring import score
from crowdclean.rounds.summary import rank_features
from crowdclean.study.dataset import identify
from crowdclean.study.loading import Study, load_study
from crowdclean.study.prepared import PreparedStudy, Trained

_EMAIL = re.compile(r"(?<=[\w.+-])@[\w-]+\.[\w-]")
_PHONE = re.compile(
    r"(?<![\w.-])(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,5}\) ?|\d{2,5}[ .-])\d{3,4}[ .-]?\d{3,4}(?![\w-])|\+\d{9,14}\b"
)
_BOILERPLATE = re.compile(
    r"^[A-Z][\w-]{1,30}: .*|(?<!\S)\S*@\S+|https?://\S+|^-- ?$(?:\n.*){1,8}", re.MULTILINE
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
    prepared = PreparedStudy(study).prepare()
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
    kind = "columns" if prepared.settings.data.table else "words"
    yield Finding(f"{len(prepared.learner.features):,} {kind} that workers can vote on.")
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
                if isinstance(each, str) and not any(find_words(each))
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
    model, accuracy = prepared.train(prepared.settings.arm[0], Decisions()), {}
    for split, truth in prepared.truth.items():
        scores = score(
            truth, model.classifier.predict(split, np.arange(len(truth))), prepared.dataset.classes
        )
        accuracy[split] = scores["accuracy"]
        auc = f", AUC {scores['auc']:.3f}" if "auc" in scores else ""
        yield Finding(
            f"Round 0 {name_split(split)}: accuracy {accuracy[split]:.1%}{auc}{_measure_overlap(prepared, split)}."
        )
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
    texts = [
        text if isinstance(text, str) else "\n".join(text.values())
        for text in prepared.dataset.train.contents
    ]
    for what, pattern in (("e-mail addresses", _EMAIL), ("phone numbers", _PHONE)):
        if n_documents := sum(bool(pattern.search(text)) for text in texts):
            yield Finding(
                f"Workers could see {what}: they are in {n_documents:,} training documents.", True
            )


def _measure_overlap(prepared: PreparedStudy, split: str) -> str:
    if prepared.settings.data.table:
        return ""
    known = set(prepared.learner.features)
    documents = prepared.learner.splits[split].contents
    words = [
        word
        for row in prepared.learner.sample_rows(split, 300)
        for word in split_words(str(documents[row]))
    ]
    return f"; the training vocabulary covers {sum(word in known for word in words) / max(1, len(words)):.0%} of its words"


def _find_shortcuts(prepared: PreparedStudy, model: Trained) -> Iterator[Finding]:
    """Of the features that the model leans on, those that look accidental. Only training documents are read."""
    strongest = list(rank_features(model, 200))[:60]
    train = prepared.dataset.train.contents
    yield Finding(f"The model leans most on: {', '.join(strongest[:12])}.")
    if prepared.settings.data.table:
        columns = {
            name: [row[name] for row in train if isinstance(row, dict)] for name in strongest
        }
        suspects = [
            name
            for name, cells in columns.items()
            if len(set(cells)) > 0.9 * len(cells) and "." not in "".join(cells[:20])
        ]
        why = "columns with another value in nearly every row, like an id"
    else:
        texts = [str(train[row]) for row in prepared.learner.sample_rows(TRAIN, 2000)]
        uses = Counter(word for text in texts for word in split_words(text))
        aside = Counter(
            word
            for text in texts
            for match in _BOILERPLATE.findall(text)
            for word in split_words(match)
        )
        suspects = [
            word
            for word in strongest
            if aside[word] > uses[word] / 2 or any(map(str.isdigit, word))
        ]
        why = "numbers, and words that stand mostly in headers, addresses or signatures"
    if suspects:
        yield Finding(f"These look like shortcuts ({why}): {', '.join(suspects[:20])}.")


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
    for arm in (arm for arm in settings.arm if arm.task == "clean" and arm.branches[0] == 1):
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
