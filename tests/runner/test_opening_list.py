import pickle
from pathlib import Path

import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from crowdclean import load_study, simulate
from crowdclean.core.errors import CrowdcleanError, SettingsError, StudyError
from crowdclean.models import saved
from crowdclean.runner import marking
from crowdclean.runner.chain import read_chain
from crowdclean.runner.opening_list import carry_marks_over, plan_list
from crowdclean.runner.serving_again import prepare_to_serve
from crowdclean.runner.start import start_study
from crowdclean.study.team import ListOptions
from tests.support.marking import TEAM, mark
from tests.support.pictures import describe_picture_study
from tests.support.studies import describe_study, make_posts, train_all, write_study


@pytest.fixture
def open_list(sqlite_store):
    """A function that does all that `clean` does before it serves, and trains what waits."""
    make_posts(40, 1).rename(columns={"text": "body"}).to_csv("posts.csv", index=False)
    make_posts(20, 3).rename(columns={"text": "body"}).to_csv("live.csv", index=False)
    db = sqlite_store.url

    def open_list(source, name=None, marks_from=None, **options):
        planned = plan_list(source, ListOptions(**options), db, name=name, marks_from=marks_from)
        if marks_from:
            carry_marks_over(planned, db, marks_from)
        study = start_study(sqlite_store, prepare_to_serve(planned, db)[0])
        train_all(study)
        return study

    return open_list


def test_a_file_needs_no_settings_and_resumes_without_its_options(open_list):
    study = open_list("posts.csv", ood="live.csv", model="naive-bayes")
    settings = study.settings
    assert (study.name, settings.data.text, settings.model.embeddings) == ("posts", "body", None)
    assert (settings.arm[0].effect, settings.arm[0].marks) == ("focus", "both")
    mark(study, veto=["alpha"])

    assert open_list("posts.csv", ood="live.csv", model="naive-bayes").id == study.id
    assert open_list("posts.csv").settings.model.kind == "naive-bayes"
    Path("posts.csv").unlink()
    Path("posts").mkdir()  # As after `export posts --out posts`.
    assert list(read_chain(open_list("posts")).marks) == ["alpha"]


def test_a_changed_file_is_refused_with_a_way_out_that_keeps_the_marks(open_list, caplog):
    mark(open_list("posts.csv", ood="live.csv"), veto=["alpha", "omega"], endorse=["moon"])
    Path("posts.csv").write_text(Path("posts.csv").read_text().replace("omega", "zeta"))
    with pytest.raises(StudyError, match=r"'train' differs.*--name posts-2 --marks-from posts\n"):
        open_list("posts.csv")

    new = open_list("posts.csv", "posts-2", marks_from="posts")
    assert "2 of 3" in caplog.text
    assert "'omega'" in caplog.text
    assert new.settings.splits == ["test", "ood"]
    assert read_chain(new).marks == {"alpha": "veto", "moon": "endorse"}
    mark(new, take_back=["alpha"])
    again = open_list("posts.csv", "posts-2", marks_from="posts")
    assert read_chain(again).marks == {"moon": "endorse"}


def test_a_list_takes_a_studys_data_and_model_and_leaves_its_crowd_alone(open_list, sqlite_store):
    file = write_study(model={"kind": "forest", "params": {"n_estimators": 3}})
    crowd = start_study(sqlite_store, load_study(file))
    study = open_list(file)
    assert (study.name, study.settings.model.params) == ("tiny-list", {"n_estimators": 3})
    assert study.settings.arm[0].effect == "focus"
    assert study.hashes["ood"] == crowd.hashes["ood"]
    assert open_list(file).id == study.id
    assert open_list("posts.csv", "tiny-too").name == "tiny-too"
    with pytest.raises(StudyError, match="tiny is a study with a crowd"):
        open_list("posts.csv", "tiny")


def test_a_model_that_was_fitted_again_has_the_same_way_out(open_list):
    def save(strength):
        posts = make_posts(40, 1)
        pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression(C=strength))
        Path("model.pkl").write_bytes(pickle.dumps(pipeline.fit(posts["text"], posts["label"])))
        saved._load_once.cache_clear()  # As in a new process.

    save(1)
    mark(open_list("posts.csv", model="model.pkl"), veto=["alpha"])
    save(2)
    with pytest.raises(CrowdcleanError, match=r"has changed.*--marks-from posts"):
        open_list("posts.csv")
    assert list(read_chain(open_list("posts.csv", "new", "posts")).marks) == ["alpha"]


def test_columns_of_a_table_are_vetoed(open_list):
    rows = [{"size": n, "ward": "ab"[n % 2], "label": "xy"[n % 2]} for n in range(40)]
    pd.DataFrame(rows).assign(size=lambda table: table["size"] % 7).to_csv("rows.csv", index=False)
    study = open_list("rows.csv")
    mark(study, veto=["ward"])
    chain = read_chain(study)
    assert chain.last.scores["test"]["accuracy"] < chain.start.scores["test"]["accuracy"] == 1
    with pytest.raises(CrowdcleanError, match="no endorsements"):
        mark(study, endorse=["size"])


def test_a_folder_of_pictures_needs_no_download(open_list):
    describe_picture_study()
    study = open_list("bugs")
    assert (study.settings.model.embeddings, study.settings.splits) == ("colours", ["test", "ood"])
    mark(study, veto=[min(marking.read_vocabulary(study))])
    assert read_chain(open_list("./bugs")).is_up_to_date
    assert open_list("bugs").id == study.id


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("posts.cvs", {}, "no such file, shipped study or list. Did you mean 'posts.csv'"),
        ("posts.csv", {"model": "model.pkl"}, "--model model.pkl: there is no such file"),
        ("posts.csv", {"marks_from": "old"}, "no list 'old'"),
        ("posts.csv", {"name": "my posts"}, "cannot be part of a link"),
        ("posts.csv", {"ood": "gone.csv"}, "gone.csv"),
    ],
)
def test_bad_options_store_nothing(open_list, sqlite_store, source, options, message):
    with pytest.raises(CrowdcleanError, match=message):
        open_list(source, **options)
    assert sqlite_store.list_names() == []


def test_a_list_is_neither_simulated_nor_given_a_crowd():
    with pytest.raises(SettingsError, match="cannot be simulated"):
        simulate(describe_study(TEAM), jobs=1)
    with pytest.raises(SettingsError, match="not recruited"):
        load_study(describe_study(TEAM, recruitment={"reward": 2.0}))
