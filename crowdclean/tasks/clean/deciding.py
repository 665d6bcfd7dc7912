"""From the votes of a model's workers to the decisions that it is trained on."""

from collections.abc import Sequence

from crowdclean.core.seeds import make_rng
from crowdclean.core.votes import Decisions, Vote
from crowdclean.settings import Arm
from crowdclean.tasks.aggregation import weigh_votes


def decide(
    arm: Arm,
    inherited: Decisions,
    votes: Sequence[Vote],
    arm_votes: Sequence[Vote],
    model_seed: tuple[str | int, ...],
) -> Decisions:
    """Return the parent's decisions, extended by what the model's own workers decided."""
    evidence = weigh_votes(votes, arm_votes, arm.aggregate, can_endorse=arm.can_endorse)
    if arm.control == "random-vetoes":
        shuffled = make_rng(*model_seed, "control").permutation(list(evidence.values()))
        evidence = dict(zip(evidence, shuffled.tolist(), strict=True))
    return inherited.extend(evidence, can_endorse=arm.can_endorse)
