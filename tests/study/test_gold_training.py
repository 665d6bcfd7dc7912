import random

import pandas as pd
import pytest

import crowdclean
from crowdclean.core.errors import DataError

DOMAINS = {"domain": "site", "ood_domains": ["web"]}


def make_file():
    rng = random.Random(0)
    rows = []
    for _ in range(60):
        words = " ".join(f"word{n}" for n in rng.sample(range(300), 12))
        site = rng.choice(["web", "news", "news"])
        rows.append({"text": f"header {words}", "label": rng.choice("ab"), "site": site})
    return pd.DataFrame(rows)


def describe(train, gold, **data):
    gold = [{"name": "g", "train": gold}]
    return {"name": "s", "data": {"train": train, **data}, "arm": [{"name": "a"}], "gold": gold}


def clean(posts):
    return posts.assign(text=posts["text"].str.removeprefix("header "))


@pytest.mark.parametrize("data", [DOMAINS, {}], ids=["domains", "test only"])
@pytest.mark.parametrize(
    "make_copy",
    [
        lambda posts: posts,
        clean,
        lambda posts: clean(posts).drop(columns="site"),
        lambda posts: clean(posts).drop(columns="site").sample(frac=1, random_state=0),
    ],
    ids=["as it is", "cleaned", "without its domains", "shuffled"],
)
def test_a_gold_copy_of_the_whole_file_trains_on_the_training_rows_alone(make_copy, data):
    posts = make_file()
    copy = make_copy(posts)
    dataset = crowdclean.load_study(describe(posts, copy, **data)).dataset
    trained_on = {copy.index[int(number) - 1] + 1 for number in dataset.gold_train["g"].ids}
    assert trained_on == set(map(int, dataset.train.ids))


def test_ids_trace_a_copy_that_shares_no_word_with_its_original():
    posts = make_file().assign(id=[f"post {n}" for n in range(60)])
    rewritten = posts.assign(text=posts["text"].str.replace("word", "mot")).drop(columns="site")
    dataset = crowdclean.load_study(describe(posts, rewritten[::-1], **DOMAINS)).dataset
    assert set(dataset.gold_train["g"].ids) == set(dataset.train.ids)


def test_a_gold_copy_of_a_table_trains_on_the_training_rows_alone():
    rng = random.Random(0)
    rows = make_file().drop(columns="text")
    rows = rows.assign(**{column: [rng.random() for _ in range(60)] for column in "xyz"})
    study = describe(rows, rows.assign(z=0), table=True, **DOMAINS)
    dataset = crowdclean.load_study(study).dataset
    assert dataset.gold_train["g"].ids == dataset.train.ids


def test_a_gold_file_that_cleans_nothing_or_is_all_held_out_is_refused():
    posts = make_file()
    with pytest.raises(DataError, match="so nothing is cleaned"):
        crowdclean.check(describe(posts, posts, **DOMAINS))
    with pytest.raises(DataError, match="all its rows are out of domain"):
        crowdclean.check(describe(posts, posts.query("site == 'web'"), **DOMAINS))
