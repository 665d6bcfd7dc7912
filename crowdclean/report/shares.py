"""Each class's share of the predictions, which shows how cleaning shifts a bias."""

from dataclasses import dataclass

from crowdclean.analysis.curves import tabulate_curves
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.models.scoring import SHARE


@dataclass(frozen=True)
class Shares:
    """The classes' shares of the main split.

    Attributes:
        true: Each class's share of the documents.
        predicted: Its mean share of the predictions, by arm, then by round, and then by class.
        largest: The largest of all these shares, which gets the darkest shade.
    """

    true: dict[str, float]
    predicted: dict[str, dict[int, dict[str, float]]]
    largest: float


def describe_shares(snapshot: Snapshot) -> Shares:
    """Return the classes' true shares of the main split, and their predicted shares by round."""
    split = snapshot.settings.main_split
    true = {}
    for position, name in enumerate(snapshot.classes):
        true[name] = float((snapshot.truth[split] == position).mean())

    curves = tabulate_curves(snapshot, [SHARE + name for name in snapshot.classes], [split])
    if snapshot.settings.is_open_ended:  # It can have more steps than a page has room for.
        curves = curves[curves["round"].isin([0, curves["round"].max()])]
    predicted: dict[str, dict[int, dict[str, float]]] = {}
    for row in curves.itertuples():
        by_class = predicted.setdefault(row.arm, {}).setdefault(row.round, {})
        by_class[row.metric.removeprefix(SHARE)] = row.mean
    return Shares(true, predicted, largest=max([*true.values(), *curves["mean"]]))
