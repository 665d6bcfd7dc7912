"""How each kind of documents is sent as JSON, and becomes a document as a study stores it."""

import base64
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, NotRequired, Protocol

import numpy as np
from pydantic import Field, FiniteFloat, WithJsonSchema
from typing_extensions import TypedDict

from crowdclean.core.documents import TRAIN, Document
from crowdclean.core.errors import DataError
from crowdclean.data.documents import tidy
from crowdclean.data.pictures import encode, read_picture
from crowdclean.modalities.learner import TrainedModel
from crowdclean.modalities.mixed import documents as mixed
from crowdclean.modalities.table.columns import ColumnTypes, find_types

MAX_CHARACTERS = 200_000  # In a text, or in one cell of a row.
_LARGEST_NUMBER = 1e18  # Far larger ones overflow in a model that computes in single precision.

# The description has this limit in words, like the body's. As `maxLength`, it would promise that
# every text of a request can be that long, which the body's limit does not allow.
_TEXT_SCHEMA = {"type": "string", "description": f"Up to {MAX_CHARACTERS:,} characters."}
_Text = Annotated[str, Field(max_length=MAX_CHARACTERS), WithJsonSchema(_TEXT_SCHEMA)]
_Number = Annotated[FiniteFloat, Field(ge=-_LARGEST_NUMBER, le=_LARGEST_NUMBER)]


class Form(Protocol):
    """The form in which callers send one study's documents.

    Attributes:
        annotation: The type that a sent document is validated against.
        description: What a document is, to follow "Each document is".
    """

    annotation: Any
    description: str

    def read(self, sent: Any, place: str) -> Document:
        """Return the document for a validated value, or raise a `DataError` that names `place`."""


def choose_form(model: TrainedModel) -> Form:
    """Return the form of the documents that a model was trained on."""
    if model.learner.settings.data.images:
        return PictureForm()
    if isinstance(model.learner.splits[TRAIN].contents[0], str):
        return TextForm()
    return RowForm(model)


class TextForm:
    """A text is a string."""

    annotation: Any = _Text
    description = f"a string of up to {MAX_CHARACTERS:,} characters"

    def read(self, sent: str, place: str) -> Document:
        """Return the text as if it had been read from a file."""
        return tidy(sent)


class RowForm:
    """A row, or a text with columns, is an object with the names that the study's files have.

    A vetoed column may be left out, and unknown ones are ignored.
    """

    description = "an object with a value for each column, and null for a gap"

    def __init__(self, model: TrainedModel) -> None:
        data = model.learner.settings.data
        train = model.learner.splits[TRAIN]
        self._decimal = data.decimal
        stored_names = list(train.contents[0])
        self._sent_names = dict(zip(stored_names, stored_names, strict=True))
        fields: dict[str, Any] = {}
        if data.columns:
            sent_names = mixed.restore_names(stored_names, data.text)
            self._sent_names = dict(zip(stored_names, sent_names, strict=True))
            fields[data.text] = _Text | None
            train, data = mixed.take_rows(train), mixed.describe_rows(data)

        types = find_types(train.contents, data)
        for column in train.contents[0]:
            cell = self._annotate_cell(column, types)
            is_vetoed = column in model.decisions.vetoed
            fields[self._sent_names[column]] = NotRequired[cell] if is_vetoed else cell
        define_type: Any = TypedDict  # A type checker cannot follow fields that data decides.
        self.annotation = define_type("Row", fields)

    def read(self, sent: dict[str, Any], place: str) -> Document:
        """Return the row with its cells as they would stand in one of the study's files."""
        names = self._sent_names.items()
        return {stored: self._write_cell(sent.get(name)) for stored, name in names}

    def _annotate_cell(self, column: str, types: ColumnTypes) -> Any:
        if column in types.numbers:
            written = rf"^(-?[0-9]{{1,18}}([{self._decimal}][0-9]{{1,30}})?)?$"
            return _Number | Annotated[str, Field(pattern=written)] | None
        if column in types.dates:
            return date | datetime | None
        return _Text | int | FiniteFloat | bool | None

    def _write_cell(self, value: object) -> str:
        if value is None:
            return ""
        if isinstance(value, float):
            return np.format_float_positional(value, trim="-").replace(".", self._decimal)
        return tidy(str(value))


class PictureForm:
    """A picture is its file in base64."""

    annotation: Any = Annotated[str, Field(json_schema_extra={"contentEncoding": "base64"})]
    description = "a picture's file, such as a JPEG or PNG, in base64 or as a data: address"

    def read(self, sent: str, place: str) -> Document:
        """Return the picture in its stored form, which is small and has no metadata."""
        try:
            content = base64.b64decode("".join(sent.rpartition(",")[2].split()), validate=True)
        except ValueError:
            raise DataError(f"{place}: it is not base64. Send {self.description}.") from None
        return encode(read_picture(Path(place), content))
