"""A description of a study's simulated workers, for its caveats."""

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.settings import Settings
from crowdclean.tasks.simulated_worker import SimulatedWorker


def describe_simulated_crowd(snapshot: Snapshot) -> str:
    """Return a few sentences on how the workers behaved, with every trait that is set."""
    crowd = snapshot.settings.simulate
    noun = snapshot.modality.feature_noun
    sentences = [_describe_knowledge(snapshot, noun)]
    if crowd.error and crowd.skill_spread:
        spread = _write_range(crowd.error, crowd.error * crowd.skill_spread)
        sentences.append(f"A worker's own share of flipped votes is {spread}.")
    if crowd.unsure and snapshot.task_kind.retrains:  # A choice of model cannot be left open.
        sentences += _describe_doubt(snapshot.settings, noun)
    if crowd.misjudged:
        share = _write_share(crowd.misjudged)
        sentences.append(f"Nearly all of them get the same {share} of the {noun}s wrong.")
    if crowd.spammers:
        sentences.append(_describe_spammers(snapshot))
    if crowd.dropouts:
        sentences.append(f"About {_write_share(crowd.dropouts)} take a task and leave.")
    return " ".join(sentences)


def _describe_spammers(snapshot: Snapshot) -> str:
    """Chance and the study's checks decide how many spammers count, so they are counted here."""
    settings = snapshot.settings
    sentence = f"About {_write_share(settings.simulate.spammers)} are spammers, who vote at random"
    if not snapshot.used_tasks:
        return f"{sentence}."
    n_spammed = 0
    for task in snapshot.used_tasks:
        number = snapshot.workers[task.worker_id].number
        if SimulatedWorker(settings, (), number).is_spammer:
            n_spammed += 1
    return f"{sentence}; they did {n_spammed} of the {len(snapshot.used_tasks)} tasks in use."


def _describe_knowledge(snapshot: Snapshot, noun: str) -> str:
    settings = snapshot.settings
    verb = _choose_verb(settings)
    flips = f"with {_write_share(settings.simulate.error)} of votes flipped"
    if settings.simulate.relevant:
        return f"The workers are simulated: they {verb} the {noun}s of a list, {flips}."
    if settings.simulate.masks in snapshot.lists:
        return f"The workers are simulated: they {verb} the {noun}s inside the masks, {flips}."
    lacking = "masks" if settings.data.images else "list"
    return (
        f"The workers are simulated, and with no {lacking} they {verb} the model's own favourite "
        f"{noun}s, {flips}. This rehearses the design and says nothing of what people would gain; "
        f"give {'masks' if settings.data.images else 'a list'} under [simulate]."
    )


def _choose_verb(settings: Settings) -> str:
    n_endorsing = sum(arm.can_endorse for arm in settings.arm)
    if n_endorsing == 0:
        return "keep"
    if n_endorsing == len(settings.arm):
        return "endorse"
    return "keep or endorse"


def _describe_doubt(settings: Settings, noun: str) -> list[str]:
    crowd = settings.simulate
    share = _write_share(crowd.unsure)
    sentences = [f"They are unsure of {share} of the {noun}s shown, and leave those unmarked."]
    reach = min(crowd.unsure, 1 - crowd.unsure) * crowd.unsure_spread
    if reach:
        sentences.append(f"For one worker that share is {_write_range(crowd.unsure, reach)}.")
    if not all(arm.can_endorse for arm in settings.arm):
        sentences.append(f"Where they cannot endorse, an unmarked {noun} counts as kept.")
    return sentences


def _write_range(middle: float, reach: float) -> str:
    highest = min(1.0, middle + reach)
    return f"between {_write_share(middle - reach)} and {_write_share(highest)}"


def _write_share(share: float) -> str:
    """Write a percentage with no more decimals than it needs, such as 5% or 2.5%."""
    return f"{round(100 * share, 2):zg}%"
