"""Drawing a task's new documents, so that knowing their true classes is not enough.

They are in-domain test documents as they stand, with the answers of the very model that is
explained. Cross-validation would find more mistakes, but they would be those of other models. An
altered document has no known class, so nobody could say whether the model is wrong about it.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from numpy.random import Generator

from crowdclean.core.documents import TEST, identify
from crowdclean.core.seeds import make_rng
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Arm
from crowdclean.tasks.predict.content import NewDocument


def list_candidates(model: TrainedModel) -> list[NewDocument]:
    """Return the test documents with the model's answers, and of several copies the first."""
    test = model.learner.splits[TEST]
    classes = model.learner.classes
    predicted = model.predict(TEST).argmax(axis=1)

    seen = set()
    candidates = []
    for row, key in enumerate(map(identify, test.contents)):
        if key not in seen:
            seen.add(key)
            candidates.append(NewDocument(test.ids[row], classes[predicted[row]], test.labels[row]))
    return candidates


def draw_new_documents(
    candidates: Sequence[NewDocument], arm: Arm, rng: Generator
) -> list[NewDocument]:
    """Return one task's new documents, in no telling order. Balance comes before their number."""
    drawn = _line_up(candidates, arm, rng)[: arm.new_documents]
    return _shuffle(drawn, rng)


def count_balanced(candidates: Sequence[NewDocument], arm: Arm) -> int:
    """Return the most new documents that a balanced task can have. It is the same for any draw."""
    return len(_line_up(candidates, arm, make_rng()))


def _line_up(candidates: Sequence[NewDocument], arm: Arm, rng: Generator) -> list[NewDocument]:
    """Return as many documents as can be balanced, in an order that can be cut short."""
    shuffled = _shuffle(candidates, rng)
    if arm.balance == "classes":
        return _alternate_predictions(shuffled, rng)
    return _pair_mistakes(shuffled)


def _pair_mistakes(shuffled: Sequence[NewDocument]) -> list[NewDocument]:
    """Follow each mistake with a document of the same true class that the model gets right.

    Whoever answers by the true class alone, or always alike, then gets at most one of each pair.
    """
    right = defaultdict(list)
    for document in shuffled:
        if document.prediction == document.true_class:
            right[document.true_class].append(document)
    paired = []
    for document in shuffled:
        if document.prediction != document.true_class and right[document.true_class]:
            paired += [document, right[document.true_class].pop()]
    return paired


def _alternate_predictions(shuffled: Sequence[NewDocument], rng: Generator) -> list[NewDocument]:
    """Take a document of each predicted class in turn, until one class has none left."""
    by_prediction = defaultdict(list)
    for document in shuffled:
        by_prediction[document.prediction].append(document)
    if len(by_prediction) < 2:
        return []
    turns = [by_prediction[name] for name in rng.permutation(sorted(by_prediction))]
    return list(chain.from_iterable(zip(*turns, strict=False)))


def _shuffle(documents: Sequence[NewDocument], rng: Generator) -> list[NewDocument]:
    return [documents[position] for position in rng.permutation(len(documents))]
