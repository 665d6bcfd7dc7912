"""The kinds of explanation. Each is a function from a perturber and options to one explanation a document."""

from collections.abc import Callable, Sequence
from typing import Any

from crowdclean.core.errors import DataError, SettingsError, require_choice
from crowdclean.explainers import contributions, greedy, lime, random, rules, tree_path
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.modalities import recognise_modality
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.classifier import Classifier
from crowdclean.settings import Lime, parse_settings

EXPLAINERS: dict[str, Callable[[Perturber, Options], list[Explanation]]] = {
    "lime": lime.explain,
    "contributions": contributions.explain,
    "tree-path": tree_path.explain,
    "rules": rules.explain,
    "greedy": greedy.explain,
    "random": random.explain,
}

# For the explainers that read a model's insides: a check that refuses an estimator, fitted or not.
REQUIREMENTS: dict[str, Callable[[Any], None]] = {
    "contributions": contributions.require_additive,
    "tree-path": tree_path.require_trees,
}


def explain(
    model: Any,
    documents: Any,
    method: str = "lime",
    *,
    words: int | None = 10,
    samples: int = 5000,
    seed: int = 0,
    train: Any = None,
    classes: Sequence[Any] | None = None,
    kernel_width: float | None = None,
    distance: str | None = None,
    selection: str = "highest-weights",
    min_recall: float = 0.05,
) -> list[Explanation]:
    """One explanation of the predicted class for each document.

    Args:
        model: A fitted scikit-learn classifier or pipeline, or a function from documents to probabilities.
        documents: Texts, or a table's rows as a DataFrame or a two-dimensional array.
        words: The most features in an explanation; None for all of them.
        train: Documents from which tables are perturbed and rules are learnt. Default: `documents`.
        classes: The names of the probability columns, for a function.
    """
    require_choice("method", method, EXPLAINERS)
    if (words is not None and words < 1) or not 0 < min_recall <= 1:
        raise SettingsError(
            f"words={words}, min_recall={min_recall}: give at least 1 word, and a recall in (0, 1]."
        )
    given = {
        "samples": int(samples),
        "kernel_width": kernel_width,
        "distance": distance,
        "selection": selection,
    }
    sampling = parse_settings(Lime, given, source="explain")
    classifier = Classifier.wrap(model, classes)
    documents = documents if hasattr(documents, "__len__") else list(documents)
    if not isinstance(documents, str) and not len(documents):
        return []
    if train is not None and not len(train):
        raise DataError("train is empty. Give the training documents, or leave it out.")
    modality = recognise_modality(documents)
    perturber = modality.make_perturber(classifier, documents, train)

    def find_background() -> Perturber:
        return perturber if train is None else modality.make_perturber(classifier, train, None)

    return EXPLAINERS[method](
        perturber, Options(words, int(seed), sampling, min_recall, find_background)
    )
