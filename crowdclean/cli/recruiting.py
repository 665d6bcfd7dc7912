"""Commands for links, Prolific and pay."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from crowdclean.cli.options import Database, Name, Yes, find_study
from crowdclean.cli.printing import print_csv, say
from crowdclean.core.states import Outcome

if TYPE_CHECKING:
    from crowdclean.recruitment.payments import Debt
    from crowdclean.storage import StoredStudy


def links(
    name: Name,
    url: Annotated[
        str, typer.Option(help="The server's address, if the study file has no public_url.")
    ] = "http://127.0.0.1:8000",
    db: Database = None,
) -> None:
    """Print the link and codes to give a platform or, as CSV, each listed person's link."""
    import pandas as pd

    from crowdclean.recruitment.links import TICKET, list_tickets, make_join_link

    study = find_study(name, db)
    link = make_join_link(study, url)
    rows = []
    for ticket, participant in list_tickets(study).items():
        rows.append({"participant": participant, "link": f"{link}?{TICKET}={ticket}"})
    if rows:
        print_csv(pd.DataFrame(rows))
    else:
        say(link)
        _print_codes(study)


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
        listing.publish(study, prolific)
    say("Published. Keep the server running: it opens places as slots become ready.")


def owed(name: Name, db: Database = None) -> None:
    """Print, as CSV, everyone who is owed pay or credit, and whether they have been approved."""
    from crowdclean.recruitment.payments import list_debts

    _print_debts(list_debts(find_study(name, db)))


def approve(name: Name, yes: Yes = False, db: Database = None) -> None:
    """Approve everyone who is owed: on Prolific through its API, otherwise only in the records."""
    from crowdclean.recruitment import payments

    study = find_study(name, db)
    unpaid = [debt for debt in payments.list_debts(study) if not debt.approved]
    if not yes:
        typer.confirm(f"Approve the {len(unpaid)} who are owed?", abort=True)
    still_owed = payments.approve(study)
    # More people may have finished in the meantime, so the difference can be negative.
    n_approved = max(0, len(unpaid) - len(still_owed))
    say(f"Approved: {n_approved}.")
    if still_owed:
        say(
            "Still owed. Run this again for those who are active; "
            "settle with the others on Prolific:"
        )
        _print_debts(still_owed)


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

    listing.read_reward_and_budget(
        study
    )  # Missing pay or budget is refused before Prolific is asked.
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
