"""What a worker reads in the instructions and on the task page."""

from crowdclean.settings.section import Section


class TaskWording(Section):
    """The wording of the instructions and the task page, for each kind of task and document."""

    instructions_title: str = "What to do"
    common_instructions: str = ""
    """What holds for all arms. It stands above the instructions, wherever those are."""
    instructions_follow: str = (
        "Your task will have its own instructions at the top. Please read them before you begin."
    )
    """If the arms' instructions differ, this is read before the task in their place."""
    instructions: str = (
        "A computer has learnt to answer the question below, but it sometimes leans on words that "
        "have nothing to do with it, such as names or bits of an address.\n\n"
        "You will see the words that it relied on. Cross out each word that should not matter. "
        "Do not cross out those that a sensible person would use as a clue."
    )
    mark_scope: str = "A mark on a word holds for every text, not only the one in front of you."
    example_title: str = "An example"
    example_question: str = "Is this message about cooking or about football?"
    example_text: str = "Sent from my phone on Tuesday: the sauce needs more garlic."
    example_keep: tuple[str, ...] = ("sauce", "garlic")
    example_veto: tuple[str, ...] = ("phone", "tuesday")
    example_keep_why: str = "Leave it: it tells you what the message is about."
    example_veto_why: str = "Cross it out: it could be in a message about anything."

    default_question: str = "Which of these fits best: {classes}?"
    default_question_of_many: str = "Which of {number} groups does this belong to?"
    task_prompt: str = "Cross out the words that should not matter"
    progress: str = "Text {number} of {total}"
    whole_text: str = "Show the whole text"
    back: str = "Back"
    next: str = "Next"
    undo: str = "Undo"
    keys: str = "Keys: 1 to 9 and 0 cross out, ← and → move, U undoes."
    review: str = "Review"
    review_title: str = "Check your choices"
    review_vetoed: str = "Crossed out"
    review_kept: str = "Left standing"
    review_hint: str = "Select any of them to change your mind."
    save: str = "Save and review"
    send: str = "Send my answers"
    review_unseen: str = (
        "Some clues were hidden, or went by too fast to read. They count only once you have seen "
        "them."
    )
    show_unseen: str = "Show me"
    check: str = "To show that you are reading, please choose “{option}”."
    check_options: tuple[str, str, str, str] = ("circle", "square", "triangle", "star")

    # What a task page says about saving.
    offline: str = "Your latest choices are not saved yet. Keep this page open; we will try again."
    no_connection: str = "We cannot reach the study just now. You can go on; we will keep trying."
    not_sent: str = "We could not confirm your answers yet. Keep this page open; we will try again."
    caught_up: str = (
        "You have also worked on this task in another window. This page now shows that work too. "
        "Please check it before you send."
    )
    task_over: str = "You have already sent or left this task, so changes here are not saved."
    part_over: str = "You have already sent or left this part, so changes here are not saved."

    # For studies in which a person may do several tasks.
    task_count: str = "Task {number} of {total} at most."
    last_task_count: str = "Task {number} of {total}."
    task_saved: str = "Your answers to task {number} are saved."
    stop_title: str = "This task is not sent"
    stop_warning: str = (
        "If you stop now, nothing that you did on this task will count. What you sent before it "
        "is saved."
    )
    stop_cancel: str = "Go back to the task"
    stop_confirm: str = "Stop without sending it"

    # For arms whose workers can also endorse. These serve texts and tables alike.
    endorse_instructions: str = (
        "Mark each good clue with ✓, so that the computer learns from it. You can also add a good "
        "clue that the computer missed. Leave unmarked whatever you are not sure about."
    )
    example_endorse_why: str = "Mark it as a good clue: it helps to answer the question."
    example_unsure: str = "Not sure?"
    example_unsure_why: str = "Leave it unmarked."
    endorse_prompt: str = "Mark the good clues"
    endorse_hint: str = "Not sure? Leave it unmarked."
    both_hint: str = "Anything with both × and ✓ counts as not marked."
    veto_label: str = "Cross out “{feature}”"
    endorse_label: str = "Mark “{feature}” as a good clue"
    endorse_keys: str = (
        "Keys: 1 to 9 and 0 cross out, again for ✓, again to clear. ← and → move, U undoes."
    )
    add_prompt: str = "Is a good clue missing? Tap it, or choose it here."
    add_prompt_no_script: str = "Is a good clue missing? Choose it here. Save to add another."
    add_none: str = "Nothing chosen"
    add: str = "Add"
    add_pending: str = "Please add what you chose, or set the list back to its first line."
    add_limit: str = "This text is long, so not all of its later words can be added as clues."
    added: str = "added by you"
    review_endorsed: str = "Good clues"
    review_unmarked: str = "Not marked"
    review_both: str = "These had both × and ✓, so they are now not marked:"
    review_cycle_hint: str = "Select any of them to move it to another group."

    columns_prompt: str = "Cross out the words and details that should not matter"
    about_columns: str = (
        "Each text comes with some details, whose names are in [square brackets]. Treat them as "
        "you treat words. A mark on a detail holds for every text, whatever its value there."
    )
    table_instructions: str = (
        "A computer has learnt to answer the question below from records, but it sometimes leans "
        "on details that have nothing to do with it, such as a file number.\n\n"
        "You will see the details that it relied on. Cross out each kind of detail that should not "
        "matter. Do not cross out those that a sensible person would use as a clue."
    )
    table_mark_scope: str = (
        "A mark on a kind of detail holds for every record, whatever its value there."
    )
    table_example_question: str = "Will this plant survive the winter?"
    table_example_keep: str = "lowest temperature is under 0"
    table_example_veto: str = "receipt number is 4,000 or more"
    table_example_keep_why: str = "Leave it: frost can kill a plant."
    table_example_veto_why: str = "Cross it out: a receipt does nothing to a plant."
    table_prompt: str = "Cross out the details that should not matter"
    table_progress: str = "Record {number} of {total}"

    picture_instructions: str = (
        "A computer has learnt to answer the question below from pictures, but it sometimes leans "
        "on things that have nothing to do with it, such as the background.\n\n"
        "You will see the regions that it relied on. Each comes with a few examples of its kind, "
        "lit up in the pictures that it learnt from. Cross out each kind that should not matter. "
        "Do not cross out those that a sensible person would use as a clue."
    )
    picture_endorse_instructions: str = (
        "Mark each good clue with ✓, so that the computer learns from it. Leave unmarked whatever "
        "you are not sure about."
    )
    picture_mark_scope: str = "A mark holds for all regions of that kind, in every picture."
    picture_example_question: str = "Is this an apple or a pear?"
    picture_example_keep: str = "the fruit"
    picture_example_veto: str = "the tablecloth"
    picture_example_keep_why: str = "Leave it: its shape tells you which fruit this is."
    picture_example_veto_why: str = "Cross it out: any fruit could lie on it."
    picture_prompt: str = "Cross out the kinds of region that should not matter"
    picture_progress: str = "Picture {number} of {total}"

    trust_instructions: str = (
        "Two computers have learnt to answer the question below. You will see the clues that each "
        "relied on, for the same examples.\n\n"
        "Choose the computer that you think will do better on new examples from the real world. "
        "One that relies on sensible clues usually does."
    )
    trust_names: tuple[str, str] = ("Computer A", "Computer B")
    trust_prompt: str = "Which computer will do better in the real world?"
    trust_show: str = "Show the example"
