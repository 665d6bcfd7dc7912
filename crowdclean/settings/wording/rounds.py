"""What people read in a study whose rounds they all do at once."""

from crowdclean.settings.section import Section


class RoundWording(Section):
    """The wording of the pages between rounds, and of the projector page."""

    round_count: str = "Round {number} of {total}"
    round_time_left: str = "Time left"
    round_over: str = "This task is over, so further changes here do not count."
    round_sent_title: str = "Your answers are in"
    round_n_sent: str = "Sent so far: {sent} of {here}."
    round_ended_title: str = "Round {number} has ended"
    round_cut_short: str = "You had not sent your task. The marks that were saved in time count."
    round_missed: str = "No marks of yours count in that round."
    round_none_left: str = "No round is left for you. Thank you for coming."
    round_start: str = "Start round {number}"
    round_keep_open: str = "Keep this page open. It updates itself."

    # With `show_results`.
    results_coming: str = "Keep this page open to see what the last round changed."
    results_title: str = "What round {number} changed"
    results_ood: str = "Right on new examples from elsewhere"
    results_test: str = "Right on new examples like those that it learnt from"
    results_change: str = "{before} → {after}"
    results_shared: str = "The group decided as you did"
    results_not_shared: str = "The group did not follow you"
    results_by_others: str = "The group also crossed out"
    results_vetoed: str = "crossed out"
    results_endorsed: str = "good clue"
    results_leans_on: str = "The computer now leans most on"

    projector_join: str = "Scan to join, or type"
    projector_own_link: str = "Open the link that you were sent."
    projector_no_link: str = (
        "Phones cannot reach this computer yet. The researcher's dashboard says how to let them in."
    )
    projector_here: str = "here"
    projector_sent: str = "sent"
    projector_paused: str = "Paused"
    projector_training: str = "The computer is learning…"
    projector_failed: str = "A technical fault is holding us up"
    projector_finished: str = "Finished"
    projector_closed: str = "Closed"
    projector_round_axis: str = "Round"
    projector_crowd: str = "With the crowd"
    projector_no_crowd: str = "Without a crowd"
    projector_gold: str = "Gold standard"
