"""Links in and out: personal links, each outcome's code, and the way back to the platform."""

import hmac
from typing import NamedTuple
from urllib.parse import quote

from crowdclean.core.states import Outcome
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, WorkerRecord

TICKET = "ticket"
_PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
_PLACEHOLDERS = {
    "prolific": ("{{%PROLIFIC_PID%}}", "{{%SESSION_ID%}}", "{{%STUDY_ID%}}"),
    "sona": ("%SURVEY_CODE%", "", ""),
}


class Exit(NamedTuple):
    code: str
    url: str | None


def sign(study: StoredStudy, *words: str) -> str:
    """A value that only the holder of the study's secret can make."""
    return hmac.digest(study.secret.encode(), "\n".join(words).encode(), "sha256").hex()


def make_join_link(study: StoredStudy, base_url: str) -> str:
    """The link to hand out, with the placeholders that the platform fills in."""
    recruitment = study.settings.recruitment
    parameters = (
        recruitment.id_parameter,
        recruitment.session_parameter,
        recruitment.study_parameter,
    )
    pairs = zip(parameters, _PLACEHOLDERS.get(recruitment.platform, ()), strict=False)
    query = "&".join(f"{name}={placeholder}" for name, placeholder in pairs if name and placeholder)
    return f"{(recruitment.public_url or base_url).rstrip('/')}/join/{quote(study.name)}{'?' if query else ''}{query}"


def list_tickets(study: StoredStudy) -> dict[str, str]:
    """Each listed participant, by the ticket in their personal link."""
    if not (path := study.settings.recruitment.participants):
        return {}
    with study.read() as transaction:
        return {
            sign(study, TICKET, name)[:24]: name
            for name in transaction.documents.read_lists()[path]
        }


def make_code(study: StoredStudy, outcome: Outcome, worker: WorkerRecord | None = None) -> str:
    """The study's code for an outcome. Without a platform it is personal, so that it cannot be passed on."""
    recruitment = study.settings.recruitment
    personal = worker.name if worker and recruitment.platform == "link" else ""
    return recruitment.codes.get(outcome) or sign(study, "code", outcome, personal)[:8].upper()


def find_exit(study: StoredStudy, worker: WorkerRecord) -> Exit:
    assert worker.outcome
    recruitment = study.settings.recruitment
    code = make_code(study, worker.outcome, worker)
    url = recruitment.return_urls.get(
        worker.outcome, _PROLIFIC_RETURN if recruitment.platform == "prolific" else None
    )
    return Exit(
        code,
        url and fill(url, id=quote(worker.participant or "", safe=""), code=quote(code, safe="")),
    )
