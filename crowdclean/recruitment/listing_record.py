"""What the database keeps of where a study is offered.

The record has these keys:

- `id`: the study's id on Prolific.
- `creating_since`: when a request to create the draft was last sent.
- `children`: the ids of the studies into which Prolific has split it, for a sample with quotas.
- `last_look`: how it stood when it was last read, and who had halted it. See `halts`.
- `server_url`: where the study was last served. A study on any platform has this.
- `notice`: what the researcher should know about recruiting.
"""

from typing import Any

from crowdclean.storage import StoredStudy


def read_listing(study: StoredStudy) -> dict[str, Any]:
    """Return the stored record of the listing. It has an `id` once there is a draft."""
    with study.read() as transaction:
        return transaction.read_listing()


def update_listing(study: StoredStudy, **changes: Any) -> None:
    """Change some keys in the stored record of the listing, and keep the others."""
    with study.write() as transaction:
        transaction.update_study(listing=transaction.read_listing() | changes)
