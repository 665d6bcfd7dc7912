"""Links in and out: personal links, each outcome's code, and the way back to the platform."""

import hmac
from typing import NamedTuple
from urllib.parse import quote

from crowdclean.core.states import Outcome
from crowdclean.settings import Recruitment
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, WorkerRecord

TICKET = "ticket"  # The query parameter of a personal link.
RETURN_CODE = "return_code"  # The one of a link that leads a worker back to their place.

_RETURN_CODE_LENGTH = 10
_TICKET_LENGTH = 24
_CODE_LENGTH = 8
_PROLIFIC_RETURN_URL = "https://app.prolific.com/submissions/complete?cc={code}"


class Exit(NamedTuple):
    """What a worker gets on their last page.

    Attributes:
        code: The completion code to hand in.
        url: The address that leads back to the platform, if there is one.
    """

    code: str
    url: str | None


def sign(study: StoredStudy, *words: str) -> str:
    """Return a hexadecimal signature of the words, which takes the study's secret to make."""
    message = "\n".join(words)
    return hmac.digest(study.secret.encode(), message.encode(), "sha256").hex()


def make_join_link(study: StoredStudy, base_url: str) -> str:
    """Return the link to hand out, with the placeholders that the platform fills in.

    Args:
        study: The study to join.
        base_url: The server's address. The study's `public_url` is used instead if it is set.
    """
    recruitment = study.settings.recruitment
    server = (recruitment.public_url or base_url).rstrip("/")
    link = f"{server}/join/{quote(study.name)}"
    placeholders = _list_placeholders(recruitment)
    query = "&".join(f"{name}={placeholder}" for name, placeholder in placeholders if name)
    if not query:
        return link
    return f"{link}?{query}"


def make_return_code(study: StoredStudy, worker: WorkerRecord) -> str:
    """Return a code, short enough to type, that opens a worker's place in any browser."""
    signature = sign(study, RETURN_CODE, worker.key)[:_RETURN_CODE_LENGTH]
    return f"{worker.number}-{signature.upper()}"


def make_return_link(study: StoredStudy, worker: WorkerRecord, base_url: str) -> str:
    """Return a link that opens a worker's place in any browser. `base_url` is as for joining."""
    address, _, _ = make_join_link(study, base_url).partition("?")
    return f"{address}?{RETURN_CODE}={make_return_code(study, worker)}"


def list_tickets(study: StoredStudy) -> dict[str, str]:
    """Return each listed participant's name, by the ticket in their personal link.

    The result is empty if the study has no list of participants.
    """
    list_name = study.settings.recruitment.participants
    if not list_name:
        return {}
    with study.read() as transaction:
        names = transaction.documents.read_lists()[list_name]
    return {sign(study, TICKET, name)[:_TICKET_LENGTH]: name for name in names}


def make_personal_links(study: StoredStudy, base_url: str) -> dict[str, str]:
    """Return each listed participant's link, by their name."""
    link = make_join_link(study, base_url)
    return {name: f"{link}?{TICKET}={ticket}" for ticket, name in list_tickets(study).items()}


def make_code(study: StoredStudy, outcome: Outcome, worker: WorkerRecord | None = None) -> str:
    """Return the completion code for an outcome: the study file's, or else a generated one.

    A platform expects one code from everybody. Without a platform, each worker gets a generated
    code of their own, so that they cannot pass it on.
    """
    recruitment = study.settings.recruitment
    if outcome in recruitment.codes:
        return recruitment.codes[outcome]
    owner = ""
    if worker and recruitment.platform == "link":
        owner = worker.name
    return sign(study, "code", outcome, owner)[:_CODE_LENGTH].upper()


def find_exit(study: StoredStudy, worker: WorkerRecord) -> Exit:
    """Return the code and the return address for a worker who has reached an outcome."""
    assert worker.outcome
    recruitment = study.settings.recruitment
    code = make_code(study, worker.outcome, worker)
    template = recruitment.return_urls.get(worker.outcome)
    if template is None and recruitment.platform == "prolific":
        template = _PROLIFIC_RETURN_URL
    found_no_slot = worker.outcome is Outcome.FULL
    if template is None and found_no_slot and recruitment.platform in ("sona", "connect"):
        template = recruitment.return_urls.get(Outcome.DONE)  # They came, so they are owed.
    if template is None:
        return Exit(code, url=None)
    url = fill(template, id=quote(worker.participant or "", safe=""), code=quote(code, safe=""))
    return Exit(code, url)


def _list_placeholders(recruitment: Recruitment) -> list[tuple[str | None, str]]:
    """Return query parameters, each with the text that the platform replaces with its value."""
    if recruitment.platform == "prolific":
        return [
            (recruitment.id_parameter, "{{%PROLIFIC_PID%}}"),
            (recruitment.session_parameter, "{{%SESSION_ID%}}"),
            (recruitment.study_parameter, "{{%STUDY_ID%}}"),
        ]
    if recruitment.platform == "sona":
        return [(recruitment.id_parameter, "%SURVEY_CODE%")]
    return []
