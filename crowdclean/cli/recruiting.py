"""Commands for links, Prolific and pay."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from crowdclean.cli.options import Database, Name, Yes, find_study
from crowdclean.cli.printing import print_csv, say
from crowdclean.core.errors import PlatformError
from crowdclean.core.states import Outcome

if TYPE_CHECKING:
    from crowdclean.recruitment.payments import Debt
    from crowdclean.storage import StoredStudy

logger = logging.getLogger(__name__)


def links(
    name: Name,
    url: Annotated[
        str | None,
        typer.Option(
            help="The server's address, if the study file has no public_url.",
            show_default="where it was last served",
        ),
    ] = None,
    db: Database = None,
) -> None:
    """Print the link and codes to give a platform or, as CSV, each listed person's link."""
    from crowdclean.recruitment import invitations

    if url:
        invitations.require_server_url(url, source="--url")
    study = find_study(name, db)
    last_served_at = invitations.recall_server_url(study)
    server_url = url or last_served_at
    if invitations.opens_only_here(study, server_url):
        logger.warning(
            "Only this machine can open links to this address. "
            "For other people, set public_url in the study file and serve it again."
        )
    invitation = invitations.make_invitation(study, server_url)
    if invitation.link is None:
        _print_personal_links(study, server_url)
        return
    say(invitation.link)
    _print_codes(study)
    if invitation.advice:
        logger.warning("%s", invitation.advice)


def draft(name: Name, db: Database = None) -> None:
    """Create the study's draft on Prolific and show its cost. Nothing is spent."""
    _draft_and_quote(find_study(name, db))


def publish(name: Name, yes: Yes = False, db: Database = None) -> None:
    """Publish the draft on Prolific, after you confirm. From then on, the server opens places."""
    from crowdclean.recruitment import listing
    from crowdclean.recruitment.prolific import Prolific

    study = find_study(name, db)
    _draft_and_quote(study)
    if not yes:
        typer.confirm("Publish it, and spend up to the budget?", abort=True)
    with Prolific() as prolific:
        is_new = listing.publish(study, prolific)
    if is_new:
        say("Published. Keep the server running: it opens places as slots become ready.")
    else:
        say("It had been published or scheduled before, so nothing has changed.")


def owed(name: Name, db: Database = None) -> None:
    """Print, as CSV, everyone who is owed pay or credit, and whether they have been approved."""
    from crowdclean.recruitment import payments

    study = find_study(name, db)
    try:
        payments.refresh_debts(study)
    except PlatformError as error:
        logger.warning("This list may miss what you have paid on Prolific. %s", error)
    _print_debts(payments.list_debts(study))


def approve(name: Name, yes: Yes = False, db: Database = None) -> None:
    """Approve everyone who is owed: on Prolific through its API, otherwise only in the records."""
    from crowdclean.recruitment import payments

    study = find_study(name, db)
    payments.refresh_debts(study)
    before = payments.list_debts(study)
    n_approved_before = sum(debt.approved for debt in before)
    if not yes:
        typer.confirm(f"Approve the {len(before) - n_approved_before} who are owed?", abort=True)
    still_owed = payments.approve(study)
    n_approved_now = sum(debt.approved for debt in payments.list_debts(study))
    say(f"Approved: {n_approved_now - n_approved_before}.")
    if still_owed:
        say(
            "Still owed. Run this again for those who are active or awaiting review; "
            "pay the others on Prolific, where a bonus of the full reward settles it:"
        )
        _print_debts(still_owed)


def _print_personal_links(study: "StoredStudy", server_url: str) -> None:
    import pandas as pd

    from crowdclean.recruitment.links import make_personal_links

    personal_links = make_personal_links(study, server_url)
    print_csv(pd.DataFrame(personal_links.items(), columns=["participant", "link"]))


def _print_codes(study: "StoredStudy") -> None:
    """Print each outcome's code. With a plain link, only the study file's own codes are in use."""
    from crowdclean.recruitment.links import make_code

    recruitment = study.settings.recruitment
    for outcome in Outcome:
        if recruitment.platform != "link" or outcome in recruitment.codes:
            say(f"Code for {outcome}: {make_code(study, outcome)}")


def _draft_and_quote(study: "StoredStudy") -> None:
    from crowdclean.recruitment import listing
    from crowdclean.recruitment.prolific import Prolific

    # Missing pay or budget is refused before Prolific is asked.
    listing.read_reward_and_budget(study)
    with Prolific() as prolific:
        quote = listing.quote(study, prolific)
        draft = listing.create_draft(study, prolific)
    say(f"The study on Prolific: {draft}")
    say(
        f"{quote.n_people} people cost {quote.cost:,.2f} with fees, "
        f"at {quote.hourly_pay:.2f} an hour. The budget is {quote.budget:,.2f}."
    )
    if quote.cost > quote.budget:
        say(
            "! The budget does not cover the design, "
            "so recruiting will stop before the study is full."
        )


def _print_debts(debts: Sequence["Debt"]) -> None:
    import pandas as pd

    from crowdclean.recruitment.payments import Debt

    print_csv(pd.DataFrame(debts, columns=Debt._fields))
