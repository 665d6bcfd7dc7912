"""Every word that a worker reads. A study can replace any of it, for another language too."""

import re
from typing import Literal, Self

from pydantic import model_validator

from crowdclean.core.errors import suggest
from crowdclean.settings.section import Section

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(text: str, **values: object) -> str:
    """Return the text with its `{placeholders}` filled in.

    Unlike `str.format`, this leaves unknown placeholders and stray braces as they are, so a
    researcher's wording cannot break a page.
    """

    def replace(match: re.Match[str]) -> str:
        name = match[1]
        if name in values:
            return str(values[name])
        return match[0]

    return _PLACEHOLDER.sub(replace, text)


class Wording(Section):
    """Plain text. A blank line starts a paragraph, and `{names}` are filled in.

    `labels` renames classes.
    """

    language: str = "en"
    direction: Literal["ltr", "rtl"] = "ltr"
    title: str = "Help a computer read for the right reasons"
    proceed: str = "Continue"

    consent_title: str = "Before you start"
    consent: str = (
        "This is a research study. You will look at a few examples and judge the clues that a "
        "computer used to sort them. It takes about {minutes} minutes, and you need no special "
        "knowledge.\n\n"
        "We store your answers, the time you take, and the participant id in your link if it has "
        "one. We do not store your IP address. One cookie remembers your place.\n\n"
        "Taking part is voluntary. You can stop at any time by closing this page."
    )
    agree: str = "I agree to take part"
    decline: str = "I do not want to take part"

    instructions_title: str = "What to do"
    instructions: str = (
        "A computer has learnt to answer the question below, but it sometimes leans on words that "
        "have nothing to do with it, such as names or bits of an address.\n\n"
        "You will see the words that it relied on. Cross out each word that should not matter. "
        "Do not cross out those that a sensible person would use as a clue."
    )
    example_title: str = "An example"
    example_question: str = "Is this message about cooking or about football?"
    example_text: str = "Sent from my phone on Tuesday: the sauce needs more garlic."
    example_keep: tuple[str, ...] = ("sauce", "garlic")
    example_veto: tuple[str, ...] = ("phone", "tuesday")
    example_keep_why: str = "Leave it: it tells you what the message is about."
    example_veto_why: str = "Cross it out: it could be in a message about anything."

    quiz_title: str = "A quick check"
    quiz_retry: str = (
        "That was not quite right. Please read the instructions again; you have one more try."
    )

    default_question: str = "Which of these fits best: {classes}?"
    default_question_of_many: str = "Which of {number} groups does this belong to?"
    labels: dict[str, str] = {}
    task_prompt: str = "Cross out the words that should not matter"
    progress: str = "Text {number} of {total}"
    prediction: str = "The computer’s answer:"
    supports: str = "points to {label}"
    opposes: str = "points away from {label}"
    strengths: tuple[str, str, str] = ("weak", "medium", "strong")
    rule: str = "It follows a rule: when all of these hold, it answers {label}."
    flip: str = "Without all of these, its answer would change."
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
    offline: str = "Your latest choices are not saved yet. Keep this page open; we will try again."
    check: str = "To show that you are reading, please choose “{option}”."
    check_options: tuple[str, str, str, str] = ("circle", "square", "triangle", "star")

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

    contains: str = "{feature}"
    lacks: str = "“{feature}” is absent"
    equals: str = "{feature} is {constant}"
    differs: str = "{feature} is not {constant}"
    under: str = "{feature} is under {constant}"
    at_least: str = "{feature} is {constant} or more"
    between: str = "{feature} is from {low} to under {high}"
    missing: str = "{feature} is not known"

    table_instructions: str = (
        "A computer has learnt to answer the question below from records, but it sometimes leans "
        "on details that have nothing to do with it, such as a file number.\n\n"
        "You will see the details that it relied on. Cross out each kind of detail that should not "
        "matter. Do not cross out those that a sensible person would use as a clue."
    )
    table_example_question: str = "Will this plant survive the winter?"
    table_example_keep: str = "lowest temperature is under 0"
    table_example_veto: str = "receipt number is 4,000 or more"
    table_example_keep_why: str = "Leave it: frost can kill a plant."
    table_example_veto_why: str = "Cross it out: a receipt does nothing to a plant."
    table_prompt: str = "Cross out the details that should not matter"
    table_progress: str = "Record {number} of {total}"

    trust_instructions: str = (
        "Two computers have learnt to answer the question below. You will see the clues that each "
        "relied on, for the same examples.\n\n"
        "Choose the computer that you think will do better on new examples from the real world. "
        "One that relies on sensible clues usually does."
    )
    trust_names: tuple[str, str] = ("Computer A", "Computer B")
    trust_prompt: str = "Which computer will do better in the real world?"

    wait_title: str = "Your task is being prepared"
    wait: str = (
        "It builds on the work of people who are just finishing. This page checks again by itself, "
        "and you will wait {minutes} more minutes at most."
    )
    check_again: str = "Check now"
    stop: str = "Stop here"

    survey_title: str = "A few last questions"
    survey: str = "Your work is saved. These questions are optional."

    done_title: str = "Thank you"
    done: str = "Your answers are saved."
    declined_title: str = "You have chosen not to take part"
    declined: str = "That is fine. Thank you for looking."
    quiz_failed_title: str = "This study is not a match for you"
    quiz_failed: str = (
        "The answers did not match the instructions, so the study ends here. Thank you for trying."
    )
    full_title: str = "There is no task for you"
    full: str = "We are sorry: all places are taken. Thank you for coming."
    code: str = "Your code"
    leave: str = "Return and hand in"

    error_title: str = "That did not work"
    bad_link: str = (
        "This link is not complete, or is for another study. Please open the link that you were "
        "given."
    )
    id_in_use: str = "You have already started in another browser. Please go on there."
    no_cookie: str = (
        "This page needs its cookie. Please allow cookies, then open the link that you were given "
        "again."
    )
    bad_answers: str = (
        "Those answers do not fit the page, so nothing was stored. Please go back and try again."
    )
    busy: str = "We could not take that just now. Please wait a minute, then reload this page."

    @model_validator(mode="after")
    def _check_placeholders(self) -> Self:
        """Refuse a placeholder that the default lacks. If it has none, braces are plain text."""
        for key in self.model_fields_set:
            known = _PLACEHOLDER.findall(str(Wording.model_fields[key].default))
            if not known:
                continue
            for name in _PLACEHOLDER.findall(str(getattr(self, key))):
                if name not in known:
                    raise ValueError(f"{key} has no placeholder {{{name}}}. {suggest(name, known)}")
        return self
