"""What a reader must know about a study in which one team marked a list."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot


def describe_team(snapshot: Snapshot) -> Iterator[str]:
    """Yield the caveats of a list that has steps. Any other study has none."""
    if not snapshot.settings.is_open_ended or not snapshot.tasks:
        return
    yield (
        "The team could see the accuracy on every held-out set after each step, and keep or undo "
        "marks by it. So these sets are no longer fully held out, and may flatter the model."
    )
    yield "Intervals cover the choice of documents alone. Another team would get another model."
    yield from describe_lag(snapshot)


def describe_lag(snapshot: Snapshot) -> Iterator[str]:
    """Yield a sentence if a list's latest trained model lacks some of the marks in force."""
    if not snapshot.settings.is_open_ended:
        return
    chain = snapshot.chain
    if chain.latest_trained and not chain.is_up_to_date:
        yield (
            f"Step {chain.last.number} has no trained model yet, so the latest model is that of "
            f"step {chain.latest_trained.number}. If no server is training it, run: "
            f"crowdclean retry {snapshot.study.name}"
        )
