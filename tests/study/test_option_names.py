import pickle
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from crowdclean import clean
from crowdclean.core.errors import CrowdcleanError
from crowdclean.runner.opening_list import plan_list
from crowdclean.study.option_names import reword
from crowdclean.study.team import ListOptions
from tests.support.studies import make_posts


@pytest.fixture
def posts():
    posts = make_posts(220, 1)
    posts.to_csv("posts.csv", index=False)
    return posts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "txt"}, "choose them with --text and --label.$"),
        ({"text": "label", "label": "text"}, "--label names the right column.$"),
        ({"columns": ["label"]}, "^--columns: 'label' is the label"),
        ({"model": "posts.csv"}, "^--model: .* cannot be loaded"),
        ({"model": "mine:make"}, "^--model: .* Put mine.py in the working folder"),
        ({"encoding": "klingon"}, "^--encoding: "),
        ({"name": "my posts"}, "^--name: "),
        ({"test": "posts.csv"}, "keep_leaked .* `crowdclean init FILE` writes a study file"),
    ],
)
def test_errors_name_the_options_that_were_typed(posts, options, message):
    with pytest.raises(CrowdcleanError, match=message):
        clean("posts.csv", browser=False, **options)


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
