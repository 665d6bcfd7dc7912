"""What a model's children will be shown. No out-of-domain document is ever explained for workers."""

from collections.abc import Sequence
from dataclasses import replace

from crowdclean.core.documents import TRAIN
from crowdclean.core.seeds import stream
from crowdclean.core.values import UNCLEANED
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import Card, Job, Sheet
from crowdclean.settings import Arm
from crowdclean.study.prepared import PreparedStudy, Trained
from crowdclean.tasks.picking import PICKS, PickRequest

_CLOSE_CALL = 0.65  # A word that was kept with less belief than this is in doubt.


def make_sheets(model: Trained, arm: Arm, job: Job) -> list[Sheet]:
    judgements = model.judgements
    doubted = model.weighting.doubted | {
        word for word in judgements.kept if judgements.belief[word] < _CLOSE_CALL
    }
    request = PickRequest(
        pool=model.learner.sample_rows(arm.show, arm.pool, job.round).tolist(),
        explain=lambda rows, n_words: _explain(model, arm, rows, n_words),
        n_documents=arm.documents,
        n_words=arm.words,
        settled=judgements.belief.keys() - doubted.difference(judgements.asked_again),
        whole_cards=arm.explainer in ("rules", "greedy"),
    )
    return _pick(request, arm, job, model.learner.settings.seed)


def make_trust_sheets(prepared: PreparedStudy, arm: Arm, job: Job) -> list[Sheet]:
    """Two models' cards for the same documents, which are picked on both explanations together."""
    assert arm.compare
    models = {
        name: prepared.train(arm, Decisions()) if name == UNCLEANED else prepared.train_gold(name)
        for name in arm.compare
    }
    pairs: dict[str, list[Card]] = {}

    def explain_both(rows: Sequence[int], n_words: int) -> list[Card]:
        sides = [
            [replace(card, model=name) for card in _explain(model, arm, rows, n_words)]
            for name, model in models.items()
        ]
        pairs.update(
            {first.document: [first, second] for first, second in zip(*sides, strict=True)}
        )
        return [
            replace(a, reasons=a.reasons + b.reasons if a.reasons and b.reasons else ())
            for a, b in zip(*sides, strict=True)
        ]

    pool = prepared.learner.sample_rows(arm.show, arm.pool).tolist()
    sheets = _pick(
        PickRequest(pool, explain_both, arm.documents, arm.words, whole_cards=True),
        arm,
        job,
        prepared.settings.seed,
    )
    return [
        Sheet(tuple(card for both in sheet.cards for card in pairs[both.document]))
        for sheet in sheets
    ]


def _explain(model: Trained, arm: Arm, rows: Sequence[int], n_words: int) -> list[Card]:
    split = model.original if arm.show == TRAIN else arm.show
    if not arm.supporting_only:
        return model.explain(split, rows, arm, n_words)
    cards = model.explain(split, rows, arm, 4 * n_words)
    return [
        replace(card, reasons=tuple(r for r in card.reasons if r.weight > 0)[:n_words])
        for card in cards
    ]


def _pick(request: PickRequest, arm: Arm, job: Job, seed: int) -> list[Sheet]:
    return PICKS[arm.pick](
        request,
        [stream(seed, arm.name, job.path, child) for child in range(arm.branches[job.round])],
    )
