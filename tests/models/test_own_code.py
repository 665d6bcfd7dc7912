import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import crowdclean
from crowdclean.core.errors import CrowdcleanError, StudyError
from crowdclean.models.estimators import build_estimator
from crowdclean.runner import measure_progress
from crowdclean.runner.executors import LocalExecutor
from crowdclean.runner.start import start_study
from crowdclean.runner.trainer import Trainer
from tests.support.own_models import write_model
from tests.support.studies import arrive, describe_study, send, start, train_all

ONE_SLOT = {"branches": [1]}

# The strength comes from a package's module, which is imported late and relatively.
LATE_IMPORT = {"before_fit": "import lab.strength", "inner": "LogisticRegression(C=lab.strength.C)"}


def write_lab(strength):
    Path("lab").mkdir(exist_ok=True)
    Path("lab/strength.py").write_text("from . import values\nC = values.C")
    Path("lab/values.py").write_text(f"C = {strength}")
    return write_model(**LATE_IMPORT)


@pytest.mark.parametrize("file", ["model.py", "lab/values.py"])
def test_edited_code_is_refused(sqlite_store, file):
    model = write_lab(3)
    start(sqlite_store, model=model)
    start(sqlite_store, model=model)
    Path(file).write_text(Path(file).read_text() + "\nC = 4")
    with pytest.raises(
        StudyError, match=f"the code of the module '{file[:-3].replace('/', '.')}' differs"
    ):
        start(sqlite_store, model=model)


def test_a_module_elsewhere_on_the_path_is_frozen_too(sqlite_store, monkeypatch):
    model = write_model(file="elsewhere/far_model.py")
    monkeypatch.syspath_prepend("elsewhere")
    start(sqlite_store, model=model)
    write_model("LogisticRegression()", file="elsewhere/far_model.py")
    with pytest.raises(StudyError, match="'far_model' differs"):
        start(sqlite_store, model=model)


def test_a_changed_installed_package_trains_nothing(sqlite_store, monkeypatch):
    model = write_model(file="site/installed_model.py")
    Path("site/installed_model-1.dist-info").mkdir()
    monkeypatch.syspath_prepend("site")
    study = start(sqlite_store, ONE_SLOT, model=model)
    write_model("LogisticRegression()", file="site/installed_model.py")
    with pytest.raises(StudyError, match="an installed package differs"):
        start(sqlite_store, ONE_SLOT, model=model)
    send(study, arrive(study))
    train_all(study)
    assert "not the one that the study began with" in measure_progress(study).failures["crowd/1"]


def test_the_stored_code_trains_replays_and_is_exported(sqlite_store, caplog):
    study = start(sqlite_store, ONE_SLOT, model=write_lab(3))
    write_lab(0.001)
    send(study, arrive(study))
    train_all(study)
    shutil.rmtree("lab")
    Path("model.py").unlink()

    results = crowdclean.open_results("tiny", db=sqlite_store.url)
    assert results.replay(jobs=1).scores.equals(results.scores)
    pipeline = results.pipeline("crowd/1")
    assert pipeline[-1].inner_.C == 3
    assert not caplog.records

    Path("pipeline.pkl").write_bytes(pickle.dumps(pipeline))
    code = "import pickle; p = pickle.load(open('pipeline.pkl', 'rb')); print(*p.predict(['moon']))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "astro\n"


def test_two_studies_each_get_their_own_module_also_in_other_processes(sqlite_store, monkeypatch):
    studies = []
    for name, strength in [("weak", 0.001), ("strong", 1000)]:
        Path(name).mkdir()
        with monkeypatch.context() as patch:
            patch.chdir(name)
            given = describe_study(ONE_SLOT, name=name, model=write_lab(strength))
            studies.append(start_study(sqlite_store, crowdclean.load_study(given)))
    executor = LocalExecutor(1)
    trainer = Trainer(executor)
    for study in studies:
        trainer.drain(study)
    executor.close()

    confidences = []
    for study in studies:
        snapshot = crowdclean.open_results(study.name, db=sqlite_store.url).snapshot
        confidences.append(np.max(snapshot.read_probabilities("test")[snapshot.uncleaned.id]))
    assert confidences[0] < 0.51
    assert confidences[1] > 0.99


def test_a_module_finds_the_files_beside_it():
    Path("strength.txt").write_text("7")
    more = "import pathlib\nC = int(pathlib.Path(__file__).with_name('strength.txt').read_text())"
    model = write_model("LogisticRegression(C=C)", more=more)
    study = crowdclean.load_study(describe_study(model=model))
    assert build_estimator(study.settings, study.folder).C == 7


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("def build(:", r"model.py cannot be read as Python: .*line 1"),
        ("def make(): pass", "module 'model' has no attribute 'build'"),
        ("raise SystemExit(2)", "SystemExit: 2"),
        ("import missing_helper", "No module named 'missing_helper'"),
    ],
)
def test_a_faulty_module_is_named(code, problem):
    Path("model.py").write_text(code)
    with pytest.raises(CrowdcleanError, match=problem):
        crowdclean.load_study(describe_study(model={"kind": "model:build"}))


@pytest.mark.parametrize("draw", ["np.random.normal(size=size)", "random.gauss(0, 1)"])
def test_a_model_that_draws_from_global_generators_is_exported_as_scored(draw, caplog):
    noise = f"size = self.inner_.coef_.shape; self.inner_.coef_ += 5 * {draw}"
    model = write_model(more="import random", after_fit=noise)
    crowdclean.simulate(describe_study(ONE_SLOT, model=model), db="own.db", jobs=1)
    results = crowdclean.open_results("tiny", db="own.db")
    snapshot = results.snapshot
    stored = snapshot.read_probabilities("ood")[snapshot.find_model("crowd/1").id]
    texts = describe_study()["data"]["ood"]["text"]
    assert results.pipeline("crowd/1").predict_proba(texts) == pytest.approx(stored)
    assert not caplog.records


def test_randomness_that_no_seed_reaches_is_told_at_the_start_and_in_exports(caplog):
    noise = "self.inner_.coef_ += np.random.default_rng().normal(size=self.inner_.coef_.shape)"
    study = describe_study(ONE_SLOT, model=write_model(after_fit=noise))
    assert any("Trained twice" in warning for warning in crowdclean.check(study).warnings)
    results = crowdclean.simulate(study, jobs=1)
    for name in ("crowd/1", "crowd"):
        caplog.clear()
        results.pipeline(name)
        assert "not the ones that were scored" in caplog.text
