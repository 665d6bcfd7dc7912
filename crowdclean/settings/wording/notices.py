"""What a worker reads while waiting, on leaving, and when something fails."""

from crowdclean.settings.section import Section


class NoticeWording(Section):
    """The wording that is no part of the experiment, and so may change while a study runs."""

    wait_title: str = "Please wait for a task"
    wait: str = ""
    """If set, it is shown in place of the reason for waiting and `wait_limit`."""
    wait_paused: str = "The researcher has paused the study."
    wait_training: str = "The computer is preparing the next tasks."
    wait_taken: str = (
        "The tasks that are ready have gone to other people. Another may come free when they "
        "finish or leave."
    )
    wait_needs_others: str = "Your next task builds on answers that other people have yet to give."
    wait_sent: str = "The others have until the round ends."
    wait_failed: str = "A technical fault is holding up the next tasks."
    wait_limit: str = (
        "Please keep this page open. It checks again by itself, for {minutes} min more at most."
    )
    wait_place: str = "You are number {place} in the queue."
    wait_offline: str = "We cannot reach the study just now. We will keep trying."
    saved_so_far: str = "Your answers so far are saved."
    cannot_wait: str = "I cannot wait"
    leave_queue_title: str = "Leave the queue?"
    leave_queue: str = "If you stop here, you give up your place and go to the last page."
    keep_waiting: str = "Keep waiting"
    check_again: str = "Check now"
    stop: str = "Stop here"

    moving: str = "You began in another browser. If you agree, you go on in this one instead."

    begun_here: str = "This browser has been used for the study, and this is where it left off."
    someone_else: str = "Not you? Start as someone else"
    people_title: str = "Who is taking part?"
    people: str = (
        "If you have not taken part yet, you can start now. Those who used this browser before you "
        "keep their answers and their codes."
    )
    start_anew: str = "Start as a new person"
    earlier_people: str = (
        "If you have begun in this browser, go back to your page. Person 1 was first."
    )
    go_on_as: str = "Person {number}"

    done_title: str = "Thank you"
    done: str = "Your answers are saved."
    saved_in_part: str = "The tasks that you sent are saved. The last one was not sent."
    sent_before: str = "That page had been sent already. Only the answers sent first are saved."
    declined_title: str = "You have chosen not to take part"
    declined: str = "That is fine. Thank you for looking."
    quiz_failed_title: str = "This study is not a match for you"
    quiz_failed: str = (
        "The answers did not match the instructions, so the study ends here. Thank you for trying."
    )
    full_title: str = "There is no task for you"
    full: str = "We are sorry: all places are taken. Thank you for coming."
    closed: str = "We are sorry: the study is closed. Thank you for coming."
    not_yet_title: str = "You did not get a task"
    not_yet: str = "The study is not over, so you can try again, now or later."
    come_back_declined: str = "I have changed my mind"
    come_back_full: str = "Try again"
    come_back_done: str = "Ask for another task"
    code: str = "Your code"
    hand_in_by_button: str = (
        "To finish, return to the site that sent you here. If it asks for a code, enter this one."
    )
    hand_in_by_hand: str = (
        "Copy this code or take a picture of it. Give it to whoever invited you, or enter it on "
        "the site that sent you here."
    )
    leave: str = "Return and hand in"

    error_title: str = "That did not work"
    bad_link: str = (
        "This link is not complete, or is for another study. Please open the link that you were "
        "given."
    )
    id_in_use: str = "You have already started in another browser. Please go on there."
    find_return_code: str = (
        "To go on here instead, open your link in the browser in which you began. It then shows a "
        "key at the top of the page."
    )
    return_code: str = "To go on in another browser, open your link there and enter this key:"
    return_code_label: str = "Your key"
    bad_return_code: str = "That key is not right, or is no longer valid."
    ask_researcher: str = "If you cannot go on, ask the researcher to let you in again."
    no_cookie: str = (
        "This page belongs to another browser, or its cookie is missing. Please allow cookies, "
        "then open the link that you were given."
    )
    open_study: str = "Open the study"
    bad_answers: str = (
        "Those answers do not fit the page, so nothing was stored. Please go back and try again."
    )
    busy: str = "We could not take that just now. Please wait a minute, then reload this page."
