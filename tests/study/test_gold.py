from pathlib import Path

import pytest

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import RELEVANT, describe_study
from tests.support.training import label_texts


def test_each_kind_of_gold_standard_cleans_as_it_says():
    Path("bad.txt").write_text("alpha\nomega")
    gold = [
        {"name": "keep", "keep": "relevant.txt"},
        {"name": "remove", "remove": "bad.txt"},
        {"name": "patterns", "patterns": [r"\b\w+day\b"]},
        {"name": "train", "train": label_texts(["moon"], ["puck"])},
    ]
    prepared = PreparedStudy(load_study(describe_study(gold=gold)))

    def list_words_left(name):
        return set(prepared.train_gold(name).pipeline[0].vocabulary_)

    everything = set(prepared.learner.features)
    assert list_words_left("keep") == set(RELEVANT)
    assert list_words_left("remove") == everything - {"alpha", "omega"}
    assert list_words_left("patterns") == everything - {"monday", "friday", "today"}
    assert list_words_left("train") == {"moon", "puck"}


def test_a_pattern_that_never_ends_is_an_error(monkeypatch):
    monkeypatch.setattr("crowdclean.study.gold._PATTERN_SECONDS", 0.05)
    posts = label_texts(["aa" * 40 + "!"], ["bb"])
    study = describe_study(gold=[{"name": "g", "patterns": ["(a|aa)+$"]}], data={"train": posts})
    prepared = PreparedStudy(load_study(study))
    with pytest.raises(SettingsError, match="Rewrite it"):
        prepared.train_gold("g")
