"""What a worker reads before and after the task, while waiting, and when something fails."""

from crowdclean.settings.section import Section


class StageWording(Section):
    """The wording of every page but the instructions and the task."""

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

    quiz_title: str = "A quick check"
    quiz_retry: str = (
        "That was not quite right. Please read the instructions again; you have one more try."
    )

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
