"""Writing a researcher's own model beside a study."""

from pathlib import Path

_IMPORTS = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
"""

_CLASSIFIER = """
class Own(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        {before_fit}
        self.inner_ = {inner}.fit(X, y)
        self.classes_ = self.inner_.classes_
        {after_fit}
        return self

    def predict_proba(self, X):
        return self.inner_.predict_proba(X)

    def predict(self, X):
        return self.inner_.predict(X)
"""

# A line of `fit` that hangs if a file like its module's is there, with the ending ".hang". Its
# pattern holds the interpreter's lock, as code that only a kill can stop does.
HANG_IN_C = (
    "import pathlib, re; pathlib.Path(__file__).with_suffix('.hang').exists() "
    "and re.match('(a+)+$', 'a' * 60 + '!')"
)


def write_model(built="Own()", *, more="", file="model.py", **class_parts):
    """Write a module whose `build` returns `built`, and return the study's `[model]` section.

    Args:
        built: A Python expression. The class `Own` is a classifier that wraps another.
        more: Further code of the module.
        file: Where to write it.
        class_parts: For `Own`: the `inner` classifier, and a line `before_fit` or `after_fit`.
    """
    parts = {"inner": "LogisticRegression()", "before_fit": "", "after_fit": ""} | class_parts
    code = [_IMPORTS, more, _CLASSIFIER.format(**parts), f"def build():\n    return {built}\n"]
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text("\n".join(code), encoding="utf-8")
    return {"kind": f"{Path(file).stem}:build"}
