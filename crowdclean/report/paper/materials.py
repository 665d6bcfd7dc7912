"""The methods paragraph on the documents, the classifiers and what they are compared with."""

import json
from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.names import join_with_and, name_split
from crowdclean.core.notes import write_count
from crowdclean.settings import Gold, Settings
from crowdclean.settings.arm_models import split_by_model
from crowdclean.settings.model import FITTED

_DOCUMENTS = {
    "mixed": "texts with columns",
    "text": "texts",
    "table": "rows of a table",
    "image": "pictures",
}
_KINDS = {
    "logistic": "logistic regression",
    "svm": "a support vector machine with an RBF kernel",
    "naive-bayes": "naive Bayes",
    "forest": "a random forest",
}
_FEATURES = {"tfidf": "TF-IDF weights", "presence": "the presence", "counts": "counts"}
_MOST_NAMED_CLASSES = 6


def describe_data(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on the classes, and on the size of each split."""
    data = snapshot.settings.data
    documents = _DOCUMENTS[data.modality]
    if data.dataset:
        documents += f" (crowdclean's data set “{data.dataset}”)"
    classes = f"{len(snapshot.classes)} classes"
    if len(snapshot.classes) <= _MOST_NAMED_CLASSES:
        classes = "the classes " + join_with_and(f"“{name}”" for name in snapshot.classes)
    with snapshot.study.read() as transaction:
        n_train = sum(transaction.documents.count_training_labels().values())
    sizes = [f"{len(labels):,} {name_split(name)}" for name, labels in snapshot.labels.items()]
    yield (
        f"The documents were {documents} in {classes}: {n_train:,} for training and, to score the "
        f"models, {join_with_and(sizes)}."
    )
    if not data.test and not data.dataset:
        yield "The in-domain ones were split off from the training data at random, by class."
    if data.keep_leaked:
        yield "Scored documents that recur in the training data were kept."
    elif n_leaked := sum(snapshot.study.n_leaked.values()):
        yield f"We left out {write_count(n_leaked, 'document')} that recurred in the training data."
    if snapshot.settings.main_split != TEST and not snapshot.settings.is_open_ended:
        yield "No worker saw an out-of-domain document."
    if any(TEST in snapshot.task_kind.list_shown_splits(arm) for arm in snapshot.settings.arm):
        yield "Workers were shown some of the in-domain test documents."


def describe_models(snapshot: Snapshot) -> Iterator[str]:
    """Yield a sentence on each distinct classifier."""
    parts = split_by_model(snapshot.settings)
    for part in parts:
        opening = "The classifier was"
        if len(parts) > 1:
            arms = join_with_and(f"“{arm.name}”" for arm in part.arm)
            opening = f"In {arms} the classifier was"
        yield f"{opening} {describe_model(part, snapshot)}."


def describe_model(settings: Settings, snapshot: Snapshot) -> str:
    """Return the classifier of these settings and what it reads, as a part of a sentence."""
    return _describe_kind(settings) + _describe_input(settings, snapshot)


def _describe_kind(settings: Settings) -> str:
    model = settings.model
    kind = _KINDS.get(model.kind, f"the estimator that {model.kind} returns")
    if model.kind == FITTED:
        kind = "a copy of the original model that was trained afresh"
    given = [f"{name} = {json.dumps(value)}" for name, value in model.params.items()]
    return f"{kind} ({', '.join(given)})" if given else kind


def _describe_input(settings: Settings, snapshot: Snapshot) -> str:
    """A researcher's own estimator may read documents in its own way, so that is left unsaid."""
    model = settings.model
    if settings.data.images:
        n_concepts = len(snapshot.modality.illustrations)
        source = f"the frozen network {model.embeddings}"
        if model.embeddings == "colours":
            source = "their colours"
        return f" on patches that were described by {source} and grouped into {n_concepts} concepts"
    meaning = f", with word embeddings from {model.embeddings}" if model.embeddings else ""
    if settings.data.table or model.kind not in _KINDS:
        return meaning
    terms = "words" if model.ngrams == 1 else f"runs of up to {model.ngrams} words"
    columns = " and on the columns" if settings.data.modality == "mixed" else ""
    return f" on {_FEATURES[model.features]} of {terms}{columns}{meaning}"


def describe_references(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on the gold standards and, if workers cleaned, on the baselines."""
    settings = snapshot.settings
    for gold in settings.gold:
        yield f"The gold standard “{gold.name}” {describe_gold(gold, snapshot)}."
    if not snapshot.task_kind.retrains:
        return
    if len(split_by_model(settings)) > 1 and settings.trained_gold:
        yield f"Gold standards had the classifier of “{split_by_model(settings)[0].arm[0].name}”."
    baselines = "the uncleaned model with its threshold reset to predict the training class shares"
    if settings.encoder:
        baselines += (
            f", and logistic regression on whole documents' vectors from {settings.encoder}"
        )
    yield f"As a baseline without a crowd we took {baselines}."
    if settings.original_splits:
        yield (
            "A model that had been fitted before the study (“original”) was scored without "
            "retraining, except on documents that came from the training file."
        )


def describe_gold(gold: Gold, snapshot: Snapshot) -> str:
    """Return how a gold standard was made, as what follows its name in a sentence."""
    features = f"{snapshot.modality.feature_noun}s"
    if gold.keep:
        return f"used only the {features} on a list"
    if gold.remove:
        return f"used all but the {features} on a list"
    if gold.masks:
        return f"used only the {features} that lie mostly inside given masks"
    if gold.patterns:
        return "was trained on texts from which the matches of regular expressions were cut"
    if gold.train:
        return "was trained on a cleaned training set"
    return "is a published accuracy, which we took as exact"
