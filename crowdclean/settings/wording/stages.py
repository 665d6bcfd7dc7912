"""What a worker agrees to, and what introduces the quiz and the survey."""

from crowdclean.settings.section import Section


class StageWording(Section):
    """The wording of the consent, quiz and survey pages."""

    title: str = "A study of how a computer sorts examples"
    proceed: str = "Continue"

    consent_title: str = "Before you start"
    consent: str = (
        "This is a research study. You will look at a few examples and answer questions about how "
        "a computer sorts them. It takes about {minutes} minutes, and you need no special "
        "knowledge.\n\n"
        "We store your answers, the time you take, and the participant id in your link if it has "
        "one. We do not store your IP address. One cookie remembers your place.\n\n"
        "Taking part is voluntary. You can stop at any time by closing this page."
    )
    agree: str = "I agree to take part"
    decline: str = "I do not want to take part"

    quiz_title: str = "A quick check"
    quiz_retry: str = (
        "That was not quite right. Please read the instructions again; you have one more try."
    )

    opening_survey_title: str = "A few questions first"
    survey_title: str = "A few last questions"
    survey: str = "Your work is saved. These questions are optional."
    """Opens the last questions, if none of them is required."""
    survey_is_optional: str = "These questions are optional."
    survey_after_saving: str = "Your work is saved."
    survey_has_required: str = "Please answer each question that is marked as required."
    required_mark: str = "(required)"
    survey_incomplete: str = (
        "Nearly there: a required question still needs an answer. The rest is as you left it."
    )
    answer_needed: str = "Please answer this question."
    code_comes_next: str = "Your code is on the next page."
