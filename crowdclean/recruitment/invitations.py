"""What to tell a researcher about the workers' link, so that they hand out one that works."""

import re
from typing import NamedTuple

from crowdclean.core.errors import SettingsError, StudyError
from crowdclean.recruitment.links import make_join_link
from crowdclean.recruitment.listing_record import read_listing, update_listing
from crowdclean.runner.labelling import make_label_path
from crowdclean.storage import StoredStudy

_DEFAULT_SERVER_URL = "http://127.0.0.1:8000"
_SERVER_URL = re.compile(r"https?://[^/?#\s]+/?")
_LOOPBACK_LINK = re.compile(r"https?://(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])[:/]")
_PLATFORM_NAMES = {"prolific": "Prolific", "sona": "SONA", "connect": "Connect"}

# For a study whose people are in one room, but whose link opens only on the server's computer.
HOW_TO_LET_PHONES_IN = (
    "To let phones in, put this computer on the same Wi-Fi as they are, stop the server, and serve "
    "again with --host 0.0.0.0. Nothing is lost by that."
)


class Invitation(NamedTuple):
    """The way into a study.

    Attributes:
        link: The link for all its workers, or None if each has a personal one.
        advice: What it takes to get in, or None if the link opens as it is.
    """

    link: str | None
    advice: str | None


def make_invitation(study: StoredStudy, server_url: str) -> Invitation:
    """Return the way into a live study.

    Args:
        study: The study.
        server_url: The server's address. The study's `public_url` is used instead if it is set.
    """
    if study.settings.recorded.labelling:
        server = (study.settings.recruitment.public_url or server_url).rstrip("/")
        return Invitation(server + make_label_path(study), None)
    if study.settings.recruitment.participants:
        advice = f"Each person has a link of their own. `crowdclean links {study.name}` lists them."
        return Invitation(None, advice)
    return Invitation(make_join_link(study, server_url), _advise(study))


def require_server_url(url: str, *, source: str) -> None:
    """Refuse an address from which no working link can be made. `source` says where it was given.

    Raises:
        SettingsError: It lacks a scheme, or has a path, which the server's own links would drop.
    """
    if not _SERVER_URL.fullmatch(url):
        raise SettingsError(
            f"{source} is {url}, which is not a server's address. "
            "Write it like https://study.example.org, with no path."
        )


def opens_only_here(study: StoredStudy, server_url: str) -> bool:
    """Return whether the study's links are of no use on any other machine."""
    return bool(_LOOPBACK_LINK.match(make_join_link(study, server_url)))


def choose_server_url(study: StoredStudy, opened_at: str) -> str:
    """Return the address for the links on a page that was opened at this address.

    The server's own computer may have opened it by loopback, while others can reach it too.
    """
    served_at = recall_server_url(study)
    if opens_only_here(study, opened_at) and not opens_only_here(study, served_at):
        return served_at
    return opened_at


def remember_server_url(study: StoredStudy, server_url: str) -> None:
    """Store where the study is being served, for commands that print its links later."""
    update_listing(study, server_url=server_url)


def recall_server_url(study: StoredStudy) -> str:
    """Return where the study was last served.

    Raises:
        StudyError: The study is simulated, so no link leads to it.
    """
    if study.simulated:
        raise StudyError(
            f"{study.name} is a simulation, which takes no people. Serve its study file first."
        )
    return str(read_listing(study).get("server_url", _DEFAULT_SERVER_URL))


def _advise(study: StoredStudy) -> str | None:
    recruitment = study.settings.recruitment
    if recruitment.budget:
        return (
            "This link opens only for people whom Prolific sends. "
            f"`crowdclean draft {study.name}` gives it to Prolific."
        )
    if recruitment.platform in _PLATFORM_NAMES:
        platform = _PLATFORM_NAMES[recruitment.platform]
        return f"This link does not open as it is. Give it to {platform}, which completes it."

    parameters = []
    if recruitment.id_parameter:
        parameters.append(f"{recruitment.id_parameter}=THEIR_ID")
    if recruitment.study_id:
        parameters.append(f"{recruitment.study_parameter}={recruitment.study_id}")
    if not parameters:
        return None
    return f"This link does not open as it is. Add ?{'&'.join(parameters)} for each person."
