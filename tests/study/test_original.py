"""A researcher's fitted model, which is scored as it is."""

import pickle
import subprocess
import sys
from pathlib import Path

import cloudpickle
import joblib
import numpy as np
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import crowdclean
from crowdclean import load_study
from crowdclean.core.errors import ModelError, SettingsError
from crowdclean.core.votes import Decisions
from crowdclean.explainers.study_documents import rank_features
from crowdclean.models import saved
from crowdclean.report.package.public_settings import Redactor
from crowdclean.study.prepared import PreparedStudy
from tests.support.modalities import describe_study_of, make_rows
from tests.support.own_models import write_model
from tests.support.studies import describe_study, make_posts, write_study

SEEN = make_posts(30, 7)  # Other documents than the study's, so that refitting would show.
OOD = make_posts(30, 3, shortcuts_hold=False)
FITTED = {"fitted": "model.pkl"}


def fit(classifier=None, labels=SEEN["label"]):
    pipeline = make_pipeline(TfidfVectorizer(), classifier or LogisticRegression())
    return pipeline.fit(SEEN["text"], labels)


def prepare(fitted, arm=None, **model):
    joblib.dump(fitted, "model.pkl", compress=3)
    return PreparedStudy(load_study(describe_study(arm, model=FITTED | model)))


def list_ood(prepared):
    return list(prepared.dataset.held_out["ood"].contents)


class Keywords:
    def predict(self, texts):
        return ["ASTRO" if "rocket" in text else "Sport" for text in texts]


@pytest.mark.parametrize(
    "build",
    [
        fit,
        lambda: fit(LinearSVC()),
        lambda: GridSearchCV(fit(), {"logisticregression__C": [3]}, cv=2),
        lambda: CalibratedClassifierCV(fit(LinearSVC()), cv=2),
        lambda: CalibratedClassifierCV(FrozenEstimator(fit(LinearSVC())), cv=2),
    ],
)
def test_a_saved_model_is_scored_untouched_and_its_copy_is_retrained_with_focus(build):
    fitted = build().fit(SEEN["text"], SEEN["label"])
    prepared = prepare(fitted, {"effect": "focus"})
    original = prepared.load_original()
    texts = list_ood(prepared)
    assert (original.pipeline.predict(texts) == fitted.predict(texts)).all()
    if hasattr(fitted, "predict_proba"):
        assert np.allclose(original.predict("ood"), fitted.predict_proba(texts))
    assert not np.allclose(original.predict("ood"), prepared.train_uncleaned().predict("ood"))

    cleaned = prepared.train(prepared.settings.arm[0], Decisions({"rocket": -3.0, "puck": 3.0}))
    assert "rocket" not in cleaned.pipeline[0].vocabulary_


@pytest.mark.parametrize(
    "names",
    [
        {"astro": 1, "sport": 0},
        {"astro": "astro", "sport": "SPORT"},
        {"astro": True, "sport": False},
    ],
)
def test_classes_in_another_form_and_order_are_matched(names):
    weighted = LogisticRegression(class_weight={names["astro"]: 1.1, names["sport"]: 1})
    fitted = fit(weighted, SEEN["label"].map(names))
    prepared = prepare(fitted)
    expected = fitted.predict_proba(list_ood(prepared))[:, ::-1]
    assert np.allclose(prepared.load_original().predict("ood"), expected)
    assert prepared.train_uncleaned().pipeline[-1].class_weight == {"astro": 1.1, "sport": 1}


def test_other_classes_are_refused_until_they_are_named():
    fitted = fit(labels=SEEN["label"].map({"astro": "sky", "sport": "ice"}))
    with pytest.raises(SettingsError, match=r"are \['ice', 'sky'\].*Add fitted_classes"):
        prepare(fitted)
    prepared = prepare(fitted, fitted_classes=["sport", "astro"])
    assert prepared.settings.recorded.original.classes == {"ice": "sport", "sky": "astro"}


def test_named_classes_hold_even_if_the_model_has_the_same_names_the_other_way_round():
    fitted = fit(labels=SEEN["label"].map({"astro": "sport", "sport": "astro"}))
    prepared = prepare(fitted, fitted_classes=["sport", "astro"])
    expected = fitted.predict_proba(list_ood(prepared))[:, ::-1]
    assert np.allclose(prepared.load_original().predict("ood"), expected)


def test_an_object_that_only_predicts_can_be_the_line_but_not_the_recipe():
    with pytest.raises(SettingsError, match=r'no unfitted copy.*kind = "logistic"'):
        prepare(Keywords())
    prepared = prepare(Keywords(), kind="logistic")
    has_rocket = ["rocket" in text for text in list_ood(prepared)]
    assert prepared.load_original().predict("ood")[:, 0].tolist() == has_rocket


def test_a_function_that_returns_a_fitted_pipeline_is_noticed():
    joblib.dump(fit(), "kept.pkl")
    study = load_study(
        describe_study(model=write_model("joblib.load('kept.pkl')", more="import joblib"))
    )
    prepared = PreparedStudy(study)
    expected = fit().predict_proba(list_ood(prepared))
    assert np.allclose(prepared.load_original().predict("ood"), expected)
    assert load_study(describe_study(model=write_model())).settings.recorded.original is None


def test_a_function_in_a_module_beside_the_file_goes_with_the_exported_pipeline(monkeypatch):
    Path("saved").mkdir()
    Path("saved/tidying.py").write_text("def tidy(text):\n    return text.lower()\n")
    with monkeypatch.context() as patch:
        patch.syspath_prepend("saved")
        fitted = fit().set_params(tfidfvectorizer__preprocessor=__import__("tidying").tidy)
        Path("saved/model.pkl").write_bytes(pickle.dumps(fitted))
    del sys.modules["tidying"]

    study = load_study(describe_study(model={"fitted": "saved/model.pkl"}))
    assert "tidying" not in sys.modules
    Path("saved/tidying.py").unlink()
    assert "def tidy" in str(study.settings.dump())
    assert "def tidy" not in str(Redactor(study.folder, []).publish(study.settings).dump())
    Path("out.pkl").write_bytes(cloudpickle.dumps(PreparedStudy(study).train_uncleaned().pipeline))
    script = "import pickle; print(*pickle.load(open('out.pkl', 'rb')).predict(['ROCKET']))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "astro"


def test_a_pickle_from_before_scikit_learn_kept_its_idf_is_scored_with_it(monkeypatch):
    fitted = fit()
    expected = fitted.predict_proba(OOD["text"])
    fields = vars(fitted[0]._tfidf)
    fields["_idf_diag"] = sparse.diags(fields.pop("idf_"), format="csr")
    with monkeypatch.context() as patch:
        patch.setattr("sklearn.base.__version__", "1.4.2")
        joblib.dump(fitted, "model.pkl")
    prepared = PreparedStudy(load_study(describe_study(model=FITTED)))
    assert np.allclose(prepared.load_original().pipeline.predict_proba(OOD["text"]), expected)
    assert any("scikit-learn 1.4.2" in note.text for note in prepared.dataset.notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read.*Correct the path"),
        (b"text,label\n", "cannot be loaded"),
        (b"c__main__\ntidy_up\n.", "Move that into a module beside the file"),
        (b"cno_such_library\nModel\n.", "Install that package"),
        (pickle.dumps({"model": 1}), "holds a dict, which cannot predict"),
        (pickle.dumps(LogisticRegression().fit([[0], [1]], [0, 1])), "whole fitted pipeline"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_way_out(content, message):
    if content:
        Path("model.pkl").write_bytes(content)
    with pytest.raises(SettingsError, match=message):
        load_study(describe_study(model=FITTED | {"kind": "logistic"}))


def test_a_tables_own_transformer_is_scored_and_retrained_without_a_vetoed_column():
    rows = make_rows(50, 9)
    encoder = make_column_transformer(
        (StandardScaler(), ["age", "size"]), (OneHotEncoder(), ["zone"])
    )
    fitted = make_pipeline(encoder, LogisticRegression()).fit(rows, rows["label"])
    joblib.dump(fitted, "model.pkl")
    prepared = PreparedStudy(load_study(describe_study_of("table", {}) | {"model": FITTED}))
    ood = make_rows(20, 3)
    assert np.allclose(prepared.load_original().predict("ood"), fitted.predict_proba(ood))
    assert "size" in rank_features(prepared.load_original(), 5)
    model = prepared.train(prepared.settings.arm[0], Decisions({"zone": -3.0}))
    assert np.allclose(model.pipeline.predict_proba(ood[["age", "size"]]), model.predict("ood"))


def forget_file():
    Path("model.pkl").rename("kept.pkl")
    saved._load_once.cache_clear()


def test_the_original_is_a_line_in_the_results_which_do_not_need_its_file():
    fitted = fit()
    joblib.dump(fitted, "model.pkl")
    file = write_study({"branches": [2]}, model=FITTED | {"kind": "logistic"})
    file.write_text(file.read_text().replace('test = "test.csv", ', ""))
    results = crowdclean.simulate(file, db="studies.db", jobs=1)
    lines = results.baselines.query("name == 'original' and metric == 'accuracy'")
    assert lines["split"].tolist() == ["ood"]  # The test documents come from the training file.
    assert lines["value"].item() == pytest.approx(fitted.score(OOD["text"], OOD["label"]))
    assert "original" in set(results.comparisons.query("primary")["against"])
    assert "The original model, as it was fitted, scores" in str(results.answer)
    assert results.predict("a rocket", "original")["predicted"].item() == "astro"
    assert list(results.explain("a rocket", "original")[0].weights) == ["rocket"]

    forget_file()
    results = crowdclean.open_results("tiny", db="studies.db")
    assert (
        crowdclean.replay(results.export("package"), jobs=1).compare_with("package").differing == ()
    )
    with pytest.raises(ModelError, match="Put back the file"):
        results.predict("a rocket", "original")
    Path("model.pkl").write_bytes(b"another")
    with pytest.raises(ModelError, match="has changed"):
        results.predict("a rocket", "original")


def test_an_export_loads_the_recipe_only_if_its_reader_allows_that():
    joblib.dump(fit(), "model.pkl")
    file = write_study({"branches": [1]}, model={"fitted": str(Path("model.pkl").resolve())})
    crowdclean.simulate(file, jobs=1).export("package")
    assert str(Path.cwd()) not in Path("package/replay.json").read_text()
    with pytest.raises(SettingsError, match="--allow fitted"):
        crowdclean.replay("package", jobs=1)
    replayed = crowdclean.replay("package", allow=["fitted"], jobs=1)
    assert replayed.compare_with("package").differing == ()
