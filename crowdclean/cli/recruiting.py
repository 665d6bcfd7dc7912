"""Commands for links, Prolific and pay."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from crowdclean.cli.options import Database, Name, Yes, find_study
from crowdclean.cli.printing import say

if TYPE_CHECKING:
    from crowdclean.storage import StoredStudy


def links(
    name: Name,
    url: Annotated[
        str, typer.Option(help="The server's address, if the study file has no public_url.")
    ] = "http://127.0.0.1:8000",
    db: Database = None,
) -> None:
    """Print the link and codes to give a platform or, as CSV, each listed person's link."""
    from crowdclean.core.states import Outcome
    from crowdclean.recruitment.links import TICKET, list_tickets, make_code, make_join_link

    study = find_study(name, db)
    link = make_join_link(study, url)
    if tickets := list_tickets(study):
        _print_csv(
            [(person, f"{link}?{TICKET}={ticket}") for ticket, person in tickets.items()],
            ["participant", "link"],
        )
        return
    say(link)
    for outcome in Outcome:
        if (
            study.settings.recruitment.platform != "link"
            or outcome in study.settings.recruitment.codes
        ):
            say(f"Code for {outcome}: {make_code(study, outcome)}")


def draft(name: Name, db: Database = None) -> None:
    """Create the study's draft on Prolific and show its cost. Nothing is spent."""
    _draft(find_study(name, db))


def publish(name: Name, yes: Yes = False, db: Database = None) -> None:
    """Publish the draft on Prolific, after you confirm. From then on, the server opens places."""
    from crowdclean.recruitment import listing
    from crowdclean.recruitment.prolific import Prolific

    _draft(study := find_study(name, db))
    if not yes:
        typer.confirm("Publish it, and spend up to the budget?", abort=True)
    with Prolific() as prolific:
        listing.publish(study, prolific)
    say("Published. Keep the server running: it opens places as slots become ready.")


def _draft(study: "StoredStudy") -> None:
    from crowdclean.recruitment import listing
    from crowdclean.recruitment.prolific import Prolific

    listing.read_money(study)
    with Prolific() as prolific:
        quote = listing.quote(study, prolific)
        say(f"The study on Prolific: {listing.create_draft(study, prolific)}")
    say(
        f"{quote.n_people} people cost {quote.cost:,.2f} with fees, at {quote.hourly_pay:.2f} an hour. "
        f"The budget is {quote.budget:,.2f}."
    )
    if quote.cost > quote.budget:
        say(
            "! The budget does not cover the design, so recruiting will stop before the study is full."
        )


def owed(name: Name, db: Database = None) -> None:
    """Print, as CSV, everyone who is owed pay or credit, and whether they have been approved."""
    from crowdclean.recruitment.payments import Debt, list_debts

    _print_csv(list_debts(find_study(name, db)), Debt._fields)


def approve(name: Name, yes: Yes = False, db: Database = None) -> None:
    """Approve everyone who is owed: on Prolific through its API, and otherwise only in the records."""
    from crowdclean.recruitment import payments

    study = find_study(name, db)
    n_unpaid = sum(not debt.approved for debt in payments.list_debts(study))
    if not yes:
        typer.confirm(f"Approve the {n_unpaid} who are owed?", abort=True)
    left = payments.approve(study)
    say(f"Approved: {max(0, n_unpaid - len(left))}.")
    if left:
        say(
            "Still owed. Run this again for those who are active; settle with the others on Prolific:"
        )
        _print_csv(left, payments.Debt._fields)


def _print_csv(rows: Any, columns: Any) -> None:
    import pandas as pd

    from crowdclean.report.export import write_csv

    say(str(write_csv(pd.DataFrame(rows, columns=columns))).rstrip("\n"))
