"""A description of a study's simulated workers, for its caveats."""

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import join_with_and
from crowdclean.settings import Arm, Settings, Simulate
from crowdclean.tasks.simulated_worker import SimulatedWorker


def describe_simulated_crowd(snapshot: Snapshot) -> str:
    """Return a few sentences on how the workers behaved, with every trait that is set.

    If the arms have different crowds, each crowd is described in turn.
    """
    arms_by_crowd: dict[Simulate, list[Arm]] = {}
    for arm in snapshot.settings.arm:
        crowd = snapshot.settings.for_arm(arm.name).simulate
        arms_by_crowd.setdefault(crowd, []).append(arm)

    descriptions = []
    for arms in arms_by_crowd.values():
        who = "The workers"
        if len(arms_by_crowd) > 1:
            who += " of " + join_with_and(f"“{arm.name}”" for arm in arms)
        descriptions.append(_describe_crowd(snapshot, arms, who))
    return " ".join(descriptions)


def _describe_crowd(snapshot: Snapshot, arms: list[Arm], who: str) -> str:
    """Describe the crowd that these arms share."""
    settings = snapshot.settings.for_arm(arms[0].name)
    crowd = settings.simulate
    noun = snapshot.modality.feature_noun
    sentences = [f"{who} are simulated{_describe_knowledge(snapshot, crowd, arms)}"]
    if crowd.error and crowd.skill_spread:
        slips = "changed answers" if snapshot.task_kind.simulated_rule else "flipped votes"
        spread = _write_range(crowd.error, crowd.error * crowd.skill_spread)
        sentences.append(f"A worker's own share of {slips} is {spread}.")
    if crowd.unsure and snapshot.task_kind.retrains:  # A choice of model cannot be left open.
        sentences += _describe_doubt(crowd, arms, noun)
    if crowd.misjudged and not snapshot.task_kind.simulated_rule:
        share = _write_share(crowd.misjudged)
        sentences.append(f"Nearly all of them get the same {share} of the {noun}s wrong.")
    if crowd.spammers:
        sentences.append(_describe_spammers(snapshot, settings, arms))
    if crowd.dropouts:
        sentences.append(f"About {_write_share(crowd.dropouts)} take a task and leave.")
    return " ".join(sentences)


def _describe_spammers(snapshot: Snapshot, settings: Settings, arms: list[Arm]) -> str:
    """Chance and the study's checks decide how many spammers count, so they are counted here."""
    sentence = f"About {_write_share(settings.simulate.spammers)} are spammers, who vote at random"
    tasks = [task for arm in arms for task in snapshot.list_used_tasks(arm.name)]
    if not tasks:
        return f"{sentence}."
    n_spammed = 0
    for task in tasks:
        number = snapshot.workers[task.worker_id].number
        if SimulatedWorker(settings, (), number).is_spammer:
            n_spammed += 1
    return f"{sentence}; they did {n_spammed} of the {len(tasks)} tasks in use."


def _describe_knowledge(snapshot: Snapshot, crowd: Simulate, arms: list[Arm]) -> str:
    """Return what follows "The workers are simulated"."""
    settings = snapshot.settings
    if rule := snapshot.task_kind.simulated_rule:
        return (
            f": {rule}, with {_write_share(crowd.error)} of answers changed. "
            "This rehearses the design and says nothing of how people would do."
        )
    noun = snapshot.modality.feature_noun
    verb = _choose_verb(arms)
    flips = f"with {_write_share(crowd.error)} of votes flipped"
    if crowd.relevant:
        return f": they {verb} the {noun}s of a list, {flips}."
    if crowd.masks in snapshot.lists:
        return f": they {verb} the {noun}s inside the masks, {flips}."
    lacking = "masks" if settings.data.images else "list"
    return (
        f", and with no {lacking} they {verb} the model's own favourite "
        f"{noun}s, {flips}. This rehearses the design and says nothing of what people would gain; "
        f"give {'masks' if settings.data.images else 'a list'} under [simulate]."
    )


def _choose_verb(arms: list[Arm]) -> str:
    n_endorsing = sum(arm.can_endorse for arm in arms)
    if n_endorsing == 0:
        return "keep"
    if n_endorsing == len(arms):
        return "endorse"
    return "keep or endorse"


def _describe_doubt(crowd: Simulate, arms: list[Arm], noun: str) -> list[str]:
    share = _write_share(crowd.unsure)
    sentences = [f"They are unsure of {share} of the {noun}s shown, and leave those unmarked."]
    reach = min(crowd.unsure, 1 - crowd.unsure) * crowd.unsure_spread
    if reach:
        sentences.append(f"For one worker that share is {_write_range(crowd.unsure, reach)}.")
    if not all(arm.can_endorse for arm in arms):
        sentences.append(f"Where they cannot endorse, an unmarked {noun} counts as kept.")
    return sentences


def _write_range(middle: float, reach: float) -> str:
    highest = min(1.0, middle + reach)
    return f"between {_write_share(middle - reach)} and {_write_share(highest)}"


def _write_share(share: float) -> str:
    """Write a percentage with no more decimals than it needs, such as 5% or 2.5%."""
    return f"{round(100 * share, 2):zg}%"
