"""What a study of v1 rested on without storing it. This is a part of the migration to v2."""

from typing import Any

# What its workers agreed to, were shown and were asked to do. Messages about waiting, leaving and
# errors are left out: they have to be true of the release that shows them.
_DEFAULT_WORDING: dict[str, Any] = {
    "language": "en",
    "direction": "ltr",
    "proceed": "Continue",
    "title": "Help a computer read for the right reasons",
    "consent_title": "Before you start",
    "consent": (
        "This is a research study. You will look at a few examples and judge the clues that a "
        "computer used to sort them. It takes about {minutes} minutes, and you need no special "
        "knowledge.\n\n"
        "We store your answers, the time you take, and the participant id in your link if it "
        "has one. We do not store your IP address. One cookie remembers your place.\n\n"
        "Taking part is voluntary. You can stop at any time by closing this page."
    ),
    "agree": "I agree to take part",
    "decline": "I do not want to take part",
    "instructions_title": "What to do",
    "instructions": (
        "A computer has learnt to answer the question below, but it sometimes leans on words "
        "that have nothing to do with it, such as names or bits of an address.\n\n"
        "You will see the words that it relied on. Cross out each word that should not matter. "
        "Leave the words that a sensible person would use as a clue."
    ),
    "example_title": "An example",
    "example_question": "Is this message about cooking or about football?",
    "example_text": "Sent from my phone on Tuesday: the sauce needs more garlic.",
    "example_keep": ["sauce", "garlic"],
    "example_veto": ["phone", "tuesday"],
    "example_keep_why": "Leave it: it tells you what the message is about.",
    "example_veto_why": "Cross it out: it could be in a message about anything.",
    "default_question": "Which of these fits best: {classes}?",
    "default_question_of_many": "Which of {number} groups does this belong to?",
    "task_prompt": "Cross out the words that should not matter",
    "quiz_title": "A quick check",
    "quiz_retry": (
        "That was not quite right. Please read the instructions again; you have one more try."
    ),
    "labels": {},
    "progress": "Text {number} of {total}",
    "prediction": "The computer’s answer:",
    "supports": "points to {label}",
    "opposes": "points away from {label}",
    "strengths": ["weak", "medium", "strong"],
    "rule": "It follows a rule: when all of these hold, it answers {label}.",
    "flip": "Without all of these, its answer would change.",
    "whole_text": "Show the whole text",
    "back": "Back",
    "next": "Next",
    "undo": "Undo",
    "keys": "Keys: 1 to 9 and 0 cross out, ← and → move, U undoes.",
    "review": "Review",
    "review_title": "Check your choices",
    "review_vetoed": "Crossed out",
    "review_kept": "Left standing",
    "review_hint": "Select any of them to change your mind.",
    "save": "Save and review",
    "send": "Send my answers",
    "check": "To show that you are reading, please choose “{option}”.",
    "check_options": ["circle", "square", "triangle", "star"],
    "contains": "{feature}",
    "lacks": "“{feature}” is absent",
    "equals": "{feature} is {constant}",
    "differs": "{feature} is not {constant}",
    "under": "{feature} is under {constant}",
    "at_least": "{feature} is {constant} or more",
    "between": "{feature} is from {low} to under {high}",
    "missing": "{feature} is not known",
    "table_progress": "Record {number} of {total}",
    "table_instructions": (
        "A computer has learnt to answer the question below from records, but it sometimes "
        "leans on details that have nothing to do with it, such as a file number.\n\n"
        "You will see the details that it relied on. Cross out each kind of detail that should "
        "not matter. Leave those that a sensible person would use as a clue."
    ),
    "table_example_question": "Will this plant survive the winter?",
    "table_example_keep": "lowest temperature is under 0",
    "table_example_veto": "receipt number is 4,000 or more",
    "table_example_keep_why": "Leave it: frost can kill a plant.",
    "table_example_veto_why": "Cross it out: a receipt does nothing to a plant.",
    "table_prompt": "Cross out the details that should not matter",
    "trust_instructions": (
        "Two computers have learnt to answer the question below. You will see the clues that "
        "each relied on, for the same examples.\n\n"
        "Choose the computer that you think will do better on new examples from the real "
        "world. One that relies on sensible clues usually does."
    ),
    "trust_names": ["Computer A", "Computer B"],
    "trust_prompt": "Which computer will do better in the real world?",
    "survey_title": "A few last questions",
    "survey": "Your work is saved. These questions are optional.",
    # It had none of these, and they would change what workers are told.
    "mark_scope": "",
    "table_mark_scope": "",
    "columns": {},
    "values": {},
}


def write_out_defaults(settings: dict[str, Any]) -> None:
    """Add the defaults of v1 to a study's settings, and note which keys its file set.

    Only for the wording does v1 show that. Every other key counts as set.
    """
    settings["recorded"] = {"given_keys": _list_keys(settings), "is_of_first_release": True}
    settings["wording"] = _DEFAULT_WORDING | settings["wording"]
    settings["crowd"]["same_arm"] = False
    for arm in settings["arm"]:
        arm["marks"] = "veto"  # Its workers had two answers, whatever the effect.


def _list_keys(value: Any, key: str = "") -> list[str]:
    """Return the full key of each setting, such as "arm[1].workers"."""
    keys = []
    if isinstance(value, dict):
        prefix = f"{key}." if key else ""
        for name, inner in value.items():
            keys += _list_keys(inner, prefix + name)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, inner in enumerate(value, 1):
            keys += _list_keys(inner, f"{key}[{number}]")
    else:
        keys.append(key)
    return keys
