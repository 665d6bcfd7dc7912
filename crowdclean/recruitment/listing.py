"""The study's listing on Prolific: its draft, its price, and publishing it."""

import html
import math
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from crowdclean.core.errors import PlatformError, StudyError
from crowdclean.core.states import Outcome
from crowdclean.recruitment.links import make_code, make_join_link, sign
from crowdclean.recruitment.listing_record import read_listing, update_listing
from crowdclean.recruitment.prolific import Prolific, UnknownResultError
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy

# A draft that Prolific does not list this long after we asked for it was never created.
_SETTLE_SECONDS = 120

# What Prolific does with a submission that ends with each outcome's code.
_CODE_RULES: dict[Outcome, dict[str, Any]] = {
    Outcome.DONE: {"code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]},
    Outcome.FULL: {"code_type": "OTHER", "actions": [{"action": "MANUALLY_REVIEW"}]},
    Outcome.DECLINED: {
        "code_type": "NO_CONSENT",
        "actions": [{"action": "REQUEST_RETURN", "return_reason": "Did not consent"}],
    },
    Outcome.QUIZ_FAILED: {
        "code_type": "OTHER",
        "actions": [
            {"action": "REQUEST_RETURN", "return_reason": "Comprehension check not passed"}
        ],
    },
}


@dataclass(frozen=True)
class Quote:
    """What the whole design would cost, in the account's currency.

    Attributes:
        n_people: How many people the design needs.
        cost: What they cost together, with fees and tax.
        budget: The most that the study may spend.
        hourly_pay: What a person earns in an hour, if they take the expected time.
    """

    n_people: int
    cost: float
    budget: float
    hourly_pay: float


def read_reward_and_budget(study: StoredStudy) -> tuple[int, int]:
    """Return the reward and the budget, in cents.

    Raises:
        StudyError: The study does not recruit through Prolific's API.
    """
    recruitment = study.settings.recruitment
    if study.simulated or not recruitment.reward or not recruitment.budget:
        raise StudyError(
            f"{study.name} does not recruit through Prolific's API. "
            "That needs a live study with a budget."
        )
    return round(100 * recruitment.reward), round(100 * recruitment.budget)


def quote(study: StoredStudy, prolific: Prolific) -> Quote:
    """Ask Prolific what the whole design would cost. Nothing is created or spent."""
    reward_cents, budget_cents = read_reward_and_budget(study)
    n_people = study.settings.n_people
    cents_per_hour = reward_cents * 60 / study.settings.recruitment.minutes
    return Quote(
        n_people=n_people,
        cost=prolific.price(reward_cents, n_people) / 100,
        budget=budget_cents / 100,
        hourly_pay=cents_per_hour / 100,
    )


def create_draft(study: StoredStudy, prolific: Prolific) -> str:
    """Return the id of the study's draft on Prolific, creating it with one place if need be.

    Repeating or interrupting this never makes a second draft. The draft's internal name is unique
    to the study, so one whose creation was never confirmed is found again by that name.
    """
    description = _describe_draft(study)
    known_id = read_listing(study).get("id")
    if known_id:
        return str(known_id)
    draft = _find_draft(prolific, description["internal_name"])
    if draft is None:
        draft = _send_draft(study, prolific, description)
    update_listing(study, id=draft["id"])
    return str(draft["id"])


def publish(study: StoredStudy, prolific: Prolific) -> bool:
    """Make the draft public. From here on, the server opens places and money is spent.

    Returns:
        False if the study had been published or scheduled before. It is then left as it is.

    Raises:
        StudyError: The draft no longer agrees with the study, or its places exceed the budget.
    """
    draft = prolific.read_study(create_draft(study, prolific))
    if draft["status"] != "UNPUBLISHED":
        return False
    _check_draft(study, prolific, draft)
    prolific.move_study(draft["id"], "PUBLISH")
    return True


def leads_to_study(listed: Any, study: StoredStudy) -> bool:
    """Return whether a listing's link has the study's address, and the parameters that it needs."""
    listed_address, _, listed_query = listed["external_study_url"].partition("?")
    own_address, _, own_query = make_join_link(study, "").partition("?")
    missing = set(parse_qsl(own_query)) - set(parse_qsl(listed_query))
    return listed_address == own_address and not missing


def _check_draft(study: StoredStudy, prolific: Prolific, draft: Any) -> None:
    """Refuse a draft that has been changed in a way that publishing would make permanent."""
    reward_cents, budget_cents = read_reward_and_budget(study)
    if not leads_to_study(draft, study):
        raise StudyError(
            f"The draft's link is {draft['external_study_url']}. "
            f"Set it to {make_join_link(study, '')} on Prolific."
        )
    limits = draft.get("submissions_config") or {}
    if limits.get("max_submissions_per_participant") not in (1, None):
        raise StudyError(
            "The draft lets a person take part more than once, which would pay them again for "
            "the same work. Set it back to once on Prolific."
        )
    if draft["reward"] != reward_cents:
        raise StudyError(
            f"The draft's reward is {draft['reward']} cents, not {reward_cents}. "
            "Set it back on Prolific."
        )
    if prolific.price(reward_cents, draft["total_available_places"]) > budget_cents:
        raise StudyError(
            "The draft's places cost more than the budget. "
            "Set them back to 1 on Prolific, or raise the budget."
        )


def _find_draft(prolific: Prolific, internal_name: str) -> dict[str, Any] | None:
    for listed in prolific.list_all("studies/"):
        if listed.get("internal_name") == internal_name:
            return listed
    return None


def _send_draft(study: StoredStudy, prolific: Prolific, description: dict[str, Any]) -> Any:
    _claim_creation(study)
    try:
        return prolific.call("POST", "studies/", json=description, repeatable=False)
    except UnknownResultError:
        raise  # The draft may yet appear, so the claim stands.
    except PlatformError:
        update_listing(study, creating_since=-_SETTLE_SECONDS)  # The next try need not wait.
        raise


def _claim_creation(study: StoredStudy) -> None:
    """Record that the draft is being created, unless an earlier request may still succeed."""
    with study.write() as transaction:
        listing = transaction.read_listing()
        settled_at = listing.get("creating_since", -math.inf) + _SETTLE_SECONDS
        if listing.get("id") or transaction.now < settled_at:
            raise PlatformError(
                "An earlier try at making the draft may still arrive. "
                "Run this again in two minutes."
            )
        transaction.update_study(listing=listing | {"creating_since": transaction.now})


def _describe_draft(study: StoredStudy) -> dict[str, Any]:
    """Return the body of the request that creates the draft."""
    recruitment = study.settings.recruitment
    wording = study.settings.wording
    reward_cents, _ = read_reward_and_budget(study)
    consent = fill(wording.consent, minutes=f"{recruitment.minutes:g}")
    codes = [{"code": make_code(study, outcome), **rule} for outcome, rule in _CODE_RULES.items()]
    description = {
        "name": wording.title,
        "internal_name": f"crowdclean {study.name} {sign(study, 'listing')[:12]}",
        "description": _mark_up(consent),
        "external_study_url": make_join_link(study, ""),
        "prolific_id_option": "url_parameters",
        "total_available_places": 1,
        "estimated_completion_time": math.ceil(recruitment.minutes),
        "reward": reward_cents,
        "completion_codes": codes,
    }
    if recruitment.project:
        description["project"] = recruitment.project
    return description


def _mark_up(text: str) -> str:
    """Return text as HTML with a paragraph for each line. Prolific has no tag for a line break."""
    lines = [line.strip() for line in text.splitlines()]
    return "".join(f"<p>{html.escape(line, quote=False)}</p>" for line in lines if line)
