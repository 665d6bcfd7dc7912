"""The control: some of the document's features at random, with random weights."""

from crowdclean.explainers.explanation import Explanation, Options, make_explanation
from crowdclean.seeds import stream
from crowdclean.subjects import Subject


def explain(subject: Subject, options: Options) -> list[Explanation]:
    explanations = []
    for row in range(len(subject)):
        features = subject.list_features(row)
        weights = stream(options.seed, str(subject.get_document(row))).normal(0, 0.1, len(features))
        explanations.append(make_explanation(subject, row, features, weights, options.words))
    return explanations
