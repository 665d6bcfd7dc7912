"""How a simulated worker decides whether to trust a model. It is a rule, and no model of people.

Each worker has a bar, drawn evenly from 0 to 1, and trusts a model whose score is over it. Without
explanations, the score is the share of right answers among those shown. With them, it is the share
of their weight that lies on features that the worker would keep. Each answer is then flipped with
the worker's chance of `error`, and a spammer tosses a coin.
"""

from crowdclean.core.seeds import make_rng
from crowdclean.tasks.kind import Form, TaskSeed
from crowdclean.tasks.rate.content import HOW, NO, TRUST, WHY, YES, RateContent
from crowdclean.tasks.simulated_worker import SimulatedWorker, measure_share


def simulate_form(content: RateContent, worker: SimulatedWorker, task_seed: TaskSeed) -> Form:
    """Return the form of one look. The reason gives the figures that the rule went by."""
    if worker.is_spammer:
        return _fill_in(worker.rng.random() < 0.5, "a coin was tossed")

    if content.is_explained:
        score = measure_share(content.explanations, worker.find_kept(content.explanations))
        reason = f"{score:.0%} of the weight is on clues that should matter"
    else:
        score = 1 - content.n_mistakes / len(content.explanations)
        reason = f"{score:.0%} of the answers are right"

    bar = make_rng(*task_seed, "bar").random()  # It is the same at both looks.
    trusts = score > bar
    reason += f", and the bar is {bar:.0%}"
    if worker.rng.random() < worker.error:
        return _fill_in(not trusts, f"{reason}, but the answer was flipped")
    return _fill_in(trusts, reason)


def _fill_in(trusts: bool, reason: str) -> Form:
    return {TRUST: [YES if trusts else NO], WHY: [f"Simulated: {reason}."], HOW: [""]}
