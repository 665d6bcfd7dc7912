"""Trust tasks: did workers choose the model that really does better?"""

import math

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import NotFoundError
from crowdclean.core.intervals import bound_share
from crowdclean.core.votes import Verdict


def tabulate_trust(snapshot: Snapshot) -> pd.DataFrame:
    """The right choice is the more accurate model on the main split. If they are equal, no choice is right."""
    rows = []
    for arm in snapshot.settings.arm:
        chosen = (
            [
                vote.feature
                for vote in snapshot.list_used_votes(arm.name)
                if vote.verdict == Verdict.KEEP
            ]
            if arm.compare
            else []
        )
        if not chosen or not arm.compare:
            continue
        try:
            scores = {name: snapshot.scores[snapshot.find_model(name).id] for name in arm.compare}
        except NotFoundError:  # A gold standard that is still being trained.
            continue
        accuracy = {
            name: each[snapshot.settings.main_split]["accuracy"] for name, each in scores.items()
        }
        worse, better = sorted(accuracy, key=accuracy.__getitem__)
        share = chosen.count(better) / len(chosen)
        figures = (
            (share, *bound_share(share, len(chosen)))
            if accuracy[better] > accuracy[worse]
            else (math.nan,) * 3
        )
        rows.append(
            (arm.name, better, accuracy[better], worse, accuracy[worse], len(chosen), *figures)
        )
    return pd.DataFrame(
        rows,
        columns=[
            "arm",
            "better",
            "better_accuracy",
            "worse",
            "worse_accuracy",
            "n",
            "share_right",
            "low",
            "high",
        ],
    )
