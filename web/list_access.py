"""Who may open a word list, and under which name.

A list has a token of its own, so a colleague who is invited to it gets nothing else on the server.
"""

import secrets
from urllib.parse import quote

from flask import session

from crowdclean.recruitment.links import sign
from crowdclean.runner import marking
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.web import researcher

_TOKEN_LENGTH = 32
_GUEST = "Guest "


def make_list_token(study: StoredStudy) -> str:
    """Return the token that opens this study's word list."""
    return sign(study, "word list")[:_TOKEN_LENGTH]


def make_list_link(study: StoredStudy, server_url: str, *, as_researcher: bool = False) -> str:
    """Return the link to a study's word list.

    Args:
        study: The study.
        server_url: The server's address. The study's `public_url` is used instead if it is set.
        as_researcher: Give the researcher's token, which also opens the dashboard.
    """
    server = (study.settings.recruitment.public_url or server_url).rstrip("/")
    token = study.store.get_secret("researcher") if as_researcher else make_list_token(study)
    return f"{server}/list/{quote(study.name)}/?token={token}"


def admit(study: StoredStudy) -> bool:
    """Return whether the request has a token or a cookie for the list. If so, it gets a name.

    The name is only in the cookie until it is used, so a link preview adds nobody to the team.
    """
    researcher.accept_token()
    if researcher.has_token(make_list_token(study)):
        session[_name_field(study, "invited")] = True
    is_admitted = "researcher" in session or _name_field(study, "invited") in session
    if is_admitted and _name_field(study, "name") not in session:
        session.permanent = True
        session[_name_field(study, "name")] = f"{_GUEST}{10_000 + secrets.randbelow(90_000)}"
    return is_admitted


def get_name(study: StoredStudy) -> str:
    """Return the name under which this browser marks."""
    return str(session[_name_field(study, "name")])


def is_guest(name: str) -> bool:
    """Return whether a name is one that `admit` made up."""
    return name.startswith(_GUEST) and name.removeprefix(_GUEST).isdigit()


def set_name(study: StoredStudy, name: str) -> None:
    """Mark under this name from now on. A guest takes their earlier steps along."""
    earlier = get_name(study)
    member = marking.join_team(study, name, formerly=earlier if is_guest(earlier) else None)
    session[_name_field(study, "name")] = member.participant


def join(study: StoredStudy) -> WorkerRecord:
    """Return the member of the team whom this browser is."""
    return marking.join_team(study, get_name(study))


def _name_field(study: StoredStudy, what: str) -> str:
    return f"list {study.id} {what}"
