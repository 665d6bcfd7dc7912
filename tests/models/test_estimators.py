from pathlib import Path

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from crowdclean.models.estimators import build_estimator
from crowdclean.models.pipelines import list_steps, takes_text
from tests.support.studies import describe_study


def test_a_built_estimator_has_the_studys_parameters_and_seed():
    study = load_study(describe_study(seed=7, model={"kind": "forest", "params": {"max_depth": 3}}))
    forest = build_estimator(study.settings, Path.cwd())
    assert (forest.max_depth, forest.random_state) == (3, 7)


def test_an_unknown_parameter_is_named():
    with pytest.raises(SettingsError, match=r"svm has no 'gama'.*'gamma'"):
        load_study(describe_study(model={"kind": "svm", "params": {"gama": 1}}))


def test_only_a_model_that_opens_with_a_reader_takes_text():
    of_texts = make_pipeline(TfidfVectorizer(), SVC())
    assert takes_text(of_texts)
    assert takes_text(GridSearchCV(of_texts, {}))
    assert not takes_text(make_pipeline(StandardScaler(), SVC()))
    assert not takes_text(SVC())


def test_nested_pipelines_are_flattened_without_their_empty_steps():
    scaler = StandardScaler()
    svm = SVC()
    assert list_steps(make_pipeline(make_pipeline(scaler, "passthrough"), svm)) == [scaler, svm]
