import json
from pathlib import Path

import pytest

from crowdclean import load_study
from crowdclean.core.errors import CrowdcleanError
from crowdclean.settings import read_settings
from crowdclean.settings.file import list_shipped
from crowdclean.study.template import write_schema
from tests.support.studies import describe_study

MINIMAL = 'name = "s"\n[data]\ntrain = "train.csv"\n[[arm]]\nname = "a"\n'


def test_only_a_name_data_and_an_arm_are_required():
    Path("s.toml").write_text(MINIMAL, encoding="utf-16")
    settings = read_settings(Path("s.toml"))
    assert (settings.model.kind, settings.arm[0].effect, settings.splits) == (
        "logistic",
        "remove",
        ["test"],
    )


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
        (MINIMAL + "[recruitment]\nbudget = 10", "a budget needs"),
        (MINIMAL.replace("[[arm]]", "[arm]"), r"Head each entry with \[\[arm\]\]"),
        (MINIMAL.replace('"s"', '"my study"'), "cannot be part of a link"),
        (MINIMAL.replace('name = "s"', ""), "name: this is required"),
        ("name = “s”", "not valid TOML.*line 1"),
        (MINIMAL, "train.csv: there is no such file"),
    ],
)
def test_a_bad_study_file_gets_one_message_with_the_place(content, message):
    Path("s.toml").write_text(content, encoding="utf-8")
    with pytest.raises(CrowdcleanError, match=message):
        load_study("s.toml")


@pytest.mark.parametrize(
    ("model", "arm", "message"),
    [
        ({"kind": "svm"}, {"explainer": "contributions"}, "needs a linear model"),
        ({"kind": "logistic"}, {"explainer": "tree-path"}, "needs a decision tree"),
        ({"kind": "forest"}, {"effect": "focus"}, '"focus" scales words'),
        ({"params": {"c": 1}}, {}, "logistic has no 'c'"),
        ({"kind": "nowhere:make"}, {}, "Put nowhere.py beside"),
    ],
)
def test_what_does_not_suit_the_model_is_refused_on_reading(model, arm, message):
    with pytest.raises(CrowdcleanError, match=message):
        load_study(describe_study(arm, model=model))


@pytest.mark.parametrize("name", list_shipped())
def test_shipped_studies_survive_being_stored(name):
    settings = read_settings(list_shipped()[name])
    assert settings.name == name
    assert type(settings).model_validate(json.loads(json.dumps(settings.dump()))) == settings


def test_the_schema_describes_the_keys():
    arm = json.loads(write_schema())["$defs"]["Arm"]
    assert arm["properties"]["pick"]["enum"] == ["submodular", "random", "fresh"]
    assert arm["additionalProperties"] is False
