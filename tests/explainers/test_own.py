import re
from pathlib import Path

import pytest

import crowdclean
from crowdclean import runner
from crowdclean.core.errors import CrowdcleanError, StudyError
from crowdclean.explainers.study_documents import explain_rows
from crowdclean.study.prepared import PreparedStudy
from tests.support.modalities import KINDS_OF_DOCUMENT, describe_study_of
from tests.support.own_models import write_model
from tests.support.studies import arrive, describe_study, send, start, train_all

DOCS_PAGE = Path(__file__).parents[2] / "docs" / "conditions.md"
ARM = {"explainer": "mine:explain", "branches": [1, 1], "pool": 6}
BY_LENGTH = "[len(feature) for feature in case.features]"


def write_explainer(result):
    code = f"import numpy as np\nimport pandas as pd\ndef explain(case):\n    return {result}"
    Path("mine.py").write_text(code)


def explain_first_row(description):
    """Return the first training document's explanation by the arm's explainer, and by LIME."""
    prepared = PreparedStudy(crowdclean.load_study(description))
    model = prepared.train_uncleaned()
    own = prepared.settings.arm[0]
    lime = own.model_copy(update={"explainer": "lime", "samples": 2000})
    return [explain_rows(model, "train", [0], arm, 50, seed=0)[0] for arm in (own, lime)]


@pytest.mark.parametrize("kind", KINDS_OF_DOCUMENT)
def test_the_manuals_shap_example_agrees_with_lime_on_the_strongest_feature(kind):
    code = re.search(r'title="my_shap.py"\n(.*?)```', DOCS_PAGE.read_text(), re.DOTALL)[1]
    Path("my_shap.py").write_text(code)
    shap, lime = explain_first_row(describe_study_of(kind, {"explainer": "my_shap:explain"}))
    strongest = next(iter(shap.weights))
    assert shap.label == lime.label
    assert strongest in list(lime.weights)[:3]
    assert shap.weights[strongest] * lime.weights[strongest] > 0


@pytest.mark.parametrize(
    ("kind", "documents"), [("text", "[case.document]"), ("table", "pd.DataFrame([case.document])")]
)
def test_a_whole_copy_gets_the_probability_that_the_model_gives_the_document(kind, documents):
    by_model = f"case.model.predict_proba({documents}).max()"
    by_predict = "case.predict(np.ones((1, len(case.features))))[0]"
    write_explainer(f"dict(zip(case.features, [{by_model}, {by_predict}]))")
    own, _ = explain_first_row(describe_study_of(kind, ARM))
    first, second = own.weights.values()
    assert first == pytest.approx(second)


def test_the_strongest_weights_are_kept_and_those_of_zero_are_not():
    write_explainer("pd.Series({'omega': -3, 'friday': 0, 'south': 2})")
    own, _ = explain_first_row(describe_study(ARM))
    assert list(own.weights.items()) == [("omega", -3), ("south", 2)]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("None", "it returned None. Return one number for each of the 9 case.features"),
        ("case.features", "it returned \\['.*Return one number"),
        ("[[1], [1, 2]]", "Return one number"),
        ("np.ones((9, 2))", r"numbers of shape \(9, 2\)"),
        ("{'Omega!': 1}", "'Omega!' is not one of case.features"),
        ("[np.nan] * 9", "is nan. Return finite"),
        ("[0] * 9", "a weight of 0, so workers would see nothing"),
        ("1 / 0", r"'mine:explain', on document '.*': it failed \(ZeroDivisionError"),
        ("case.predict([1, 0])", r"case.predict got an array of shape \(2,\)"),
        ("case.predict([[0.5] * 9])", "only 0 and 1"),
    ],
)
def test_check_refuses_a_faulty_explainer(result, message):
    write_explainer(result)
    with pytest.raises(CrowdcleanError, match=f"arm 'crowd': .*{message}"):
        crowdclean.check(describe_study(ARM))


@pytest.mark.parametrize("name", ["absent:explain", "mine:absent"])
def test_an_explainer_that_is_not_there_is_refused(name):
    write_explainer(BY_LENGTH)
    with pytest.raises(CrowdcleanError, match=f"'{name}' cannot be loaded.*beside the study file"):
        crowdclean.load_study(describe_study({"explainer": name}))


@pytest.mark.parametrize(
    ("generator", "is_warned"), [("np.random", False), ("np.random.default_rng()", True)]
)
def test_check_warns_of_randomness_that_the_seed_does_not_reach(generator, is_warned):
    write_explainer(f"{generator}.random(len(case.features))")
    warnings = " ".join(crowdclean.check(describe_study(ARM)).warnings)
    assert ("gave different weights" in warnings) == is_warned


def test_the_explainer_is_frozen_beside_an_own_model(sqlite_store):
    write_explainer(BY_LENGTH)
    model = write_model()
    study = start(sqlite_store, ARM, model=model)
    write_explainer("1 / 0")
    with pytest.raises(StudyError, match="the code of the module 'mine' differs"):
        start(sqlite_store, ARM, model=model)

    send(study, arrive(study))
    train_all(study)
    second_round = runner.read_content(study, arrive(study).task.model_id)
    for word, weight in second_round.explanations[0].weights.items():
        assert weight == len(word)


def test_a_sweep_can_vary_to_an_own_explainer():
    write_explainer(BY_LENGTH)
    study = describe_study({"branches": [1]}, model=write_model())
    sweep = crowdclean.sweep(study, {"arm.explainer": ["random", "mine:explain"]}, seeds=1, jobs=1)
    assert set(sweep.runs["arm.explainer"]) == {"random", "mine:explain"}
