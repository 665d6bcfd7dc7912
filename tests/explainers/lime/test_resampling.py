import numpy as np
import pandas as pd
import pytest

from crowdclean import explain
from tests.support.explained_models import as_two_classes


def test_a_table_is_explained_by_bins_of_the_training_rows():
    rng = np.random.default_rng(0)
    ages = rng.integers(0, 80, 400).astype(float)
    ages[::10] = np.nan
    train = pd.DataFrame(
        {"age": ages, "deck": rng.choice(["A", "B"], 400), "noise": rng.random(400)}
    )

    def model(rows):
        return as_two_classes(0.1 + 0.6 * (rows["age"] < 15) + 0.2 * (rows["deck"] == "A"))

    rows = pd.DataFrame({"age": [4, np.nan], "deck": ["A", "B"], "noise": [0.5, 0.5]})
    child, unknown = explain(model, rows, train=train, words=2)
    assert child.label == 1
    assert list(child.weights) == ["age", "deck"]
    assert child.weights["deck"] == pytest.approx(0.2, abs=0.02)
    assert "age is under" in child._repr_html_()
    assert "age is not known" in unknown._repr_html_()
    assert explain(model, rows[1:], train=train, words=2) == [unknown]
