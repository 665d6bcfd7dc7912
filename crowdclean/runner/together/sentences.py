"""Telling the researcher how the rounds stand, and what they can do about it."""

import math

from crowdclean.core.states import StudyState
from crowdclean.runner.together.status import RoundStatus


def summarise_round(status: RoundStatus) -> str:
    """Return a clause on the current round, for a line of counts."""
    name = f"round {status.number} of {status.n_rounds}"
    if not status.is_open:
        return f"{status.n_ended} of {status.n_rounds} rounds ended"
    summary = f"{name} is open, {status.n_sent} of {status.n_present} present have sent"
    if status.left_seconds is None:
        return summary
    minutes, seconds = divmod(math.ceil(status.left_seconds), 60)
    return f"{summary}, {minutes}:{seconds:02} on the timer"


def explain_round_holdup(name: str, status: RoundStatus) -> str | None:
    """Return why a running study of this name stands still, or None if it is moving."""
    if status.has_failed:
        return "Everyone must wait for the models that failed to train."
    if not status.is_open or status.deadline is not None or status.n_sent < status.n_present:
        return None
    if not status.n_present:
        return f"Round {status.number} is open, and nobody is at work."
    return f"Everyone has sent their task. To end the round, run: crowdclean next {name}"


def describe_earlier_use(name: str, status: RoundStatus) -> str | None:
    """Return what to tell someone who serves a study again, and may have a new class in mind."""
    if not status.n_joined and not status.n_ended:
        return None
    return (
        f"{name} has been used in this database: {status.n_joined} joined, and {status.n_ended} "
        f"of {status.n_rounds} rounds ended. To start afresh, serve it with --db and a new file."
    )


def describe_closing_rounds(name: str, status: RoundStatus) -> list[str]:
    """Return, in sentences, what closing the study of this name would leave undone."""
    sentences = [f"Rounds ended: {status.n_ended} of {status.n_rounds}."]
    if status.is_open and status.state is not StudyState.CLOSED:
        sentences.append(
            f"Round {status.number} stays open, and its work is used only once you end it: "
            f"crowdclean next {name}"
        )
    return sentences
