from dataclasses import replace

import pandas as pd
import pytest

from crowdclean import load_study
from crowdclean.study.first_release import keep_column_types, list_changed_data
from tests.support.datasets import load_dataset
from tests.support.studies import make_posts


def make_rows():
    numbers = range(40)
    return pd.DataFrame(
        {
            "id": numbers,
            "age": ["unknown" if number % 8 == 0 else 20 + number for number in numbers],
            "day": [f"2020-01-{1 + number % 28:02}" for number in numbers],
            "size": [number * 7 % 11 for number in numbers],
            "label": ["low"] * 20 + ["high"] * 20,
        }
    )


def load(rows, **data):
    data = {"train": rows, "table": True, **data}
    return load_study({"name": "old", "data": data, "arm": [{"name": "crowd"}]})


@pytest.fixture
def began():
    """A study whose documents have their id column, as release 0.1 stored them."""
    return load(make_rows(), include=["id"])


def test_leaving_out_an_id_column_is_no_edit(began):
    read = load(make_rows())
    assert read.hashes != began.hashes
    assert list_changed_data(began.dataset, read.dataset) == []


@pytest.mark.parametrize(("column", "value"), [("size", 99), ("label", "high")])
def test_an_edited_cell_is_noticed(began, column, value):
    rows = make_rows()
    rows.loc[3, column] = value
    assert "train" in list_changed_data(began.dataset, load(rows).dataset)


def test_columns_that_were_categories_stay_so(began):
    settings = keep_column_types(began.settings, began.dataset)
    assert set(settings.data.categorical) == {"age", "day"}


def test_other_ids_after_a_split_by_domain_are_no_edit():
    posts = make_posts(40, 1).assign(site=["forum"] * 30 + ["blog"] * 10)
    read = load_dataset(posts, domain="site", ood_domains=["blog"])
    renumbered = replace(read.held_out["ood"], ids=tuple(map(str, range(1, 11))))
    stored = replace(read, held_out=read.held_out | {"ood": renumbered})
    assert list_changed_data(stored, read) == []
