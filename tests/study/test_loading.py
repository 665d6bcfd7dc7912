from pathlib import Path

import pytest

from crowdclean import load_study
from crowdclean.core.errors import CrowdcleanError, SettingsError
from tests.support.studies import describe_study, write_study

MINIMAL = 'name = "s"\n[data]\ntrain = "train.csv"\n[[arm]]\nname = "a"\n'
GOLD = [{"name": "topic", "keep": "relevant.txt"}, {"name": "paper", "accuracy": 0.69}]
TRUST = {"task": "trust", "branches": [1], "compare": ["uncleaned", "topic"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (MINIMAL + "brances = [1]", r"arm\[1\]: unknown key 'brances'. Did you mean 'branches'"),
        (
            MINIMAL + 'pick = "submodlar"',
            r"arm\[1\].pick: 'submodlar' is not known. Did you mean 'submodular'",
        ),
        (MINIMAL + "workers = 0", r"arm\[1\].workers: '0' does not fit"),
        (MINIMAL + "branches = 3", r"branches: this must be a list. Write it as \[3\]"),
        (MINIMAL + "branches = [1000, 1000]", "1,001,000 tasks; the limit is 100,000"),
        (MINIMAL + 'embeddings = "x"', 'embeddings need effect = "focus"'),
        (MINIMAL + '[[arm]]\nname = "a"', "arm name 'a' is given twice"),
        (MINIMAL + '[[gold]]\nname = "g"', r"gold\[1\]: give exactly one of"),
        (
            MINIMAL + '[[gold]]\nname = "g"\naccuracy = 69.0',
            r"gold\[1\].accuracy: '69.0' does not fit",
        ),
        (MINIMAL + '[[gold]]\nname = "g"\npatterns = ["("]', "not a regular expression"),
        (MINIMAL + '[model]\nkind = "logistc"', "Did you mean 'logistic'"),
        (MINIMAL + '[wording]\nprogress = "{nummer}"', "no placeholder {nummer}"),
        (
            MINIMAL + '[[quiz]]\nquestion = "q"\noptions = ["a", "b"]\nanswer = "c"',
            "'c' is not an option",
        ),
        (MINIMAL.replace("[[arm]]", 'text = "Label"\n[[arm]]'), "'Label' is also the label"),
        (MINIMAL + "[recruitment]\nbudget = 10", "a budget needs"),
        (MINIMAL.replace("[[arm]]", "[arm]"), r"Head each entry with \[\[arm\]\]"),
        (MINIMAL.replace('"s"', '"my study"'), "cannot be part of a link"),
        (MINIMAL.replace('name = "s"', ""), "name: this is required"),
        ("name = “s”", "not valid TOML.*line 1"),
        (MINIMAL, "train.csv: there is no such file"),
    ],
)
def test_a_bad_study_file_gets_one_message_with_the_location(content, message):
    Path("s.toml").write_text(content, encoding="utf-8")
    with pytest.raises(CrowdcleanError, match=message):
        load_study("s.toml")


@pytest.mark.parametrize(
    ("model", "arm", "message"),
    [
        ({"kind": "svm"}, {"explainer": "contributions"}, "needs a linear model"),
        ({"kind": "logistic"}, {"explainer": "tree-path"}, "needs a decision tree"),
        ({"params": {"c": 1}}, {}, "logistic has no 'c'"),
        ({"kind": "nowhere:make"}, {}, "Put nowhere.py beside"),
    ],
)
def test_what_does_not_suit_the_model_is_refused_on_reading(model, arm, message):
    with pytest.raises(CrowdcleanError, match=message):
        load_study(describe_study(arm, model=model))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"compare": None}, "a trust task needs two models"),
        ({"branches": [1, 1]}, "a trust arm has one round"),
        ({"marks": "both"}, "a trust task has no marks"),
        ({"compare": ["topic", "topic"]}, "a trust arm has two different models"),
        ({"compare": ["uncleaned", "topik"]}, "compare: 'topik' is not a trained model. Did you"),
        ({"compare": ["uncleaned", "paper"]}, "compare: 'paper' is not a trained model"),
        ({"task": "clean"}, "a cleaning task compares no models"),
    ],
)
def test_an_arm_that_does_not_suit_its_task_is_refused(changes, message):
    with pytest.raises(SettingsError, match=f"The study: arm 'crowd': {message}"):
        load_study(describe_study(TRUST | changes, gold=GOLD))


def test_a_trust_arm_may_compare_the_uncleaned_model_with_a_trained_gold_standard():
    assert load_study(describe_study(TRUST, gold=GOLD)).settings.task_kind == "trust"


def test_gold_patterns_are_refused_for_a_table():
    study = describe_study(data={"table": True}, gold=[{"name": "cut", "patterns": "^From:"}])
    with pytest.raises(SettingsError, match="The study: gold 'cut': patterns cut text"):
        load_study(study)


def test_wording_for_an_unknown_class_is_refused():
    study = describe_study(wording={"labels": {"sprot": "Sports"}})
    with pytest.raises(SettingsError, match=r"no class 'sprot'\. Did you mean 'sport'"):
        load_study(study)


def test_files_and_data_frames_give_the_same_data():
    from_frames = load_study(describe_study())
    from_files = load_study(write_study())
    assert from_frames.dataset == from_files.dataset
    assert from_frames.hashes == from_files.hashes
    assert load_study(from_files) is from_files


def test_a_study_files_paths_start_from_its_own_folder(tmp_path, monkeypatch):
    path = write_study()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert load_study(path).folder == tmp_path.resolve()
