"""What a worker reads in a task that asks for the model's answers."""

from crowdclean.settings.section import Section


class PredictWording(Section):
    """The wording of a `predict` task. It holds whatever an arm explains or hides."""

    predict_instructions: str = (
        "A computer has learnt to answer the question below. First you will study some examples, "
        "to get to know how it decides.\n\n"
        "Then you will see new cases, and say what the computer will answer for each. It can be "
        "wrong, so give the answer that you expect from it, even where your own would differ."
    )
    predict_study_title: str = "First, study these examples"
    predict_example: str = "Example {number} of {total}"
    predict_clues: str = "What the computer relied on"
    predict_guess_title: str = "Now say what the computer will answer"
    predict_guess_hint: str = "It can be wrong. You may look back at the examples at any time."
    predict_new: str = "New case {number} of {total}"
    predict_prompt: str = "What will the computer answer?"
