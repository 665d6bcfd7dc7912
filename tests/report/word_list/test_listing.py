import pandas as pd
import pytest

from crowdclean.core.errors import SettingsError
from crowdclean.report.word_list.catalogue import open_catalogue
from crowdclean.report.word_list.listing import Request, choose_features
from crowdclean.runner.chain import read_chain
from crowdclean.storage import Store
from tests.support.marking import mark, start_list
from tests.support.own_models import write_model
from tests.support.studies import SHORTCUTS, make_posts

EXTRA = pd.DataFrame({"text": ["Café moonlight x-ray 火箭飞向月球"], "label": ["astro"]})
TRAIN = pd.concat([make_posts(40, 1), EXTRA])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("list")
    with pytest.MonkeyPatch.context() as patch, Store(folder / "test.db") as store:
        patch.chdir(folder)
        study = start_list(store, {"effect": "remove", "marks": "both"}, data={"train": TRAIN})
        mark(study, veto=["alpha", "the"], endorse=["moon"])
        yield study


def choose(study, **query):
    chain = read_chain(study)
    query = {name.strip("_"): [value] for name, value in query.items()}
    return choose_features(study, chain, Request.read(query, study.classes, chain))


def test_every_word_is_listed_once_and_the_shortcuts_that_stand_lead(study):
    features = choose(study).features
    assert set(features[:5]) == {"monday", "north", *SHORTCUTS["sport"]}
    assert sorted(features) == sorted(open_catalogue(study).features)


@pytest.mark.parametrize(
    ("typed", "found", "missing"),
    [
        ("MOON", ["moon", "moonlight"], []),
        ("oonl", ["moonlight"], []),
        ("cafe\u0301", ["café"], []),
        ("火箭", ["火箭"], []),
        ("moon puck", ["moon", "puck"], []),
        ('- "Moon"\n2. puck; mars, oonl\n\nmars', ["moon", "puck"], ["mars", "oonl"]),
        ("moon@rink.example", ["moon", "rink"], []),
        ("mars", [], ["mars"]),
        (".*", [], [".*"]),
        (" , ", [], []),
    ],
)
def test_a_search_finds_parts_and_lists_and_names_what_is_lacking(study, typed, found, missing):
    listing = choose(study, q=typed)
    assert (sorted(listing.features), listing.missing) == (found, missing)


def test_a_misspelt_word_gets_a_suggestion(study):
    assert choose(study, q="rokcet").suggestions == ["rocket"]


def test_views_and_classes_filter_and_say_what_they_hide_of_a_search(study):
    assert choose(study, view="vetoed").features == ["alpha", "the"]
    assert choose(study, view="endorsed").features == ["moon"]
    assert not {"alpha", "the", "moon"} & set(choose(study, view="unmarked").features)
    assert set(choose(study, class_="sport").features[:3]) == set(SHORTCUTS["sport"])
    listing = choose(study, q="moon", view="unmarked")
    assert (listing.features, listing.n_hidden) == (["moonlight"], 1)
    assert sorted(choose(study, step="1").features) == ["alpha", "moon", "the"]


def test_a_crossed_out_word_shows_what_it_was_to_the_uncleaned_model(study):
    listing = choose(study, view="vetoed")
    assert listing.ranking["alpha"].label == "astro"
    assert listing.strengths["alpha"] > 0.5 > listing.strengths["the"]


def test_an_unknown_view_is_refused(study):
    with pytest.raises(SettingsError, match="vetoed"):
        choose(study, view="vetod")


def test_examples_come_from_each_class_in_turn(study):
    catalogue = open_catalogue(study)
    train = catalogue.occurrences.train
    rows = catalogue.choose_examples("the", 4)
    assert all("the" in train.contents[row].split() for row in rows)
    assert sorted(train.labels[row] for row in rows) == ["astro", "astro", "sport", "sport"]


def test_a_word_that_only_an_own_vectoriser_has_is_found_and_counted(sqlite_store):
    pipeline = r"make_pipeline(CountVectorizer(token_pattern=r'\S+'), LogisticRegression())"
    model = write_model(pipeline)
    study = start_list(sqlite_store, {"effect": "remove"}, model=model, data={"train": TRAIN})
    assert choose(study, q="X-Ray").features == ["x-ray"]
    assert open_catalogue(study).find_rows("x-ray") == [40]
