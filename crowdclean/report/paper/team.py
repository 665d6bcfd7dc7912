"""The methods paragraph for a study in which one team marked a list."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.names import name_split
from crowdclean.core.notes import write_count
from crowdclean.report.paper.design import describe_effect
from crowdclean.tasks.mark.batches import count_marks


def describe_marking(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on who marked what, and on what became of the marks."""
    arm = snapshot.settings.arm[0]
    noun = snapshot.modality.feature_noun
    answers = "cross out or endorse" if arm.can_endorse else "cross out"
    yield (
        f"One team [say who] worked through a list of the {noun}s on which the model leaned, with "
        f"examples from the training documents, and could {answers} any {noun} of the model."
    )
    yield (
        f"After each batch of marks, {describe_effect(arm, noun)}. The latest mark on a {noun} "
        "counted, and any batch could be undone."
    )
    chain = snapshot.chain
    steps = chain.in_use[1:]
    members = write_count(len({step.worker.id for step in steps if step.worker}), "name")
    n_undos = sum(step.undoes is not None for step in steps)
    yield (
        f"The team sent {write_count(len(steps), 'step')} under {members}, with "
        f"{write_count(n_undos, 'undo')} among them, and left {count_marks(chain.marks)}."
    )
    if n_excluded := len(chain.steps) - len(steps):
        yield f"We excluded another {write_count(n_excluded, 'step')} by hand [give the reasons]."


def describe_statistics(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on the measure, and on how far it can be trusted."""
    split = snapshot.settings.main_split
    yield f"The main measure was the last model's accuracy {name_split(split)}."
    if split == TEST:
        yield "There was no out-of-domain set, so it cannot show whether cleaning helped."
    yield (
        "The team could see the held-out accuracies after each step, so those are not fully held "
        "out. All comparisons are exploratory, and 95% intervals are over documents only."
    )
