"""How far an arm has got, as every kind of task needs it for its summary."""

from crowdclean.tasks.evidence import Evidence


def has_ended(evidence: Evidence, arm: str) -> bool:
    """Return whether an arm expects no more work."""
    return evidence.is_closed or evidence.is_finished(arm)


def write_stage(evidence: Evidence, arm: str, n_done: int, noun: str) -> str:
    """Return what follows a figure of an unfinished arm, such as "so far (3 of 20 workers)"."""
    stage = f"{n_done} of {evidence.settings.get_arm(arm).n_slots} {noun}"
    if evidence.is_closed:
        return f"(stopped at {stage})"
    return f"so far ({stage})"
