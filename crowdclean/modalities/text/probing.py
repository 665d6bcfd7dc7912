"""Finding out whether a researcher's classifier takes raw text, when nothing else shows it."""

import warnings
from collections import Counter
from typing import Any

import numpy as np

from crowdclean.core.documents import Split
from crowdclean.core.seeds import seed_global_generators

# A classifier of numbers may first copy the texts into an array as wide as the longest.
_N_TEXTS_PER_CLASS = 100
_N_CHARACTERS = 2000


def learns_from_text(estimator: Any, train: Split) -> bool:
    """Fit the estimator on some raw texts, and return whether it then tells them apart."""
    texts = []
    labels = []
    n_seen: Counter[str] = Counter()
    for text, label in zip(train.contents, train.labels, strict=True):
        n_seen[label] += 1
        if n_seen[label] <= _N_TEXTS_PER_CLASS:
            texts.append(str(text)[:_N_CHARACTERS])
            labels.append(label)

    try:
        with warnings.catch_warnings(action="ignore"), seed_global_generators(0):
            estimator.fit(texts, np.array(labels))
            predict = getattr(estimator, "predict_proba", None) or estimator.predict
            answers = np.asarray(predict(texts))
    except Exception:  # A classifier of numbers may refuse strings with any error.
        return False
    return bool((answers != answers[0]).any())
