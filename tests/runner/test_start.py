import pandas as pd
import pytest

from crowdclean import load_study
from crowdclean.core.errors import StudyError
from crowdclean.runner.start import restore_study, start_study
from tests.support.studies import describe_study, make_posts, start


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
