"""The links that a running server hands out."""

import logging
from dataclasses import dataclass, field
from urllib.parse import quote

from crowdclean.recruitment.invitations import (
    HOW_TO_LET_PHONES_IN,
    make_invitation,
    opens_only_here,
)
from crowdclean.runner.together.sentences import describe_earlier_use
from crowdclean.runner.together.status import describe_round
from crowdclean.storage import Store, StoredStudy
from crowdclean.web.list_access import make_list_link

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Links:
    """The addresses of a running server, which `serve` passes to `on_ready`.

    They begin with a study's `public_url` if it has one, and otherwise with the host and port.

    Attributes:
        workers: The link to hand out for each study, by the study's name. For Prolific and SONA
            it holds the placeholders that the platform fills in. A study with a list of
            participants is left out, because it has only personal links.
        researcher: The link to the dashboard. It holds a secret token, and anyone who has it can
            read and control every study in the database.
        advice: How people get in, for each study that has no link that opens as it is.
        projectors: The link to the projector page of each study with `together`. It holds no
            token. Without `show_results` it opens only in a browser that has opened the dashboard.
        warning: What to do if phones cannot open a study with `together`, or if it is not fresh.
        lists: Your own link to each word list, which holds the dashboard's token. The link for
            colleagues, which opens only the list, is among `workers`.
    """

    workers: dict[str, str]
    researcher: str
    advice: dict[str, str] = field(default_factory=dict)
    projectors: dict[str, str] = field(default_factory=dict)
    warning: str | None = None
    lists: dict[str, str] = field(default_factory=dict)


def log_links(links: Links) -> None:
    """Log the links as a warning, which shows even if logging has not been set up."""
    logger.warning("Serving: %s", links)


def make_links(store: Store, studies: list[StoredStudy], server_url: str) -> Links:
    """Return the links of these studies, on a server that answers at `server_url`."""
    workers = {}
    advice = {}
    lists = {}
    for study in studies:
        if study.settings.is_open_ended:
            workers[study.name] = make_list_link(study, server_url)
            lists[study.name] = make_list_link(study, server_url, as_researcher=True)
            continue
        invitation = make_invitation(study, server_url)
        if invitation.link:
            workers[study.name] = invitation.link
        if invitation.advice:
            advice[study.name] = invitation.advice
    dashboard_url = (_find_public_url(studies) or server_url).rstrip("/")
    researcher = f"{dashboard_url}/researcher/?token={store.get_secret('researcher')}"

    classes = [study for study in studies if study.settings.crowd.together]
    projectors = {study.name: f"{dashboard_url}/projector/{quote(study.name)}" for study in classes}
    warning = _warn_lecturer(classes, server_url)
    return Links(workers, researcher, advice, projectors, warning, lists)


def _warn_lecturer(classes: list[StoredStudy], server_url: str) -> str | None:
    lines = [describe_earlier_use(study.name, describe_round(study)) for study in classes]
    if any(opens_only_here(study, server_url) for study in classes):
        lines.append(f"Only this computer can open these links. {HOW_TO_LET_PHONES_IN}")
    return "\n".join(filter(None, lines)) or None


def _find_public_url(studies: list[StoredStudy]) -> str | None:
    for study in studies:
        if study.settings.recruitment.public_url:
            return study.settings.recruitment.public_url
    return None
