"""A live study: start it, lead workers through their stages, take answers, train models.

Each function is one transaction and is safe to repeat, so any process can die and another go on.
"""

from crowdclean.runner.assigning import Assignment, assign_task, stop_working
from crowdclean.runner.control import exclude_worker, free_slot, retry_failed, set_state
from crowdclean.runner.drafts import save_draft
from crowdclean.runner.progress import Progress, measure_progress
from crowdclean.runner.stages import (
    answer_consent,
    answer_quiz,
    answer_survey,
    join,
    read_instructions,
)
from crowdclean.runner.submissions import (
    get_task_seed,
    list_checks,
    read_content,
    submit,
)

__all__ = [
    "Assignment",
    "Progress",
    "answer_consent",
    "answer_quiz",
    "answer_survey",
    "assign_task",
    "exclude_worker",
    "free_slot",
    "get_task_seed",
    "join",
    "list_checks",
    "measure_progress",
    "read_content",
    "read_instructions",
    "retry_failed",
    "save_draft",
    "set_state",
    "stop_working",
    "submit",
]
