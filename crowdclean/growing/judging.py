"""A model's judgements: its parent's, plus what its own workers decided."""

from crowdclean.records import Job, Judgements
from crowdclean.seeds import stream
from crowdclean.settings import Arm
from crowdclean.votes import weigh_votes


def judge(arm: Arm, job: Job, seed: int) -> Judgements:
    belief = weigh_votes(job.votes, job.arm_votes, arm.aggregate)
    if arm.control == "random-vetoes":
        shuffled = stream(seed, arm.name, job.path, "control").permutation(list(belief.values()))
        belief = dict(zip(belief, shuffled.tolist(), strict=True))
    return job.inherited.extend(belief)
