"""Measure how many of the words that a model really uses an explanation recovers.

This is section 5.2 of the LIME paper. The models use at most ten words of any document, so a
ten-word explanation could recover them all.
"""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import crowdclean
from benchmarks.common import read
from benchmarks.text_lime import explain_with_lime, list_weights

MAX_WORDS = 10


def run():
    """Yield a row for each kind of model and data set, with each explainer's mean recall."""
    trainers = {"sparse logistic": _train_sparse_logistic, "tree": _train_tree}
    for name in ("books", "dvd"):
        train = read(name, "train")
        texts = read(name, "test")["text"].str.lower().tolist()
        vectoriser = CountVectorizer(binary=True).fit(train["text"])
        train_matrix = vectoriser.transform(train["text"])
        test_matrix = vectoriser.transform(texts)
        for kind, train_model in trainers.items():
            model, used_columns = train_model(train_matrix, train["label"], test_matrix)
            cells = _compare_explainers(make_pipeline(vectoriser, model), texts, used_columns)
            yield {"model": f"{kind}, {name}", **cells}


def _compare_explainers(pipeline, texts, used_columns):
    vocabulary = pipeline[0].get_feature_names_out()
    documents = []
    used_words = []
    for text, columns in zip(texts, used_columns, strict=True):
        if len(columns):
            documents.append(text)
            used_words.append(vocabulary[columns])

    cells = {"documents": len(documents)}
    for method in ("lime", "greedy", "random"):
        weights = list_weights(crowdclean.explain(pipeline, documents, method))
        cells[method] = _write_recall(weights, used_words)
    cells["the lime package"] = _write_recall(explain_with_lime(pipeline, documents), used_words)
    return cells


def _write_recall(explanations, used_words):
    recalls = []
    for weights, words in zip(explanations, used_words, strict=True):
        recalls.append(np.isin(words, list(weights)).mean())
    return f"{np.mean(recalls):.1%}"


def _train_sparse_logistic(train_matrix, labels, test_matrix):
    """Return the densest model that is sparse enough, and its columns in each test document."""
    for strength in np.geomspace(0.1, 0.005, 40):
        model = LogisticRegression(C=strength, l1_ratio=1, solver="liblinear", random_state=0)
        model.fit(train_matrix, labels)
        is_used = model.coef_[0] != 0
        used_columns = [row.indices[is_used[row.indices]] for row in test_matrix]
        if max(map(len, used_columns)) <= MAX_WORDS:
            return model, used_columns
    raise AssertionError("no model is sparse enough")


def _train_tree(train_matrix, labels, test_matrix):
    """Return a shallow tree, and the columns on which it splits each test document.

    Splits on words that a document lacks are left out, since no explanation of it can show them.
    """
    model = DecisionTreeClassifier(max_depth=MAX_WORDS, random_state=0).fit(train_matrix, labels)
    used_columns = []
    for nodes, row in zip(model.decision_path(test_matrix), test_matrix, strict=True):
        split_columns = model.tree_.feature[nodes.indices]
        used_columns.append(np.intersect1d(split_columns, row.indices))
    return model, used_columns
