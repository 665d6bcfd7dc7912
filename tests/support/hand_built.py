"""Stored studies with chosen votes and predictions, whose results can be worked out on paper.

Labels and predictions are strings with one letter for each document: "a" for astro, "s" for sport.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from crowdclean import load_study, runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.votes import Decisions
from crowdclean.explainers.explanation import Explanation
from crowdclean.models.scoring import score
from crowdclean.rounds.job import JobResult, RoundJob
from crowdclean.runner import jobs
from crowdclean.runner.start import start_simulation, start_study
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.trust.content import TrustContent
from tests.support.studies import describe_study

CLASSES = ["astro", "sport"]
PROBABILITIES = {"a": [0.8, 0.2], "s": [0.3, 0.7]}
TEST_LABELS = "aass"
OOD_LABELS = "aaaaaassss"
SHOWN_IN_FIRST_ROUND = ["alpha", "moon", "omega", "puck"]
SHOWN_LATER = ["moon", "north", "the"]


def encode(letters):
    """Return the positions in `CLASSES` for a string of labels or predictions."""
    return np.array(["as".index(letter) for letter in letters])


def make_documents(labels):
    """Return documents in which the topic words are right and the shortcuts mislead."""
    texts = {"a": "moon omega", "s": "puck alpha north"}
    rows = []
    for number, letter in enumerate(labels):
        rows.append({"text": f"{texts[letter]} n{number}", "label": CLASSES["as".index(letter)]})
    return pd.DataFrame(rows)


class HandBuilt:
    """A stored study in which a test says what each worker does and what each model predicts."""

    def __init__(self, store, arms=None, *, labels=OOD_LABELS, simulated=False, **sections):
        self.labels = {"test": TEST_LABELS, "ood": labels}
        self.clock = store.clock
        self.shown_first = SHOWN_IN_FIRST_ROUND  # A test may change this before it trains a root.
        self._claims = {}
        data = {split: make_documents(letters) for split, letters in self.labels.items()}
        data |= sections.pop("data", {})
        study = load_study(describe_study(arms, data=data, **sections))
        start = start_simulation if simulated else start_study
        self.study = start(store, study)

    def take_snapshot(self):
        return Snapshot(self.study)

    def train(self, name, ood, test=TEST_LABELS):
        """Store these predictions for a model whose work is all in. A majority decides."""
        for claim in jobs.claim_jobs(self.study, 100):
            self._claims[claim.model.name] = claim
        claim = self._claims.pop(name)

        predictions = {"test": test, "ood": ood}
        probabilities = {}
        scores = {}
        for split in self.study.settings.splits:
            probabilities[split] = np.array([PROBABILITIES[key] for key in predictions[split]])
            scores[split] = score(encode(self.labels[split]), probabilities[split], CLASSES)
        contents = self._make_contents(claim.job)
        result = JobResult(self._decide(claim.job), scores, probabilities, contents=contents)
        jobs.save_result(self.study, claim, result)

    def admit(self, participant=None):
        """Return a new worker who has agreed and read the instructions."""
        worker = runner.join(self.study, participant)
        runner.answer_consent(self.study, worker.id, agreed=True)
        runner.read_instructions(self.study, worker.id)
        return worker

    def lease(self, name, worker=None, number=1):
        """Return a ten-minute task on the named model, for this worker or a new one."""
        worker = worker or self.admit()
        with self.study.write() as transaction:
            models = {model.name: model for model in transaction.models.find()}
            task = transaction.tasks.add(
                worker,
                model_id=models[name].id,
                number=number,
                leased_at=transaction.now,
                expires_at=transaction.now + 600,
            )
            assert transaction.slots.take(task.model_id, task.id)
        return task

    def veto(self, name, vetoes, *, seconds=60, attentive=True, **who):
        """Have a worker veto these words for the named model, and keep the others."""
        task = self.lease(name, **who)
        self.clock.now += seconds
        checks = [] if attentive else ["wrong"]
        runner.submit(self.study, task.worker_id, task.number, {"veto": vetoes}, checks)

    def mark(self, name, *, veto=(), endorse=(), **who):
        """Have a worker with three answers mark these words, and leave the others unmarked."""
        task = self.lease(name, **who)
        self.clock.now += 60
        form = {"veto": list(veto), "endorse": list(endorse)}
        runner.submit(self.study, task.worker_id, task.number, form)

    def choose(self, name, chosen):
        """Have a new worker choose a model in a trust task, on whichever side it is shown."""
        task = self.lease(name)
        content = runner.read_content(self.study, task.model_id)
        seed = runner.get_task_seed(self.study, task)
        kind = get_task_kind(self.study.settings)
        (on_the_left,) = kind.read_form(content, {"trust": ["0"]}, seed)
        side = "0" if on_the_left.value == chosen else "1"
        runner.submit(self.study, task.worker_id, task.number, {"trust": [side]})

    def _decide(self, job):
        if not isinstance(job, RoundJob):
            return Decisions()
        if self.study.settings.get_arm(job.arm).can_endorse:
            return _add_up_marks(job)
        return _decide_by_majority(job)

    def _make_contents(self, job):
        if not isinstance(job, RoundJob):
            return ()
        arm = self.study.settings.get_arm(job.arm)
        if job.round == len(arm.branches):
            return ()
        shown = SHOWN_LATER if job.round else self.shown_first
        explanation = Explanation("astro", weights=dict.fromkeys(shown, 1.0), document_id="1")
        if arm.compare:
            return (TrustContent((explanation, explanation), arm.compare),) * arm.n_children[
                job.round
            ]
        return (CleanContent((explanation,), arm.can_endorse),) * arm.branches[job.round]


def _add_up_marks(job):
    worth = {"veto": -1, "keep": 0, "endorse": 1}
    evidence = {}
    for submission in job.submissions:
        for answer in submission.answers:
            evidence[answer.item] = evidence.get(answer.item, 0) + worth[answer.value]
    return job.inherited.extend(evidence, can_endorse=True)


def _decide_by_majority(job):
    keeps = {}
    for submission in job.submissions:
        for answer in submission.answers:
            keeps.setdefault(answer.item, []).append(answer.value == "keep")
    evidence = {feature: sum(marks) / len(marks) - 0.5 for feature, marks in keeps.items()}
    return job.inherited.extend(evidence)


def build_example(store):
    """Return a study of two arms, in which the last model of "crowd" still waits for a worker.

    The comments give the workers' pseudonyms, and each model's accuracy out of domain.
    """
    Path("shortcuts.txt").write_text("alpha\nomega")
    arms = [
        {"name": "crowd", "branches": [2, 2]},
        {"name": "alone", "branches": [1], "workers": 2},
    ]
    gold = [
        {"name": "published", "accuracy": 0.55},
        {"name": "topic", "keep": "relevant.txt"},
        {"name": "shortcuts", "remove": "shortcuts.txt"},
    ]
    built = HandBuilt(store, arms, gold=gold)
    # The true labels are "aaaaaassss".
    built.train("gold/topic", "aaaaaasssa", test="aasa")  # 0.9; "shortcuts" is not trained.
    built.train("crowd/0", "ssssaassaa")  # 0.4
    built.train("alone/0", "ssssaassaa")  # 0.4

    built.veto("crowd/1", ["alpha", "omega"], seconds=60)  # w0001
    built.veto("crowd/2", ["alpha", "puck"], seconds=120)  # w0002
    built.train("crowd/1", "aaaaaassaa", test="asss")  # 0.8
    built.train("crowd/2", "sssaaasssa")  # 0.6

    built.veto("crowd/1.1", ["north", "the"], seconds=30)  # w0003
    built.veto("crowd/1.2", ["moon", "north"], seconds=90)  # w0004
    built.veto("crowd/2.1", ["north"], seconds=60)  # w0005
    built.train("crowd/1.1", "aaaaaassss")  # 1.0
    built.train("crowd/1.2", "aaaaasssaa")  # 0.7
    built.train("crowd/2.1", "asaaaasssa")  # 0.8

    built.veto("alone/1", ["alpha"], seconds=15)  # w0006
    built.veto("alone/1", ["alpha", "omega"], seconds=30)  # w0007
    built.train("alone/1", "sssaaassaa")  # 0.5

    built.veto("crowd/2.2", ["moon"], seconds=6.28, attentive=False)  # w0008
    built.lease("crowd/2.2")  # w0009
    return built


def build_marked_example(store):
    """Return a finished study with an arm of three answers and an arm of two.

    The comments give the workers' pseudonyms, and each model's accuracy out of domain.
    """
    Path("shortcuts.txt").write_text("alpha\nomega")
    arms = [
        {"name": "three", "branches": [2, 1], "marks": "both"},
        {"name": "two", "branches": [1]},
    ]
    gold = [
        {"name": "topic", "keep": "relevant.txt"},
        {"name": "shortcuts", "remove": "shortcuts.txt"},
    ]
    built = HandBuilt(store, arms, gold=gold)
    built.train("three/0", "ssssaassaa")  # 0.4
    built.train("two/0", "ssssaassaa")  # 0.4

    built.mark("three/1", veto=["alpha", "moon"], endorse=["puck"])  # w0001
    built.mark("three/2", veto=["alpha"], endorse=["moon", "omega"])  # w0002
    built.train("three/1", "sssaaasssa")  # 0.6
    built.train("three/2", "aaaaaassaa")  # 0.8

    built.mark("three/1.1", veto=["north"], endorse=["moon"])  # w0003 undoes a veto.
    built.mark("three/2.1")  # w0004
    built.train("three/1.1", "aaaaaassss")  # 1.0
    built.train("three/2.1", "aaaaaassaa")  # 0.8

    built.veto("two/1", ["alpha", "omega"])  # w0005
    built.train("two/1", "aaaaaassaa")  # 0.8
    return built


def list_rows(table, *columns):
    """Return a table's rows as tuples, with None for a missing value and floats to 9 decimals."""
    if columns:
        table = table[list(columns)]
    table = table.round(9).astype(object)
    return list(table.where(table.notna(), None).itertuples(index=False, name=None))
