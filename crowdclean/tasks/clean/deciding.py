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
    belief = weigh_votes(votes, arm_votes, arm.aggregate)
    if arm.control == "random-vetoes":
        shuffled = make_rng(*model_seed, "control").permutation(list(belief.values()))
        belief = dict(zip(belief, shuffled.tolist(), strict=True))
    return inherited.extend(belief)
