"""Reading a chat model's reply as a filled-in form. It is used whole, or not at all."""

import json
import re
from collections.abc import Mapping
from typing import Any

from crowdclean.simulation.chat.questions import Question

# Reasoning that some servers leave before the reply, and the code fence that many models add.
_WRAPPING = re.compile(r"(?:<think>.*?</think>\s*)?(?:```(?:json)?(.*)```|(.*))", re.DOTALL)
_LONGEST_QUOTE = 80


class MalformedReplyError(Exception):
    """A reply does not fill in the form. The message is written for the chat model."""


def read_reply(reply: str, questions: Mapping[str, Question]) -> dict[str, list[str]]:
    """Return the values to send for each field.

    The whole reply must be the JSON object. One that merely stands somewhere in it could be a
    quotation from a document.

    Raises:
        MalformedReplyError: It names every fault that was found.
    """
    given = _parse(reply)
    faults = [f"There is no field {_quote(name)}." for name in given if name not in questions]
    form = {}
    for name, question in questions.items():
        if name not in given:
            faults.append(f'The field "{name}" is missing.')
            continue
        try:
            form[name] = _read_answer(given[name], question)
        except MalformedReplyError as fault:
            faults.append(f'"{name}": {fault}')
    if faults:
        raise MalformedReplyError(" ".join(faults))
    return form


def _parse(reply: str) -> dict[str, Any]:
    match = _WRAPPING.fullmatch(reply.strip())
    assert match
    try:
        # A number stays as it is written, so 4 is the answer "4" on a scale.
        given = json.loads(
            match[1] or match[2] or "",
            object_pairs_hook=_refuse_repeats,
            parse_int=str,
            parse_float=str,
        )
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise MalformedReplyError("It was not one complete JSON object with nothing around it.")
    return given


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    given = dict(pairs)
    if len(given) < len(pairs):
        raise MalformedReplyError("It had the same field twice.")
    return given


def _read_answer(answer: Any, question: Question) -> list[str]:
    if question.takes_several:
        if not isinstance(answer, list):
            raise MalformedReplyError("this must be a list.")
        return _find_values(answer, question)
    if answer is None or (isinstance(answer, str) and not answer.strip()):
        if question.is_required:
            raise MalformedReplyError("this needs an answer.")
        return []
    if not isinstance(answer, str):
        raise MalformedReplyError("this must be one answer, in quotes.")
    if question.values:
        return _find_values([answer], question)
    if question.longest and len(answer) > question.longest:
        raise MalformedReplyError(f"this can have at most {question.longest} characters.")
    if re.search(r"[\ud800-\udfff]", answer):
        raise MalformedReplyError("this has a broken character.")
    return [answer]


def _find_values(answers: list[Any], question: Question) -> list[str]:
    values = []
    unknown = []
    for answer in answers:
        if isinstance(answer, str) and answer in question.values:
            values.append(question.values[answer])
        else:
            unknown.append(_quote(answer))
    if unknown:
        raise MalformedReplyError(f"the page does not offer {', '.join(unknown)} for this field.")
    return list(dict.fromkeys(values))


def _quote(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:_LONGEST_QUOTE]
