"""Growing a model is a pure function: settings, data and votes in; scores and the next tasks out."""

import numpy as np

from crowdclean.core.threads import one_thread
from crowdclean.core.votes import Decisions
from crowdclean.models.scoring import score
from crowdclean.rounds.job import Job, JobResult
from crowdclean.rounds.judging import judge
from crowdclean.rounds.sheets import make_sheets, make_trust_sheets
from crowdclean.rounds.summary import summarise_model
from crowdclean.study.prepared import PreparedStudy


@one_thread()
def run_job(prepared: PreparedStudy, job: Job) -> JobResult:
    """Decide on the job's votes, train, score, and prepare what the model's children will be shown."""
    arm = prepared.settings.get_arm(job.arm) if job.arm else None
    if arm and arm.task == "trust" and job.round:
        return JobResult(Decisions())
    judgements = judge(arm, job, prepared.settings.seed) if arm else Decisions()
    model = prepared.train(arm, judgements) if arm else prepared.train_gold(job.path)
    probabilities = {
        name: model.classifier.predict(name, np.arange(len(truth)))
        for name, truth in prepared.truth.items()
    }
    scores = {
        name: score(prepared.truth[name], each, prepared.dataset.classes)
        for name, each in probabilities.items()
    }
    sheets = []
    if arm and job.make_sheets and job.round < len(arm.branches):
        sheets = (
            make_trust_sheets(prepared, arm, job)
            if arm.task == "trust"
            else make_sheets(model, arm, job)
        )
    return JobResult(
        judgements,
        scores,
        probabilities,
        summarise_model(prepared, model, job, probabilities),
        tuple(sheets),
    )
