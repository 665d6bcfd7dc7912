"""The bodies of requests and replies. Validation and the OpenAPI description both use these."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from crowdclean.core.errors import DataError
from crowdclean.deployment.forms import Form

MAX_BODY_BYTES = 10_000_000

_RequestT = TypeVar("_RequestT", bound="Request")

# What to do about each of pydantic's types of error, where the general advice would not help.
_WAYS_OUT = {
    "too_long": "Send them in several requests.",
    "string_too_long": "Shorten or split it.",
}


class Request(BaseModel):
    """The base of what callers send. No value is converted to another type."""

    model_config = ConfigDict(strict=True)


class Model(BaseModel):
    """Which model answers."""

    study: str
    version: int
    simulated: bool = Field(description="Whether the marks came from anything but people.")
    explainer: str = Field(description="contributions, which are exact; lime; or none.")


class Prediction(BaseModel):
    """What the model says of one document, and why."""

    id: str = Field(description="What to send with feedback.")
    label: str = Field(description="The predicted class.")
    probabilities: dict[str, float] = Field(description="The probability of each class.")
    weights: dict[str, float] = Field(
        description="The strongest features, strongest first. A positive weight supports the label."
    )
    version: int


class PredictReply(Model):
    """A prediction for each document, in their order."""

    predictions: list[Prediction]


class FeedbackReply(BaseModel):
    """The feedback, which is stored."""

    id: str
    label: str
    version: int = Field(description="The version that made the prediction.")
    document_kept: bool = Field(description="If false, an export cannot hold this feedback.")


class HealthReply(Model):
    """The model is loaded, and the database answers."""

    status: Literal["ok"]


class ErrorReply(BaseModel):
    """Why a request was refused."""

    error: str = Field(description="The place, what is wrong with it, and the way out.")


@dataclass(frozen=True)
class Requests:
    """The types of the requests to one model, with a sentence on how to write each."""

    predict: type[Request]
    feedback: type[Request]
    predict_advice: str
    feedback_advice: str


def define_requests(form: Form, classes: tuple[str, ...], max_documents: int) -> Requests:
    """Return the requests that a model of these documents and classes takes."""
    each = f"Each document is {form.description}."
    limits = Field(max_length=max_documents, fail_fast=True, description=each)
    documents: Any = Annotated[list[form.annotation], limits]  # type: ignore[name-defined]
    predict = create_model("PredictRequest", __base__=Request, documents=(documents, ...))

    id_field = Field(description="The id of a prediction.")
    label: Any = (Literal[classes], Field(description="The document's true class."))
    feedback = create_model("FeedbackRequest", __base__=Request, id=(str, id_field), label=label)
    return Requests(
        predict,
        feedback,
        predict_advice=f'Send {{"documents": [...]}}. {each}',
        feedback_advice='Send {"id": ..., "label": ...}, with one of the classes as the label.',
    )


def read_request(request_type: type[_RequestT], body: bytes, advice: str) -> _RequestT:
    """Return the request in a body.

    Raises:
        DataError: The body does not fit. The message ends in `advice`, unless there is better.
    """
    try:
        return _validate(request_type, body)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        way_out = _WAYS_OUT.get(first["type"], advice)
        raise DataError(f"{_name_place(first['loc'])}: {first['msg']}. {way_out}") from None


def _validate(request_type: type[_RequestT], body: bytes) -> _RequestT:
    try:
        return request_type.model_validate_json(body)
    except ValidationError as error:
        if error.errors(include_input=False)[0]["type"] != "json_invalid":
            raise
        # JSON may hold half of a surrogate pair, as when an emoji was cut in two. Pydantic refuses
        # that, so it becomes a question mark here, as it does in a study's files.
        try:
            mended = json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace")
        except (ValueError, RecursionError):
            raise error from None
        return request_type.model_validate_json(mended)


def _name_place(location: tuple[int | str, ...]) -> str:
    """Return a name such as "documents[2].age". Anything after a column names a type."""
    place = ""
    for step in location[:3]:
        place += f"[{step}]" if isinstance(step, int) else f".{step}"
    return place.removeprefix(".") or "The body"
