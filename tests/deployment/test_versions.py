from pathlib import Path

import numpy as np
import pytest

from crowdclean import runner
from crowdclean.core.errors import ModelError, NotFoundError
from crowdclean.deployment.versions import find_version, store_version, train_version
from tests.support.deploying import prepare
from tests.support.marking import mark, start_list, undo
from tests.support.studies import arrive, send, start, train_all

OWN_MODEL = """
from pathlib import Path
from sklearn.linear_model import LogisticRegression

def build():
    return LogisticRegression(tol=float(Path("tolerance.txt").read_text()))
"""


def test_a_version_stays_as_it_was_after_more_cleaning_and_exclusions(store):
    study = start(store, {"branches": [1, 1]}, gold=[{"name": "topic", "keep": "relevant.txt"}])
    prepared = prepare(study)
    assert store_version(study, prepared, "uncleaned").number == 1
    send(study, first := arrive(study))
    train_all(study)
    version = store_version(study, prepared, None)
    answers = train_version(study, prepared, version).predict("ood")
    assert (version.number, version.model) == (2, "crowd")
    assert version.decisions.vetoed
    assert store_version(study, prepared, "crowd") == version

    send(study, arrive(study))
    runner.exclude_worker(study, first.worker.name, reason="careless")
    train_all(study)
    later = store_version(study, prepared, None)
    assert later.number == 3
    assert not np.allclose(train_version(study, prepared, later).predict("ood"), answers)
    again = train_version(study, prepare(study), find_version(study, 2))
    np.testing.assert_array_equal(again.predict("ood"), answers)

    assert store_version(study, prepared, "topic").number == 4
    assert store_version(study, prepared, "uncleaned").number == 1
    with pytest.raises(NotFoundError, match=r"no version 5\. Its latest is 4"):
        find_version(study, 5)


def test_a_word_list_that_is_undone_gives_its_earlier_version_again(sqlite_store):
    study = start_list(sqlite_store)
    prepared = prepare(study)
    mark(study, veto=["alpha"])
    first = store_version(study, prepared, None)
    step = mark(study, veto=["omega"])
    assert store_version(study, prepared, None).decisions.vetoed == ["alpha", "omega"]
    undo(study, step)
    assert store_version(study, prepared, None) == first


def test_a_version_that_now_answers_differently_is_refused(sqlite_store):
    Path("mine.py").write_text(OWN_MODEL)
    Path("tolerance.txt").write_text("0.0001")
    study = start(sqlite_store, model={"kind": "mine:build"})
    version = store_version(study, prepare(study), None)

    Path("tolerance.txt").write_text("10")
    with pytest.raises(ModelError, match=r"version 1: trained again, .* differ by up to 0\.\d+"):
        train_version(study, prepare(study), version)
    assert store_version(study, prepare(study), None).number == 2
