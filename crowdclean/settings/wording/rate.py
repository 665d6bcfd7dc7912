"""What the workers of a rate task read."""

from crowdclean.settings.section import Section


class RateWording(Section):
    """The wording of a rate task. Nothing before the second look hints at explanations."""

    rate_instructions: str = (
        "A computer has learnt to answer the question below. You will look at some examples, and "
        "say whether you would trust the computer and why.\n\n"
        "The task has two parts. We want your own opinion, so no answer is wrong."
    )
    rate_part: str = "Part {number} of {total}"
    rate_first_look: str = "Look at each example, then answer the questions at the end."
    rate_second_look: str = (
        "Here are the same examples, now with the clues that the computer relied on. Look at them "
        "again, then answer the questions at the end."
    )
    rate_second_look_unexplained: str = (
        "Here are the same examples once more. Look at them again, then answer the questions at "
        "the end."
    )
    rate_true_class: str = "The right answer:"
    rate_trust: str = "Do you trust this computer to work well in the real world?"
    rate_options: tuple[str, str] = ("Yes", "No")
    rate_why: str = "Why, or why not?"
    rate_how: str = "How do you think the computer decides on its answer?"
    rate_text_hint: str = (
        "A sentence or two is enough ({number} characters at most). Please write nothing that "
        "shows who you are."
    )
    rate_final: str = "Once you go on, you cannot change these answers."
    rate_go_on: str = "Send and go on to part 2"
