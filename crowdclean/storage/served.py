"""What a served model predicted, the documents that callers sent, and their feedback."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, and_, bindparam, exists, func, select

from crowdclean.core.documents import Document
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import feedback, retentions, served_documents, versions
from crowdclean.storage.schema import served_predictions as predictions

_HOUR_SECONDS = 3600
_DAY_SECONDS = 24 * _HOUR_SECONDS
_DOCUMENT: TypeAdapter[Document] = TypeAdapter(Document)

_OF_STUDY = predictions.c.version_id.in_(select(versions.c.id).where(versions.c.study_id == STUDY))
_HAS_FEEDBACK = exists().where(feedback.c.prediction_id == predictions.c.id)
_FIND_PREDICTION = (
    select(predictions.c.predicted_at, predictions.c.kept_until, versions.c.number)
    .join(versions)
    .where(predictions.c.id == bindparam("prediction"), versions.c.study_id == STUDY)
    .with_for_update(of=predictions)  # So that its document is not erased meanwhile.
)
_LIST_LABELS = (
    select(feedback.c.label)
    .where(feedback.c.prediction_id == bindparam("prediction"))
    .order_by(feedback.c.number)
)


class Retention(NamedTuple):
    """How long a caller's document is kept, counted from its prediction.

    Attributes:
        hours: For a document without feedback. With 0, no document is stored at all.
        feedback_days: For a document that got feedback while it was kept.
    """

    hours: float = 24
    feedback_days: float = 30


class NewPrediction(NamedTuple):
    """A prediction that is about to be handed out."""

    id: str
    document: Document
    label: str


class Receipt(NamedTuple):
    """What became of some feedback.

    Attributes:
        version: The number of the version that made the prediction.
        is_kept: Whether the document is still there, so that it can be exported with its label.
    """

    version: int
    is_kept: bool


class LabelledDocument(NamedTuple):
    """A caller's document with the `label` of its latest feedback, and what was `predicted`."""

    id: str
    document: Document
    label: str
    predicted: str
    version: int


class Served(Queries):
    """Queries about the predictions of a study's versions. `erasing` takes documents away."""

    def read_retention(self) -> Retention:
        """Return the retention that was last set, or else the default."""
        query = select(retentions.c.hours, retentions.c.feedback_days)
        row = self.run(query.where(retentions.c.study_id == STUDY)).one_or_none()
        return Retention(*row) if row else Retention()

    def set_retention(self, retention: Retention) -> None:
        """Store the retention. It can shorten a stored document's time, and never lengthens it."""
        self.run(retentions.delete().where(retentions.c.study_id == STUDY))
        self.connection.execute(
            retentions.insert(), {"study_id": self.study_id, **retention._asdict()}
        )
        self._shorten(~_HAS_FEEDBACK, retention.hours * _HOUR_SECONDS)
        self._shorten(_HAS_FEEDBACK, retention.feedback_days * _DAY_SECONDS)

    def add_predictions(
        self, version_id: int, made: Sequence[NewPrediction], retention: Retention, now: float
    ) -> None:
        """Store predictions and, unless the retention forbids it, their documents."""
        kept_until = now + retention.hours * _HOUR_SECONDS if retention.hours else None
        rows = [(new.id, version_id, new.label, now, kept_until) for new in made]
        self.insert_many(predictions, rows)
        if kept_until:
            contents = [(new.id, _DOCUMENT.dump_json(new.document)) for new in made]
            self.insert_many(served_documents, contents)

    def add_feedback(
        self, prediction_id: str, label: str, retention: Retention, now: float
    ) -> Receipt | None:
        """Add a label unless it is the one in force. Return None if there is no such prediction."""
        prediction = self.run(_FIND_PREDICTION, prediction=prediction_id).one_or_none()
        if prediction is None:
            return None
        earlier = self.run(_LIST_LABELS, prediction=prediction_id).scalars().all()
        if not earlier or earlier[-1] != label:
            row = {"prediction_id": prediction_id, "number": len(earlier) + 1, "label": label}
            self.connection.execute(feedback.insert(), {**row, "given_at": now})

        kept_until = prediction.kept_until or now
        if not earlier and kept_until > now:
            kept_until = prediction.predicted_at + retention.feedback_days * _DAY_SECONDS
            own_row = predictions.update().where(predictions.c.id == prediction_id)
            self.connection.execute(own_row, {"kept_until": kept_until})
        return Receipt(prediction.number, is_kept=kept_until > now)

    def count_predictions(self, *, with_feedback: bool = False) -> dict[int, int]:
        """Return how many predictions each version has made, by its number."""
        query = select(versions.c.number, func.count()).join(predictions)
        query = query.where(versions.c.study_id == STUDY).group_by(versions.c.number)
        if with_feedback:
            query = query.where(predictions.c.id.in_(select(feedback.c.prediction_id)))
        return {row[0]: row[1] for row in self.run(query)}

    def list_labelled(self, now: float) -> list[LabelledDocument]:
        """Return the documents that have feedback and are still kept, oldest first."""
        later = feedback.alias()
        is_corrected = exists().where(
            later.c.prediction_id == feedback.c.prediction_id, later.c.number > feedback.c.number
        )
        columns = (served_documents.c.content, feedback.c.label, predictions.c.label)
        query = (
            select(predictions.c.id, *columns, versions.c.number)
            .select_from(feedback.join(predictions).join(versions).join(served_documents))
            .where(versions.c.study_id == STUDY, predictions.c.kept_until > now, ~is_corrected)
            .order_by(served_documents.c.id)
        )
        found = []
        for prediction_id, content, *rest in self.run(query):
            found.append(LabelledDocument(prediction_id, _DOCUMENT.validate_json(content), *rest))
        return found

    def _shorten(self, which: ColumnElement[bool], seconds: float) -> None:
        latest = predictions.c.predicted_at + seconds
        is_too_long = and_(_OF_STUDY, which, predictions.c.kept_until > latest)
        self.run(predictions.update().where(is_too_long).values(kept_until=latest))
