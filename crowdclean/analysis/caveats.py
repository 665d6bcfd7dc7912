"""All that qualifies a study's result."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.names import join, name_split
from crowdclean.core.states import ModelState
from crowdclean.models.scoring import SHARE

_BIASED = 0.2  # How far a class's share of the predictions may pass its true share before that is pointed out.


def list_caveats(snapshot: Snapshot) -> Iterator[str]:
    settings = snapshot.settings
    if snapshot.reanalysis:
        yield f"A re-analysis of stored votes with {snapshot.reanalysis}. Workers saw the original explanations."
    if snapshot.study.simulated:
        yield from _describe_simulation(snapshot)
    if settings.main_split == TEST:
        yield "The study has no out-of-domain set, so it cannot show whether cleaning helps in the real world."
    if any(arm.show == TEST for arm in settings.arm):
        yield "Workers saw some in-domain test documents, so in-domain scores are not strictly held out."
    yield from _describe_bias(snapshot)
    if unfinished := [
        arm.name for arm in settings.arm if not snapshot.is_finished(arm.name, len(arm.branches))
    ]:
        yield f"Unfinished, so figures may change: {join(f'“{name}”' for name in unfinished)}."
    if n_discarded := sum(
        model.state is ModelState.DISCARDED for model in snapshot.models.values()
    ):
        yield f"Models left out because they rest on excluded work: {n_discarded}."
    if any(gold.accuracy is not None for gold in settings.gold):
        yield "A published figure is taken as exact; it cannot be paired on documents, and may come from other ones."
    for split, n_leaked in snapshot.study.n_leaked.items():
        if n_leaked:
            yield f"Documents {name_split(split)} left out because they recur in training: {n_leaked}."
    if settings.note:
        yield settings.note


def _describe_simulation(snapshot: Snapshot) -> Iterator[str]:
    crowd = snapshot.settings.simulate
    if not crowd.relevant:
        yield (
            "The workers are simulated, and with no word list they keep the model's own favourite words. This "
            "rehearses the design and says nothing of what people would gain; give a list under [simulate]."
        )
        return
    yield f"The workers are simulated: they keep the words of a list, with {crowd.error:.0%} of votes flipped."
    for gold in snapshot.settings.gold:
        if gold.keep and set(snapshot.lists[gold.keep]) == set(snapshot.lists[crowd.relevant]):
            yield f"They share that list with the gold standard “{gold.name}”, so the two are not independent."


def _describe_bias(snapshot: Snapshot) -> Iterator[str]:
    split, root = snapshot.settings.main_split, snapshot.uncleaned
    scores = snapshot.scores[root.id][split] if root else {}
    for number, name in enumerate(snapshot.classes if "auc" in scores else ()):
        share = scores[SHARE + name]
        true_share = (snapshot.truth[split] == number).mean()
        if share > true_share + _BIASED:
            yield (
                f"The uncleaned model calls {share:.0%} of documents {name_split(split)} “{name}” (truly "
                f"{true_share:.0%}) with an AUC of {scores['auc']:.3f}. Accuracy can rise just by losing that bias, "
                "so read it beside AUC."
            )
