"""Callers' feedback as data for the next study. Unlike the rest of an export, it is private."""

import csv
from pathlib import Path

from crowdclean.core.ids import is_prediction_id
from crowdclean.data.feedback import ID_COLUMN, escape
from crowdclean.data.pictures import read_stored_bytes
from crowdclean.modalities.mixed.documents import restore_names
from crowdclean.storage import StoredStudy
from crowdclean.storage.served import LabelledDocument

FEEDBACK_FILE = "feedback.csv"
_PICTURES = "feedback"  # A folder with a folder for each class, as a study of pictures reads it.


def write_feedback(study: StoredStudy, folder: Path) -> None:
    """Write the documents that have feedback and are still kept, if a model was ever served."""
    with study.read() as transaction:
        if not transaction.versions.find():
            return
        labelled = transaction.served.list_labelled(transaction.now)

    remove_feedback(folder)
    if study.settings.data.images:
        _write_pictures(labelled, folder)
    rows = [_make_row(study, entry) for entry in labelled]
    file = folder / FEEDBACK_FILE
    file.touch(0o600)
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(escape, rows[0]) if rows else ["text", "label"])
        writer.writerows(map(escape, row.values()) for row in rows)


def remove_feedback(folder: Path) -> None:
    """Remove what an earlier export wrote, which may since have expired or been corrected."""
    (folder / FEEDBACK_FILE).unlink(missing_ok=True)
    for picture in (folder / _PICTURES).glob("*/*.jpg"):
        if is_prediction_id(picture.stem):
            picture.unlink()


def describe_feedback(study: StoredStudy) -> str | None:
    """Return what `write_feedback` writes and what it cannot, or None if there is no feedback."""
    with study.read() as transaction:
        n_given = sum(transaction.served.count_predictions(with_feedback=True).values())
        n_kept = len(transaction.served.list_labelled(transaction.now))
    if not n_given:
        return None
    files = f"{FEEDBACK_FILE} and {_PICTURES}/" if study.settings.data.images else FEEDBACK_FILE
    text = f"Callers' documents with feedback, in {files}: {n_kept:,}."
    if n_kept < n_given:
        text += f" Left out because they were erased, or never kept: {n_given - n_kept:,}."
    if n_kept:
        text += " They are private. Before you publish the folder, export with --no-feedback."
    return text


def _make_row(study: StoredStudy, entry: LabelledDocument) -> dict[str, str]:
    """Return the cells, under the names that the study's own files have."""
    data = study.settings.data
    document = entry.document
    if isinstance(document, dict) and data.table:
        # In training, any further column would be a feature. An id is left out by its look.
        return {ID_COLUMN: entry.id, **document, data.label: entry.label}

    about = {
        ID_COLUMN: entry.id,
        "predicted": entry.predicted,
        "version": str(entry.version),
        "origin": study.crowd_tag or "live",
    }
    if data.images:
        return {"file": _name_picture(entry), "label": entry.label, **about}
    cells = {data.text: str(document)}
    if isinstance(document, dict):
        cells = dict(zip(restore_names(document, data.text), document.values(), strict=True))
    cells[data.label] = entry.label
    return {"text": cells[data.text], "label": entry.label, **about, **cells}


def _write_pictures(labelled: list[LabelledDocument], folder: Path) -> None:
    (folder / _PICTURES).mkdir(0o700, exist_ok=True)
    for entry in labelled:
        file = folder / _name_picture(entry)
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(read_stored_bytes(str(entry.document)))


def _name_picture(entry: LabelledDocument) -> str:
    """A class of pictures got its name from a folder, so it can name one again."""
    return f"{_PICTURES}/{entry.label}/{entry.id}.jpg"
