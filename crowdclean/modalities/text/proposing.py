"""The settings that `crowdclean init` proposes for a file of texts."""

from collections.abc import Sequence

from crowdclean.core.words import split_words
from crowdclean.data.ids import is_id_name
from crowdclean.data.table import Table, normalise_name
from crowdclean.modalities.modality import Proposal
from crowdclean.modalities.table.columns import find_types
from crowdclean.modalities.table.id_columns import is_id_column
from crowdclean.modalities.table.reading import read_rows
from crowdclean.models.embeddings import DEFAULT_ENCODER, is_extra_installed
from crowdclean.settings import Data

_USUAL_COLUMNS = ("text", "body", "content", "review", "message", "document", "sentence", "comment")

# These words make up about a sixth of English prose, and hardly occur in other languages.
_COMMON_ENGLISH = {"the", "and", "of", "to", "that", "it", "for", "with", "this", "you", "was"}
_LEAST_COMMON_SHARE = 0.04
_N_SAMPLED_TEXTS = 500

_ARM = """\
pick = "fresh"         # The paper's protocol is "submodular",
effect = "focus"       # "remove",
marks = "both"         # and "veto".
"""


def propose(table: Table, label: str, text: str | None) -> Proposal | None:
    """Return the settings that have cleaned best, or None if no column seems to hold texts."""
    text = text or _propose_text_column(table, label)
    if text is None:
        return None
    embeddings = f'embeddings = "{DEFAULT_ENCODER}"'
    if not _is_english(table.cells(text)):
        model = f"# {embeddings}  # Reads meaning, but English only.\n"
    elif not is_extra_installed():
        model = f'# {embeddings}  # Cleans better. Needs the extra "embeddings".\n'
    else:
        model = f"{embeddings}  # Reads meaning. The first run downloads it, and takes minutes.\n"
    description = f"text from {text!r}"
    numeric = _list_numeric_columns(table, taken=(text, label))
    if not numeric:
        return Proposal(description, {"text": text}, model, _ARM)
    description += f" (`columns` can add the numbers in {', '.join(map(repr, numeric))})"
    return Proposal(description, {"text": text}, model, _ARM, optional={"columns": numeric})


def _list_numeric_columns(table: Table, taken: Sequence[str]) -> list[str]:
    """Return the columns of numbers that a model could read beside the text, but no ids."""
    unfree = set(map(normalise_name, ["", *taken]))
    names = list(map(normalise_name, table.columns))
    candidates = []
    for column, name in zip(table.columns, names, strict=True):
        is_free = name not in unfree and names.count(name) == 1
        if is_free and not is_id_name(column) and not is_id_column(column, table.cells(column)):
            candidates.append(column)
    if not candidates:
        return []
    return find_types(read_rows(table, candidates), Data(train=table.source)).numbers


def _is_english(texts: Sequence[str]) -> bool:
    words = []
    for text in texts[:: max(1, len(texts) // _N_SAMPLED_TEXTS)]:
        words += split_words(text[:2000])
    n_common = sum(word in _COMMON_ENGLISH for word in words)
    return n_common > _LEAST_COMMON_SHARE * len(words)


def _propose_text_column(table: Table, label: str) -> str | None:
    """Return a column with a usual name for texts, or else the longest if it reads like prose."""
    mean_lengths = {}
    for name in table.columns:
        if name and name != label and not is_id_name(name):
            mean_lengths[name] = sum(map(len, table.cells(name))) / len(table.rows)
    named = [name for name in mean_lengths if normalise_name(name) in _USUAL_COLUMNS]
    if named:
        return max(named, key=mean_lengths.__getitem__)
    if not mean_lengths:
        return None

    # Among many columns, a fairly long one is more likely a name or an address than the text.
    least_length = 40 if len(mean_lengths) > 3 else 12
    longest = max(mean_lengths, key=mean_lengths.__getitem__)
    return longest if mean_lengths[longest] >= least_length else None
