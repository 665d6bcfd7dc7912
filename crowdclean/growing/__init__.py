"""Growing a model is a pure function: settings, data and votes in; scores and the next tasks out."""

import numpy as np

from crowdclean.growing.judging import judge
from crowdclean.growing.portrait import draw_portrait
from crowdclean.growing.sheets import make_sheets, make_trust_sheets
from crowdclean.growing.workbench import Workbench
from crowdclean.records import Growth, Job, Judgements
from crowdclean.scoring import score
from crowdclean.threads import one_thread

__all__ = ["Workbench", "grow"]


@one_thread()
def grow(bench: Workbench, job: Job) -> Growth:
    """Decide on the job's votes, train, score, and prepare what the model's children will be shown."""
    arm = bench.settings.get_arm(job.arm) if job.arm else None
    if arm and arm.task == "trust" and job.round:
        return Growth(Judgements())
    judgements = judge(arm, job, bench.settings.seed) if arm else Judgements()
    model = bench.train(arm, judgements) if arm else bench.train_gold(job.path)
    probabilities = {name: model.classifier.predict(name, np.arange(len(truth))) for name, truth in bench.truth.items()}
    scores = {name: score(bench.truth[name], each, bench.dataset.classes) for name, each in probabilities.items()}
    sheets = []
    if arm and job.make_sheets and job.round < len(arm.branches):
        sheets = make_trust_sheets(bench, arm, job) if arm.task == "trust" else make_sheets(model, arm, job)
    return Growth(judgements, scores, probabilities, draw_portrait(bench, model, job, probabilities), tuple(sheets))
