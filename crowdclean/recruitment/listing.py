"""The study's counterpart on Prolific: its draft, its price, and publishing it."""

import html
import math
from dataclasses import dataclass
from typing import Any

from crowdclean.core.errors import PlatformError, StudyError
from crowdclean.core.states import Outcome
from crowdclean.recruitment.links import make_code, make_join_link, sign
from crowdclean.recruitment.prolific import Prolific, UnknownResultError
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy

_SETTLE_SECONDS = 120  # After this long, a creation that Prolific does not list has not happened.
_PAID = [{"action": "MANUALLY_REVIEW"}]
_CODES = {
    Outcome.DONE: ("COMPLETED", _PAID),
    Outcome.FULL: ("OTHER", _PAID),
    Outcome.DECLINED: (
        "NO_CONSENT",
        [{"action": "REQUEST_RETURN", "return_reason": "Did not consent"}],
    ),
    Outcome.QUIZ_FAILED: (
        "OTHER",
        [{"action": "REQUEST_RETURN", "return_reason": "Comprehension check not passed"}],
    ),
}


@dataclass(frozen=True)
class Quote:
    """What the whole design would cost, in the account's currency."""

    n_people: int
    cost: float
    budget: float
    hourly_pay: float


def read_listing(study: StoredStudy) -> dict[str, Any]:
    with study.read() as transaction:
        return transaction.read_listing()


def update_listing(study: StoredStudy, **changes: Any) -> None:
    with study.write() as transaction:
        transaction.update_study(listing=transaction.read_listing() | changes)


def read_money(study: StoredStudy) -> tuple[int, int]:
    """The reward and the budget in cents."""
    recruitment = study.settings.recruitment
    if study.simulated or not (recruitment.reward and recruitment.budget):
        raise StudyError(
            f"{study.name} does not recruit through Prolific's API. That needs a live study with a budget."
        )
    return round(100 * recruitment.reward), round(100 * recruitment.budget)


def quote(study: StoredStudy, prolific: Prolific) -> Quote:
    reward, budget = read_money(study)
    n_people = study.settings.n_people
    return Quote(
        n_people,
        prolific.price(reward, n_people) / 100,
        budget / 100,
        reward * 0.6 / study.settings.recruitment.minutes,
    )


def create_draft(study: StoredStudy, prolific: Prolific) -> str:
    """The id of the study's draft, which has one place. Repeating or interrupting this never makes a second."""
    draft = _describe(study)
    if known := read_listing(study).get("id"):
        return str(known)
    found = next(
        (
            each
            for each in prolific.list_all("studies/")
            if each.get("internal_name") == draft["internal_name"]
        ),
        None,
    )
    if found is None:
        with study.write() as transaction:
            listing = transaction.read_listing()
            if (
                listing.get("id")
                or transaction.now < listing.get("creating_since", -math.inf) + _SETTLE_SECONDS
            ):
                raise PlatformError(
                    "An earlier try at making the draft may still arrive. Run this again in two minutes."
                )
            transaction.update_study(listing=listing | {"creating_since": transaction.now})
        try:
            found = prolific.call("POST", "studies/", json=draft, repeatable=False)
        except PlatformError as error:
            if not isinstance(error, UnknownResultError):
                update_listing(study, creating_since=-_SETTLE_SECONDS)
            raise
    update_listing(study, id=found["id"])
    return str(found["id"])


def publish(study: StoredStudy, prolific: Prolific) -> None:
    """Make the draft public. From here on, the server opens places and money is spent."""
    reward, budget = read_money(study)
    listed = prolific.call("GET", f"studies/{create_draft(study, prolific)}/")
    if listed["status"] == "UNPUBLISHED":
        if listed["reward"] != reward:
            raise StudyError(
                f"The draft's reward is {listed['reward']} cents, not {reward}. Set it back on Prolific."
            )
        if prolific.price(reward, listed["total_available_places"]) > budget:
            raise StudyError(
                "The draft's places cost more than the budget. Set them back to 1 on Prolific, or raise the budget."
            )
        prolific.move_study(listed["id"], "PUBLISH")


def _describe(study: StoredStudy) -> dict[str, Any]:
    recruitment = study.settings.recruitment
    wording = study.settings.wording
    return {
        "name": wording.title,
        "internal_name": f"crowdclean {study.name} {sign(study, 'listing')[:12]}",
        "description": html.escape(
            fill(wording.consent, minutes=f"{recruitment.minutes:g}")
        ).replace("\n\n", "<br><br>"),
        "external_study_url": make_join_link(study, ""),
        "prolific_id_option": "url_parameters",
        "total_available_places": 1,
        "estimated_completion_time": math.ceil(recruitment.minutes),
        "reward": read_money(study)[0],
        "completion_codes": [
            {"code": make_code(study, outcome), "code_type": kind, "actions": actions}
            for outcome, (kind, actions) in _CODES.items()
        ],
        **({"project": recruitment.project} if recruitment.project else {}),
    }
