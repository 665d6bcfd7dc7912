"""Section 5.2 of the LIME paper: recall of the at most ten words that a model really uses on each document."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import crowdclean
from benchmarks.common import read
from benchmarks.text_lime import explain_with_lime


def run():
    for name in ("books", "dvd"):
        train = read(name, "train")
        texts = read(name, "test")["text"].str.lower().tolist()
        counter = CountVectorizer(binary=True).fit(train["text"])
        matrix = counter.transform(train["text"])
        present = counter.transform(texts)
        words = counter.get_feature_names_out()
        for kind, fit in (("sparse logistic", _fit_sparse), ("tree", _fit_tree)):
            model, used = fit(matrix, train["label"], present)
            rows = [row for row, columns in enumerate(used) if len(columns)]
            pipeline = make_pipeline(counter, model)
            documents = [texts[row] for row in rows]
            found = {
                method: [each.weights for each in crowdclean.explain(pipeline, documents, method)]
                for method in ("lime", "greedy", "random")
            }
            found["the lime package"] = explain_with_lime(pipeline, documents)
            recalls = {
                method: np.mean(
                    [
                        np.isin(words[used[row]], list(each)).mean()
                        for row, each in zip(rows, explanations, strict=True)
                    ]
                )
                for method, explanations in found.items()
            }
            yield {
                "model": f"{kind}, {name}",
                "documents": len(rows),
                **{method: f"{recall:.1%}" for method, recall in recalls.items()},
            }


def _fit_sparse(matrix, labels, present):
    """The least sparse model that uses at most ten of any test document's words."""
    for strength in np.geomspace(0.1, 0.005, 40):
        model = LogisticRegression(C=strength, l1_ratio=1, solver="liblinear", random_state=0).fit(
            matrix, labels
        )
        used = [row.indices[model.coef_[0, row.indices] != 0] for row in present]
        if max(map(len, used)) <= 10:
            return model, used
    raise AssertionError("no model is sparse enough")


def _fit_tree(matrix, labels, present):
    """A path has at most ten splits. Those on words that the document lacks cannot be in an explanation of it."""
    model = DecisionTreeClassifier(max_depth=10, random_state=0).fit(matrix, labels)
    paths = zip(model.decision_path(present), present, strict=True)
    return model, [
        np.intersect1d(model.tree_.feature[path.indices], row.indices) for path, row in paths
    ]
