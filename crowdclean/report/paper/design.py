"""The methods paragraph on the arms: what workers saw and did, and what became of it."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.names import capitalise, join_with_and
from crowdclean.core.notes import write_count
from crowdclean.settings import Arm

_EXPLAINERS = {
    "contributions": "the linear model's own contributions",
    "tree-path": "the contributions along the trees' decision paths",
    "rules": "short rules",
    "greedy": "from a greedy search for what changes the prediction",
    "random": "made up at random",
}
_PICKS = {
    "submodular": "to cover the most important features (submodular pick)",
    "random": "at random",
    "fresh": "to cover influential features that were not yet settled",
    "mistakes": "from the model's mistakes",
}
_HIDDEN = {
    "highlights": "the highlights",
    "strengths": "the features' strengths",
    "prediction": "the model's prediction",
}
_AGGREGATIONS = {"majority": "by majority", "dawid-skene": "by Dawid and Skene's method"}


def describe_arms(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on what all arms share, and then on what sets each apart."""
    arms = snapshot.settings.arm
    noun = snapshot.modality.feature_noun
    is_together = snapshot.settings.crowd.together
    clauses = {arm.name: list(_list_clauses(arm, noun, is_together=is_together)) for arm in arms}
    first = clauses[arms[0].name]
    shared = [clause for clause in first if all(clause in own for own in clauses.values())]
    if len(arms) == 1:
        yield from (f"{capitalise(clause)}." for clause in shared)
        return

    names = join_with_and(f"“{arm.name}”" for arm in arms)
    yield f"There were {len(arms)} arms, {names}."
    if not is_together:
        yield (
            "Of the arms with a task free for them, a worker got the one that had had the fewest "
            "tasks so far, and ties were settled by lot."
        )
    if shared:
        yield f"In every arm, {'; '.join(shared)}."
    for name, own in clauses.items():
        if particular := [clause for clause in own if clause not in shared]:
            yield f"In “{name}”, {'; '.join(particular)}."


def _list_clauses(arm: Arm, noun: str, *, is_together: bool) -> Iterator[str]:
    yield from _describe_documents(arm)
    yield from _describe_explanations(arm, noun)
    if arm.wording or arm.question:
        yield "some wording differed from the study's common one"
    if arm.task == "clean":
        yield from _describe_cleaning(arm, noun, is_together=is_together)
        return
    yield _describe_answers(arm)
    yield f"the design called for {write_count(arm.n_slots, 'worker')}"


def _describe_documents(arm: Arm) -> Iterator[str]:
    split = "test" if arm.show == TEST else "training"
    documents = write_count(arm.documents, f"{split} document")
    yield f"a task showed up to {documents}"
    if arm.task == "rate":
        yield f"they were to include {write_count(arm.n_mistakes, 'mistake')} of the model's"
    yield f"documents were picked {_PICKS[arm.pick]}"


def _describe_explanations(arm: Arm, noun: str) -> Iterator[str]:
    features = write_count(arm.words, noun)
    if not arm.lists_features:
        yield "there were no explanations"
    elif not arm.explains:
        yield f"there were no explanations, but a chance selection of up to {features} to mark"
    else:
        size = "" if arm.explainer == "rules" else f", with up to {features}"
        yield f"explanations were {_describe_explainer(arm)}{size}"
        if arm.supporting_only:
            yield f"only {noun}s that supported the prediction were listed"
    if arm.hide:
        yield f"we hid {join_with_and(_HIDDEN[part] for part in dict.fromkeys(arm.hide))}"


def _describe_explainer(arm: Arm) -> str:
    if arm.has_own_explainer:
        return f"from the function {arm.explainer}"
    if arm.explainer != "lime":
        return _EXPLAINERS[arm.explainer]
    options = [f"{arm.samples:,} samples"]
    if arm.kernel_width:
        options.append(f"kernel width {arm.kernel_width:g}")
    if arm.distance:
        options.append(f"{arm.distance} distance")
    if arm.selection != "highest-weights":
        options.append(f"{arm.selection} selection")
    return f"from LIME ({', '.join(options)})"


def _describe_answers(arm: Arm) -> str:
    if arm.task == "trust":
        assert arm.compare
        return "each worker chose which of the models “{}” and “{}” to trust".format(*arm.compare)
    if arm.task == "rate":
        return (
            "each worker said whether they trusted the model and why, once on seeing only its "
            "predictions and again after a second look with the arm's explanations, if it had any"
        )
    balance = "spread evenly over its answers"
    if arm.balance == "mistakes":
        balance = "half of which were to be its mistakes"
    return (
        f"each worker then guessed the model's answer on up to {arm.new_documents} unexplained "
        f"test documents, {balance}"
    )


def _describe_cleaning(arm: Arm, noun: str, *, is_together: bool) -> Iterator[str]:
    if arm.can_endorse:
        yield f"workers could cross a {noun} out, endorse it or leave it unmarked"
    else:
        yield f"workers crossed out the {noun}s that should not matter"
    rounds = write_count(len(arm.branches), "round")
    if len(arm.branches) == 1:
        yield f"the design had {rounds} with {write_count(arm.n_models[1], 'model')}"
    else:
        sizes = join_with_and(f"{n:,}" for n in arm.n_models[1:])
        yield f"the design had {rounds} with {sizes} models, each inheriting its parent's votes"
    method = _AGGREGATIONS[arm.aggregate]
    if is_together:
        yield f"each model combined the votes of its team {method}"
    elif arm.workers > 1:
        yield f"each model combined the votes of {arm.workers} workers {method}"
    elif arm.learns_reliability:
        yield f"each model had one worker, whose votes were weighed {method}"
    else:
        yield "each model had one worker"
    if arm.control:
        yield f"as a control, the decisions were shuffled among the {noun}s shown"
    yield describe_effect(arm, noun)


def describe_effect(arm: Arm, noun: str) -> str:
    """Return a clause on what the votes did to the model."""
    effect = f"the model was retrained without the vetoed {noun}s"
    if arm.effect == "focus":
        effect += (
            " and, once there were votes on both sides, with the others weighted by a relevance "
            "that was learnt from the votes"
        )
    if arm.embeddings:
        effect += f" and from the embeddings {arm.embeddings}"
    return effect
