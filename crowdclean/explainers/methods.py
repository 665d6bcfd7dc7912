"""The table of explainers, and `explain`, which runs any of them on a user's own model."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any

from crowdclean.core.errors import DataError, SettingsError, require_choice
from crowdclean.explainers import contributions, greedy, lime, random, rules, tree_path
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.modalities import recognise_modality
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.resampling_perturber import ResamplingPerturber
from crowdclean.models.classifier import Classifier, count_documents
from crowdclean.settings import Lime, parse_settings

# Each explainer, under the name that study files and `explain` know it by.
EXPLAINERS: dict[str, Callable[[Perturber, Options], list[Explanation]]] = {
    "lime": lime.explain,
    "contributions": contributions.explain,
    "tree-path": tree_path.explain,
    "rules": rules.explain,
    "greedy": greedy.explain,
    "random": random.explain,
}

# Some explainers suit only some models. Their checks raise `ModelError` for any other estimator,
# trained or not, so that a study can be refused before it starts.
REQUIREMENTS: dict[str, Callable[[Any], None]] = {
    "contributions": contributions.require_additive,
    "tree-path": tree_path.require_trees,
}

# The explainers whose explanation is no longer true once a feature is left out of it.
WHOLE = ("rules", "greedy")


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
    """Return an explanation of the model's predicted class for each document, in their order.

    It needs no study. The same arguments always give the same explanations, up to rounding.

    Args:
        model: A trained scikit-learn classifier or pipeline, or a function that takes documents
            and returns probabilities, with a row for each document and a column for each class.
            Or a Hugging Face "text-classification" pipeline, as it is. It reads a long text only
            up to its network's limit. Every copy passes through the network, so lower `samples`.
        documents: A list of texts, or a table's rows as a pandas or polars DataFrame, an array, or
            a sparse matrix of up to 1,000 columns. The features of a text are its words, and those
            of a row are its columns. An array's columns take their names from the model or `train`.
            Or a list of pictures as RGB arrays, PIL images or files, whose features are about 50
            superpixels. The model gets up to 32 copies at a time, some superpixels in grey: as one
            array if the picture was an array, and otherwise as a list of PIL images. A study's own
            pipeline is explained by its concepts instead, and its network runs only once.
        method: The explainer. For any model: "lime" fits a linear model to the predictions for
            altered copies of the document, "greedy" removes words or changes values until the
            prediction flips, "rules" finds a short rule that the document meets, and "random" is
            a control. Two are exact but suit only some models: "contributions" for linear models
            and naive Bayes, and "tree-path" for decision trees and forests.
        words: The most features in an explanation, or None for all of them.
        samples: For LIME, the number of altered copies of each document, from 10 to 200,000.
            More copies take longer and give steadier weights.
        seed: The seed from which every random choice derives.
        train: The documents from which rules are learnt, and from which a table's altered copies
            take their values. By default they are `documents`, which must then be many enough to
            stand for the data.
        classes: The name of each column of probabilities. By default they are the model's
            `classes_`, or 0, 1 and so on for a plain function.
        kernel_width: For LIME, the distance over which a copy's weight falls off; a smaller width
            gives a more local explanation. The default is 25 for texts, whose distances run from
            0 to 100, and 0.75 times the square root of the number of columns for tables.
        distance: For LIME, how far a copy is from the document: "cosine" (the default for texts),
            "euclidean" (the default for tables) or "manhattan".
        selection: For LIME, how the features are chosen. "highest-weights" takes the strongest
            in a fit of all features, "forward" adds the one that improves the fit most until
            there are enough, and "lasso-path" takes those that the lasso keeps.
        min_recall: For rules, the least share of a class's predictions that a rule must cover.
            It is above 0 and at most 1.

    Raises:
        SettingsError: An option is unknown or out of range.
        DataError: The documents are neither texts nor rows, or `train` does not suit them.
        ModelError: The model is untrained, gives no probabilities, or does not suit the method.

    Example:
        >>> from sklearn.feature_extraction.text import CountVectorizer
        >>> from sklearn.naive_bayes import MultinomialNB
        >>> from sklearn.pipeline import make_pipeline
        >>> from crowdclean import explain
        >>> texts = ["rocket launch", "rocket orbit", "hockey goal", "hockey puck"]
        >>> labels = ["space", "space", "sport", "sport"]
        >>> model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, labels)
        >>> [explanation] = explain(model, ["A rocket of a goal"])
        >>> print(explanation.label)
        space
        >>> for word, weight in explanation.weights.items():
        ...     print(f"{word} {weight:+.2f}")
        rocket +0.26
        goal -0.16
    """
    require_choice("method", method, EXPLAINERS)
    _require_valid_limits(words, min_recall)
    lime_arguments = {
        "samples": int(samples),
        "kernel_width": kernel_width,
        "distance": distance,
        "selection": selection,
    }
    lime_settings = parse_settings(Lime, lime_arguments, source="explain")
    classifier = Classifier.wrap(model, classes)

    if not hasattr(documents, "__len__"):
        documents = _list_documents(documents)
    # A lone string is a mistake even when it is empty, and goes on to be reported as one.
    if count_documents(documents) == 0 and not isinstance(documents, str):
        return []
    if train is not None and count_documents(train) == 0:
        raise DataError("train is empty. Give the training documents, or leave it out.")
    modality = recognise_modality(documents, classifier)
    perturber = modality.make_perturber(classifier, documents, train)

    def find_background() -> Perturber:
        if train is None:
            return perturber
        if isinstance(perturber, ResamplingPerturber):
            return perturber.make_background()
        return modality.make_perturber(classifier, train, None)

    options = Options(words, int(seed), lime_settings, min_recall, find_background)
    return EXPLAINERS[method](perturber, options)


def _list_documents(documents: object) -> list[Any]:
    if not isinstance(documents, Iterable):
        raise DataError(
            f"A {type(documents).__name__} holds no documents that can be read. "
            "Give texts or pictures as a list, or rows as a DataFrame or an array."
        )
    return list(documents)


def _require_valid_limits(words: int | None, min_recall: float) -> None:
    if words is not None and not (isinstance(words, Integral) and words >= 1):
        raise SettingsError(f"words={words!r}: give a whole number from 1 up, or None for all.")
    if not 0 < min_recall <= 1:
        raise SettingsError(f"min_recall={min_recall}: give a share above 0 and at most 1.")
