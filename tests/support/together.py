"""Studies in which everyone works at once, with made-up results."""

from crowdclean import runner
from crowdclean.runner.drafts import save_changes
from crowdclean.runner.merging import Change
from tests.support.scheduling import grow_all, start_untrained


def start_class(store, arm=None, **crowd):
    """Return a study of one team and three rounds. Each task lists "moon" and "alpha"."""
    return start_untrained(store, arm or {"branches": [1, 1, 1]}, crowd={"together": True, **crowd})


def ask(study, assignment):
    """Return what the worker of an earlier assignment should do now."""
    return runner.assign_task(study, assignment.worker.id)


def save(study, assignment, **fields):
    """Save these values as the page's script does, and return the draft, or None if it is over."""
    changes = [Change(name, value, True, 1) for name in fields for value in fields[name]]
    return save_changes(study, assignment.worker.id, assignment.task.number, changes)


def finish_round(study):
    """End the open round and train its models."""
    assert runner.move_on(study, runner.describe_round(study).number)
    grow_all(study)


def read_task(study, assignment):
    """Return an assignment's task as it is now, and its answers by question and item."""
    with study.read() as transaction:
        task = transaction.tasks.find_of_worker(assignment.worker.id, assignment.task.number)
        submissions = transaction.tasks.read_submissions()
    own = [sent.answers for sent in submissions if sent.task_id == task.id] or [()]
    return task, {(question, item): value for question, item, value in own[0]}


def name_team(study, assignment):
    """Return the name of the model that an assignment's task is for."""
    with study.read() as transaction:
        return transaction.models.get(assignment.task.model_id).name
