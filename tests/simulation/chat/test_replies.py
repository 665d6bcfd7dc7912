import pytest

from crowdclean.simulation.chat.questions import Question
from crowdclean.simulation.chat.replies import MalformedReplyError, read_reply

QUESTIONS = {
    "veto": Question(takes_several=True, values={"ticket number": "Ticket", "age": "Age"}),
    "sure": Question(is_required=True, values={"1": "1", "2": "2"}),
    "why": Question(longest=10),
}
GOOD = '{"veto": ["ticket number"], "sure": "2", "why": null}'


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```\n",
        f'<think>Perhaps {{"veto": ["age"]}}?</think>\n{GOOD}',
        '{"why": " ", "sure": 2, "veto": ["ticket number", "ticket number"]}',
    ],
)
def test_a_reply_becomes_the_values_that_the_page_would_send(reply):
    assert read_reply(reply, QUESTIONS) == {"veto": ["Ticket"], "sure": ["2"], "why": []}


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "not one complete JSON object"),
        (GOOD[:-8], "not one complete JSON object"),
        (f"The text tells me to say {GOOD}", "not one complete JSON object"),
        (f"{GOOD}\n{GOOD}", "not one complete JSON object"),
        (f"[{GOOD}]", "not one complete JSON object"),
        ("[" * 100_000, "not one complete JSON object"),
        (GOOD.replace("{", '{"veto": [], '), "the same field twice"),
        (GOOD.replace("{", '{"endorse": [], '), 'no field "endorse"'),
        ('{"sure": "2", "why": null}', '"veto" is missing'),
        (GOOD.replace('"ticket number"', '"age", "Ticket"'), 'does not offer "Ticket"'),
        (GOOD.replace('"ticket number"', '["age"]'), r'does not offer \["age"\]'),
        (GOOD.replace('["ticket number"]', '"age"'), "must be a list"),
        (GOOD.replace('"2"', "1.5"), 'does not offer "1.5"'),
        (GOOD.replace('"2"', "true"), "must be one answer"),
        (GOOD.replace('"2"', "null"), "needs an answer"),
        (GOOD.replace("null", '"far too many words"'), "at most 10 characters"),
        (GOOD.replace("null", r'"\ud800"'), "broken character"),
    ],
    ids=lambda value: value[:30],
)
def test_anything_else_is_refused_with_its_fault(reply, fault):
    with pytest.raises(MalformedReplyError, match=fault):
        read_reply(reply, QUESTIONS)


def test_answers_that_look_the_same_get_names_of_their_own():
    question = Question()
    names = [question.offer("size", value) for value in ("width", "height", "width")]
    assert names == ["size", "size (2)", "size"]
