"""The headline of a cleaning study that has no labelled documents from the real world."""

from statistics import fmean

from crowdclean.analysis.changes import Changes
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.unlabelled import find_examined, name_before, predict_unlabelled
from crowdclean.core.documents import TEST, UNLABELLED
from crowdclean.core.names import capitalise, join_with_and
from crowdclean.core.notes import write_count
from crowdclean.core.values import ORIGINAL, UNCLEANED
from crowdclean.rounds.examination import CONTROL, VETOED
from crowdclean.tasks.evidence import Claims

_NOT_YET = "A change is not yet an improvement: “crowdclean label” measures that."


def lead_with_evidence(snapshot: Snapshot, claims: Claims) -> Claims:
    """Return the claims with the evidence first, if they rest on in-domain scores alone."""
    if snapshot.settings.main_split != TEST or not snapshot.task_kind.retrains:
        return claims
    changes = _write_changes(snapshot)
    planting = _write_planting(snapshot)
    if changes:
        sentences = [changes, _NOT_YET, planting]
    elif planting:
        sentences = [planting]
    else:
        return claims
    first, *others = filter(None, [*sentences, claims.headline])
    verdicts = map(capitalise, others)
    details = [f"In domain, {detail[0].lower()}{detail[1:]}" for detail in claims.details]
    return Claims(first, details, (*verdicts, *claims.verdicts))


def _write_changes(snapshot: Snapshot) -> str | None:
    if not snapshot.settings.data.unlabelled:
        return None
    clauses = []
    for arm in snapshot.settings.arm:
        name = name_before(snapshot, arm.name)
        models = snapshot.list_cleaned_models(arm.name)
        if not name or not models:
            continue
        before = predict_unlabelled(snapshot, name)
        documents = write_count(len(before), "unlabelled document")
        shares = []
        for model in models:
            after = snapshot.read_model_probabilities(model.id, UNLABELLED)
            shares.append(Changes(snapshot.classes, before, after).share)
        changer = "the latest model" if snapshot.settings.is_open_ended else f"“{arm.name}”"
        clause = f"{changer} changed {fmean(shares):.1%}"
        if len(models) > 1:
            clause += f" (the mean of its {len(models)} last models)"
        clauses.append(clause)
    if not clauses:
        return None
    earlier = ORIGINAL if snapshot.settings.recorded.original else UNCLEANED
    return f"of the {earlier} model's answers on {documents}, {join_with_and(clauses)}."


def _write_planting(snapshot: Snapshot) -> str | None:
    """The first arm speaks for all, because the sentence is about a model that none has cleaned."""
    examined = find_examined(snapshot, snapshot.settings.arm[0].name)
    if examined is None or not examined.examination.planted:
        return None
    effects = examined.examination.group_planted()
    earlier = ORIGINAL if ORIGINAL in effects else UNCLEANED
    vetoed = effects[earlier][VETOED]
    documents = write_count(vetoed.n_documents, "document")
    noun = snapshot.modality.feature_noun
    sentence = (
        f"{noun}s vetoed for “{examined.model}”, planted in {documents}, "
        f"flip {vetoed.flipped:.0%} of the {earlier} model's answers"
    )
    if control := effects[earlier].get(CONTROL):
        sentence += f"; other {noun}s flip {control.flipped:.0%}"
    return f"{sentence}."
