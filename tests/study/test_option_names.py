import pickle
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from crowdclean import clean
from crowdclean.core.errors import CrowdcleanError
from crowdclean.runner.opening_list import plan_list
from crowdclean.runner.start import start_study
from crowdclean.storage import Store
from crowdclean.study.option_names import reword
from crowdclean.study.team import ListOptions
from tests.support.studies import make_posts


@pytest.fixture
def posts():
    posts = make_posts(220, 1)
    posts.to_csv("posts.csv", index=False)
    return posts


OWN_MODELS = """
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

def read(*branches):
    return make_pipeline(make_column_transformer(*branches), LogisticRegression())

def with_age():
    return read((CountVectorizer(), "text"), ("passthrough", ["age"]))

def twice():
    return read((CountVectorizer(), "text"), (CountVectorizer(), "text"))

def broken():
    return LogisticRegression(C=-1)
"""
MISTAKES = [
    ("posts.csv", {"text": "txt"}, "choose them with --text and --label.$"),
    ("posts.csv", {"text": "label", "label": "text"}, "--label names the right column.$"),
    ("posts.csv", {"columns": ["label"]}, "^--columns: 'label' is the label"),
    ("demo", {"columns": ["age"]}, "^--columns go beside .* Remove --columns.$"),
    ("posts.csv", {"model": "posts.csv"}, "^--model: .* cannot be loaded"),
    ("posts.csv", {"model": "mine:make"}, "^--model: .* Put mine.py in the working folder"),
    ("posts.csv", {"model": "own:with_age"}, 'Name them with --columns: "age".$'),
    ("posts.csv", {"model": "own:twice"}, "or use --model logistic.$"),
    ("posts.csv", {"model": "own:broken"}, "Check --model.$"),
    ("posts.csv", {"model": "naive-bayes", "meaning": True}, "^--meaning: .*leave out --meaning.$"),
    ("posts.csv", {"encoding": "klingon"}, "^--encoding: "),
    ("posts.csv", {"name": "my posts"}, "^--name: "),
    ("posts.csv", {"test": "posts.csv"}, "keep_leaked .* `crowdclean init FILE` writes a study"),
]


@pytest.mark.parametrize(("source", "options", "message"), MISTAKES)
def test_errors_name_the_options_that_were_typed(posts, source, options, message):
    Path("own.py").write_text(OWN_MODELS)
    with pytest.raises(CrowdcleanError, match=message):
        clean(source, browser=False, **options)


def test_an_option_that_a_started_list_lacked_is_named(posts):
    make_posts(20, 2).to_csv("live.csv", index=False)
    with Store() as store:
        start_study(store, plan_list("posts.csv", ListOptions(), None))
    with pytest.raises(CrowdcleanError, match="--unlabelled was not given and is now 'live"):
        clean("posts.csv", unlabelled="live.csv", browser=False)


def test_whoever_wrote_a_study_file_is_told_its_keys(posts):
    study = {"name": "posts", "data": {"train": "posts.csv", "text": "txt"}, "arm": [{"name": "a"}]}
    with pytest.raises(CrowdcleanError, match=r"under \[data\] in the study file.$"):
        clean(study, browser=False)


def test_the_note_on_an_unscored_original_names_the_option(posts):
    model = make_pipeline(CountVectorizer(), LogisticRegression())
    Path("model.pkl").write_bytes(pickle.dumps(model.fit(posts["text"], posts["label"])))
    study = plan_list("posts.csv", ListOptions(model="model.pkl"), None)
    assert any(note.text.endswith("not seen with --test.") for note in study.dataset.notes)


def test_a_changed_key_is_an_option_and_a_files_name_is_left_alone():
    changed = "data.unlabelled was None and is now 'data.test.csv'"
    assert reword(changed) == "--unlabelled was not given and is now 'data.test.csv'"
    assert reword("/tmp/model.fitted: no such file.") == "/tmp/model.fitted: no such file."
