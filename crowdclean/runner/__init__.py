"""A live study: start it, lead workers through their stages, take answers, train models.

Each function is one transaction and is safe to repeat, so any process can die and another go on.
"""

from crowdclean.runner.assigning import Assignment, Wait, assign_task
from crowdclean.runner.control import describe_closing, free_slot, retry_failed, set_state
from crowdclean.runner.costs import Cost
from crowdclean.runner.drafts import save_draft
from crowdclean.runner.excluding import (
    exclude_worker,
    preview_exclusion,
    preview_restoration,
    restore_worker,
)
from crowdclean.runner.joining import join, may_take_over, readmit_worker, take_over
from crowdclean.runner.progress import Progress, measure_progress
from crowdclean.runner.stages import (
    answer_consent,
    answer_quiz,
    read_instructions,
)
from crowdclean.runner.submissions import (
    get_task_seed,
    is_at_last_part,
    list_checks,
    read_content,
    read_part,
    submit,
)
from crowdclean.runner.survey import answer_survey
from crowdclean.runner.together.ending import describe_moving_on, move_on, watch_timer
from crowdclean.runner.together.recap import Recap, recap_round
from crowdclean.runner.together.status import RoundStatus, describe_round
from crowdclean.runner.turns import Ending, come_back, describe_ending, leave_queue, stop_working

__all__ = [
    "Assignment",
    "Cost",
    "Ending",
    "Progress",
    "Recap",
    "RoundStatus",
    "Wait",
    "answer_consent",
    "answer_quiz",
    "answer_survey",
    "assign_task",
    "come_back",
    "describe_closing",
    "describe_ending",
    "describe_moving_on",
    "describe_round",
    "exclude_worker",
    "free_slot",
    "get_task_seed",
    "is_at_last_part",
    "join",
    "leave_queue",
    "list_checks",
    "may_take_over",
    "measure_progress",
    "move_on",
    "preview_exclusion",
    "preview_restoration",
    "read_content",
    "read_instructions",
    "read_part",
    "readmit_worker",
    "recap_round",
    "restore_worker",
    "retry_failed",
    "save_draft",
    "set_state",
    "stop_working",
    "submit",
    "take_over",
    "watch_timer",
]
