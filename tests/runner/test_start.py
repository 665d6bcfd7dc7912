import pandas as pd
import pytest

from crowdclean import load_study, runner
from crowdclean.core.errors import StudyError
from crowdclean.runner.executors.inline import InlineExecutor
from crowdclean.runner.start import restore_study, start_study
from crowdclean.runner.trainer import Trainer
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import arrive, describe_study, make_posts, start


def test_a_started_study_is_frozen_and_the_change_is_named(store):
    study = start(store)
    assert start_study(store, load_study(describe_study())).id == study.id
    with pytest.raises(StudyError, match=r"arm\[1\].words was 4 and is now 5"):
        start_study(store, load_study(describe_study({"words": 5})))
    with pytest.raises(StudyError, match="the data of 'ood' differs"):
        start_study(store, load_study(describe_study(data={"ood": make_posts(30, 4)})))


def test_the_database_gives_the_data_back_whole(store):
    texts = [f"{text} nul\0 \ud83d 🚀 \\u0000" for text in make_posts(20, 1)["text"]]
    posts = pd.DataFrame({"text": texts, "label": ["007", "null"] * 10}, dtype=object)
    given = load_study(describe_study(data={"train": posts, "test": None, "ood": None}))
    assert restore_study(start_study(store, given)).dataset == given.dataset


@pytest.mark.parametrize(
    ("arm", "marks"),
    [({}, "veto"), ({"effect": "focus"}, "both"), ({"effect": "focus", "marks": "veto"}, "veto")],
)
def test_the_marks_are_stored_when_a_study_starts(sqlite_store, arm, marks):
    assert start(sqlite_store, arm).settings.arm[0].marks == marks


def test_a_started_study_keeps_its_marks_unless_the_file_contradicts_them(sqlite_store):
    start_study(sqlite_store, load_study(describe_study({"effect": "focus", "marks": "veto"})))
    without_marks = load_study(describe_study({"effect": "focus"}))
    study = start_study(sqlite_store, without_marks)
    trainer = Trainer(InlineExecutor())
    trainer.adopt(study, PreparedStudy(without_marks))
    trainer.drain(study)
    assert not runner.read_content(study, arrive(study).task.model_id).can_endorse

    with pytest.raises(StudyError, match="marks was 'veto' and is now 'both'"):
        start_study(sqlite_store, load_study(describe_study({"effect": "focus", "marks": "both"})))
