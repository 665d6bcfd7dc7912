import numpy as np
import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from tests.support.datasets import load_dataset


def make_measurements(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.normal(size=(300, 2)).round(3), columns=["x", "y"])
    return rows.assign(label=rng.choice(["a", "b"], 300))


def make_categories(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.choice(list("abc"), (300, 4)), columns=["p", "q", "r", "label"])


@pytest.mark.parametrize("make_rows", [make_measurements, make_categories])
def test_an_out_of_domain_set_that_repeats_train_is_refused(make_rows):
    rows = make_rows(0)
    for ood in (rows, rows.sample(frac=1, random_state=0)):
        with pytest.raises(DataError, match="'ood' has no document that is not also in the train"):
            load_dataset(rows, ood=ood, table=True)


def test_repeated_rows_are_left_out_whatever_their_ids_and_spelling():
    rows = make_measurements(0).assign(id=range(300))
    repeated = rows[:10].assign(x=rows["x"].map("{:.5f}".format))
    ood = pd.concat([make_measurements(1), repeated]).assign(id=range(1000, 1310))
    assert load_dataset(rows, ood=ood, table=True).n_leaked == {"test": 0, "ood": 10}


def test_a_file_that_holds_each_row_twice_is_not_tested_on_its_training_rows():
    dataset = load_dataset(pd.concat([make_measurements(0)] * 2), table=True)
    assert not any(row in dataset.train.contents for row in dataset.held_out["test"].contents)


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_agree_by_chance_are_no_leak(seed):
    dataset = load_dataset(make_categories(seed), ood=make_categories(seed + 10), table=True)
    assert dataset.n_leaked == {"test": 0, "ood": 0}
