import logging
import shutil
import tempfile
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

import pytest

from crowdclean import load_study, runner
from crowdclean.core.time_limit import TimeLimit, TimeLimitError
from crowdclean.runner.executors import LocalExecutor
from crowdclean.runner.start import start_study
from crowdclean.runner.trainer import Trainer
from tests.support.own_models import HANG_IN_C, write_model
from tests.support.studies import arrive, describe_study, send, train_all

ONE_SLOT = {"branches": [1]}


def test_a_fit_that_hangs_holds_up_no_other_study_and_fails_at_the_limit(sqlite_store):
    def serve(name, minutes):
        model = write_model(before_fit=HANG_IN_C, file=f"{name}.py")
        given = describe_study(ONE_SLOT, name=name, model=model, training_minutes=minutes)
        return start_study(sqlite_store, load_study(given))

    hasty = serve("hasty", minutes=5)
    train_all(hasty)
    send(hasty, arrive(hasty))
    hasty = serve("hasty", minutes=0.02)
    hanging = serve("hanging", minutes=5)
    Path("hasty.hang").touch()
    Path("hanging.hang").touch()

    with closing(LocalExecutor(1)) as executor:
        trainer = Trainer(executor)
        while not (failures := runner.measure_progress(hasty).failures):
            trainer.step([hanging, hasty], wait_seconds=0.1)
        assert "crowd/1 of hasty did not end within training_minutes = 0.02" in failures["crowd/1"]

        Path("hasty.hang").unlink()
        hasty = serve("hasty", minutes=5)
        runner.retry_failed(hasty)
        while runner.measure_progress(hasty).n_waiting:
            trainer.step([hanging, hasty], wait_seconds=0.1)
    assert runner.measure_progress(hasty).is_finished
    assert runner.measure_progress(hanging).n_waiting == 1


def test_a_slow_model_makes_the_limit_known_before_it_fails(monkeypatch, caplog):
    monkeypatch.setattr("crowdclean.core.time_limit._NOTICE_MINUTES", 0.0001)
    with caplog.at_level(logging.WARNING), pytest.raises(TimeLimitError):
        TimeLimit(0.0002, "crowd/1").wait_for(Future())
    assert "Still training crowd/1" in caplog.text


def test_training_goes_on_after_the_temporary_folder_is_emptied(sqlite_store, monkeypatch):
    scratch = Path("scratch").resolve()
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with closing(LocalExecutor(1)) as executor:
        shutil.rmtree(scratch)
        study = start_study(sqlite_store, load_study(describe_study(ONE_SLOT)))
        Trainer(executor).drain(study)
    assert arrive(study).task
