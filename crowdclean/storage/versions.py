"""The numbered models that a study has had served."""

from dataclasses import dataclass

from sqlalchemy import func, select

from crowdclean.core.votes import Decisions
from crowdclean.storage.queries import STUDY, Queries, from_json, to_json
from crowdclean.storage.schema import versions


@dataclass(frozen=True)
class Version:
    """A model as it was when it was first served. It can be trained again from this.

    Attributes:
        id: Its key in the database.
        number: Its number in the study, from 1.
        model: The name by which it was asked for.
        arm: The arm whose workers cleaned it, or None if no votes went into it.
        decisions: What those workers had decided.
        probabilities: What it gave for the first test documents, as documents by classes.
        libraries: The versions of the libraries that trained it.
        stored_at: When it was stored, in seconds.
    """

    id: int
    number: int
    model: str
    arm: str | None
    decisions: Decisions
    probabilities: list[list[float]]
    libraries: dict[str, str]
    stored_at: float


class Versions(Queries):
    """Queries about a study's versions, which are never changed or deleted."""

    def add(self, *, decisions: Decisions, **values: object) -> Version:
        """Store the next version, given all of a `Version` but its id and number, and return it."""
        n_versions = select(func.count()).where(versions.c.study_id == STUDY)
        number = self.run(n_versions).scalar_one() + 1
        self.insert(versions, number=number, decisions=to_json(decisions), **values)
        return self.find()[-1]

    def find(self) -> list[Version]:
        """Return all versions, oldest first."""
        query = select(versions).where(versions.c.study_id == STUDY).order_by(versions.c.number)
        return [from_json(Version, row._asdict()) for row in self.run(query)]
