"""A model's judgements: its parent's, plus what its own workers decided."""

from crowdclean.core.seeds import stream
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import Job
from crowdclean.settings import Arm
from crowdclean.tasks.aggregation import weigh_votes


def judge(arm: Arm, job: Job, seed: int) -> Decisions:
    belief = weigh_votes(job.votes, job.arm_votes, arm.aggregate)
    if arm.control == "random-vetoes":
        shuffled = stream(seed, arm.name, job.path, "control").permutation(list(belief.values()))
        belief = dict(zip(belief, shuffled.tolist(), strict=True))
    return job.inherited.extend(belief)
