from pathlib import Path

import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from tests.support.datasets import load_dataset
from tests.support.studies import make_posts


def test_the_test_split_is_stratified_and_ignores_the_order_of_rows():
    posts = make_posts(40, 1)
    first = load_dataset(posts).held_out["test"]
    second = load_dataset(posts[::-1]).held_out["test"]
    assert sorted(first.contents) == sorted(second.contents)
    assert sorted(first.labels) == ["astro"] * 5 + ["sport"] * 5


def test_a_column_can_choose_the_out_of_domain_set():
    posts = make_posts(40, 1).assign(site=["Blog"] * 10 + ["forum"] * 30)
    dataset = load_dataset(posts, domain="site", ood_domains=["blog"])
    assert dataset.held_out["ood"].contents == tuple(posts["text"][:10])
    assert len(dataset.train) + len(dataset.held_out["test"]) == 30


def test_leaked_documents_are_left_out_and_counted():
    train = make_posts(20, 1)
    unseen = make_posts(10, 2)
    leaked = train[:3].assign(text=train["text"][:3].str.upper())
    dataset = load_dataset(train, test=unseen, ood=pd.concat([unseen, leaked]))
    assert len(dataset.held_out["ood"]) == 10
    assert dataset.n_leaked == {"test": 0, "ood": 3}


def test_a_table_never_turns_numbers_into_categories_in_silence():
    rows = "".join(f"{n},5;{'ab'[n % 2]}\n" for n in range(20))
    Path("t.csv").write_text("size;label\n" + rows)
    with pytest.raises(DataError, match=r"line 2: '0,5' in 'size' is not a plain number"):
        load_dataset("t.csv", table=True)
    assert len(load_dataset("t.csv", table=True, decimal=",").train) == 16


def test_ids_lead_back_to_the_rows_of_the_file_in_every_split():
    posts = make_posts(40, 1).assign(site=["forum"] * 30 + ["blog"] * 10)
    dataset = load_dataset(posts, domain="site", ood_domains=["blog"])
    assert dataset.held_out["ood"].ids[0] == "31"
    for split in (dataset.train, *dataset.held_out.values()):
        assert split.contents == tuple(posts["text"][int(number) - 1] for number in split.ids)
