"""The ids of served predictions."""

import re
import secrets
import time

_PREDICTION_ID = re.compile("pred_[0-9a-f]{32}")


def make_prediction_id() -> str:
    """Return an id that cannot be guessed, and that no other database will give out.

    It opens with the time, so that new ids lie together in the database's index.
    """
    milliseconds = time.time_ns() // 10**6
    return f"pred_{milliseconds:012x}{secrets.token_hex(10)}"


def is_prediction_id(text: str) -> bool:
    """Return whether a text has the form that `make_prediction_id` gives."""
    return _PREDICTION_ID.fullmatch(text) is not None
