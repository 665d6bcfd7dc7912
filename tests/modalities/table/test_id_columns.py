import numpy as np
import pandas as pd
import pytest

from tests.support.datasets import load_dataset

RNG = np.random.default_rng(0)
NOISE = pd.DataFrame({"x": RNG.normal(size=100), "label": ["a"] * 50 + ["b"] * 50})


def list_features(column, values, **data):
    return list(
        load_dataset(NOISE.assign(**{column: values}), table=True, **data).train.contents[0]
    )


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("id", range(100)),
        ("PassengerId", range(100)),
        ("Unnamed: 0", range(100)),
        ("subject_id", np.arange(100) // 3),
        ("case", RNG.permutation(100)),
        ("patient", RNG.integers(1, 900, 100).cumsum()),
        ("reference", [f"R-{n}" for n in range(100)]),
    ],
)
def test_an_id_is_no_feature_unless_it_is_asked_for(column, values):
    assert list_features(column, values) == ["x"]
    assert list_features(column, values, include=[column]) == ["x", column]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("income", RNG.integers(10_000, 90_000, 100)),
        ("age", np.sort(RNG.integers(18, 80, 100))),
        ("region_id", RNG.integers(0, 4, 100)),
        ("day", pd.date_range("2024-01-01", periods=100)),
    ],
)
def test_a_measurement_or_category_is_not_taken_for_an_id(column, values):
    assert list_features(column, values) == ["x", column]
