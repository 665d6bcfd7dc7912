"""The ids of served predictions."""

import secrets
import time

PREDICTION_ID = "pred_[0-9a-f]{32}"  # A pattern that each of them matches.


def make_prediction_id() -> str:
    """Return an id that cannot be guessed, and that no other database will give out.

    It opens with the time, so that new ids lie together in the database's index.
    """
    milliseconds = time.time_ns() // 10**6
    return f"pred_{milliseconds:012x}{secrets.token_hex(10)}"
