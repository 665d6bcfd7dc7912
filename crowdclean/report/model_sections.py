"""What the tree of a study's models, and the section on each model, show."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from crowdclean.analysis.older_focus import has_older_results
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.tables import count_confusion
from crowdclean.core.votes import Decisions
from crowdclean.explainers.display import ShownExplanation, show_explanation
from crowdclean.rounds.summary import ChangedDocument, ModelSummary
from crowdclean.settings import Wording
from crowdclean.storage import ArmModel, ModelRecord


@dataclass(frozen=True)
class ModelTree:
    """All of a study's models, whether trained or not.

    Attributes:
        roots: Each arm's model of round 0, and then the gold standards' models.
        children: The children of each model that has some, by its id.
    """

    roots: list[ModelRecord]
    children: dict[int, list[ArmModel]]


@dataclass(frozen=True)
class ShownExample:
    """A document whose prediction cleaning changed.

    Attributes:
        change: Its true class, and whether the change fixed the prediction or broke it.
        shown: The document with its explanation.
    """

    change: ChangedDocument
    shown: ShownExplanation


@dataclass(frozen=True)
class Change:
    """How a model differs from its parent.

    Attributes:
        scores: Its scores less its parent's, by split and then by metric.
        n_fixed: The documents of the main split on which it is right and its parent was wrong.
        n_broken: Those on which it is wrong and its parent was right.
    """

    scores: dict[str, dict[str, float]]
    n_fixed: int
    n_broken: int


@dataclass(frozen=True)
class ModelSection:
    """What is shown of one model that has scores.

    Attributes:
        model: Its record.
        lineage: The models from its tree's root down to itself. A gold standard's has only itself.
        change: How it differs from its parent, if it has one with scores.
        decisions: All decisions that it was trained on.
        new_vetoes: The features vetoed in its own round, in alphabetical order.
        inherited_vetoes: The features that its parent had vetoed, and that still are.
        undone_vetoes: The features that its parent had vetoed, and that no longer are.
        can_endorse: Whether its arm's workers have three answers.
        has_older_weights: Whether an earlier version of `focus` may have weighed its features.
        confusion: Counts of the main split's documents, by true class and then predicted class.
        uncleaned_top_features: What its uncleaned model leans on most, for comparison.
        summary: What this model leans on most.
        examples: A few documents that it fixed or broke.
    """

    model: ModelRecord
    lineage: list[ModelRecord]
    change: Change | None
    decisions: Decisions
    new_vetoes: list[str]
    inherited_vetoes: Sequence[str]
    undone_vetoes: list[str]
    can_endorse: bool
    has_older_weights: bool
    confusion: list[list[int]]
    uncleaned_top_features: list[str]
    summary: ModelSummary
    examples: list[ShownExample]


def describe_tree(snapshot: Snapshot) -> ModelTree:
    """Return the study's models as a tree, with arms and gold standards in the study's order."""
    arm_roots = []
    children = defaultdict(list)
    for model in snapshot.models.values():
        if model.parent_id is None:
            arm_roots.append(model)
        else:
            children[model.parent_id].append(model)
    arm_roots.sort(key=attrgetter("id"))
    gold_models = sorted(snapshot.gold_models.values(), key=attrgetter("id"))
    return ModelTree([*arm_roots, *gold_models], dict(children))


def describe_models(snapshot: Snapshot, models: Sequence[ModelRecord]) -> list[ModelSection]:
    """Return the section for each of these models, reading the database for all of them at once."""
    summaries = snapshot.read_summaries([model.id for model in models])
    examples = _show_examples(snapshot, {model.id: summaries[model.id] for model in models})

    sections = []
    for model in models:
        lineage = _trace_lineage(snapshot, model)
        decisions = snapshot.decisions[model.id]
        vetoes = set(decisions.vetoed)
        parent_vetoes = set(_list_parent_vetoes(snapshot, model))
        section = ModelSection(
            model=model,
            lineage=lineage,
            change=_compare_with_parent(snapshot, model),
            decisions=decisions,
            new_vetoes=sorted(vetoes - parent_vetoes, key=str.lower),
            inherited_vetoes=sorted(vetoes & parent_vetoes),
            undone_vetoes=sorted(parent_vetoes - vetoes),
            can_endorse=_can_endorse(snapshot, model),
            has_older_weights=_has_older_weights(snapshot, model),
            confusion=count_confusion(snapshot, model, snapshot.settings.main_split),
            uncleaned_top_features=_list_uncleaned_top_features(snapshot, model),
            summary=summaries[model.id],
            examples=examples[model.id],
        )
        sections.append(section)
    return sections


def _compare_with_parent(snapshot: Snapshot, model: ModelRecord) -> Change | None:
    parent = _find_parent(snapshot, model)
    if parent is None or parent.id not in snapshot.scores:
        return None
    differences = {}
    for split, scores in snapshot.scores[model.id].items():
        before = snapshot.scores[parent.id][split]
        differences[split] = {metric: scores[metric] - before[metric] for metric in scores}

    split = snapshot.settings.main_split
    is_right = snapshot.score_documents(model.id, split, "accuracy")
    was_right = snapshot.score_documents(parent.id, split, "accuracy")
    n_fixed = int((is_right > was_right).sum())
    n_broken = int((is_right < was_right).sum())
    return Change(differences, n_fixed, n_broken)


def _show_examples(
    snapshot: Snapshot, summaries: Mapping[int, ModelSummary]
) -> dict[int, list[ShownExample]]:
    """Return the examples of each summary with their documents, by the model's id."""
    document_ids = []
    for summary in summaries.values():
        document_ids += [change.explanation.document_id for change in summary.examples]
    with snapshot.study.read() as transaction:
        documents = transaction.documents.read_documents(snapshot.settings.main_split, document_ids)

    wording = Wording()  # The study's own wording is for its workers, not for analysts.
    examples: dict[int, list[ShownExample]] = {}
    for model_id, summary in summaries.items():
        examples[model_id] = []
        for change in summary.examples:
            document = documents[change.explanation.document_id]
            shown = show_explanation(
                change.explanation, document, snapshot.modality, snapshot.classes, wording
            )
            examples[model_id].append(ShownExample(change, shown))
    return examples


def _list_uncleaned_top_features(snapshot: Snapshot, model: ModelRecord) -> list[str]:
    uncleaned = snapshot.uncleaned
    if isinstance(model, ArmModel):
        uncleaned = snapshot.find_uncleaned(model.arm)
    if uncleaned is None:
        return []
    return list(snapshot.read_summaries([uncleaned.id])[uncleaned.id].top_features)


def _can_endorse(snapshot: Snapshot, model: ModelRecord) -> bool:
    return isinstance(model, ArmModel) and snapshot.settings.get_arm(model.arm).can_endorse


def _has_older_weights(snapshot: Snapshot, model: ModelRecord) -> bool:
    return isinstance(model, ArmModel) and has_older_results(snapshot, model.arm)


def _list_parent_vetoes(snapshot: Snapshot, model: ModelRecord) -> Sequence[str]:
    parent = _find_parent(snapshot, model)
    if parent is None or parent.id not in snapshot.decisions:
        return []
    return snapshot.decisions[parent.id].vetoed


def _trace_lineage(snapshot: Snapshot, model: ModelRecord) -> list[ModelRecord]:
    parent = _find_parent(snapshot, model)
    if parent is None:
        return [model]
    return [*_trace_lineage(snapshot, parent), model]


def _find_parent(snapshot: Snapshot, model: ModelRecord) -> ArmModel | None:
    if isinstance(model, ArmModel) and model.parent_id is not None:
        return snapshot.models[model.parent_id]
    return None
