import json
from pathlib import Path

import pytest

from crowdclean.core.errors import SettingsError
from crowdclean.settings import Settings, parse_settings, read_settings
from crowdclean.settings.file import list_shipped
from crowdclean.settings.freezing import list_changes


def parse(**sections):
    given = {"name": "s", "data": {"train": "train.csv"}, "arm": [{"name": "a"}]}
    return parse_settings(Settings, given | sections, source="s.toml")


def test_only_a_name_data_and_an_arm_are_required():
    content = 'name = "s"\n[data]\ntrain = "train.csv"\n[[arm]]\nname = "a"\n'
    Path("s.toml").write_text(content, encoding="utf-16")
    settings = read_settings(Path("s.toml"))
    assert settings.model.kind == "logistic"
    assert settings.arm[0].effect == "remove"
    assert settings.splits == ["test"]


@pytest.mark.parametrize("name", list_shipped())
def test_shipped_studies_survive_being_stored(name):
    settings = read_settings(list_shipped()[name])
    stored = json.dumps(settings.dump())
    assert settings.name == name
    assert Settings.model_validate(json.loads(stored)) == settings


@pytest.mark.parametrize(
    ("data", "splits", "main_split"),
    [
        ({"train": "t"}, ["test"], "test"),
        ({"dataset": "demo"}, ["test", "ood"], "ood"),
        ({"train": "t", "ood": "o"}, ["test", "ood"], "ood"),
        ({"train": "t", "ood": {"web": "w", "news": "n"}}, ["test", "web", "news"], "web"),
        (
            {"train": "t", "domain": "site", "ood_domains": ["b"], "ood": {"web": "w"}},
            ["test", "ood", "web"],
            "ood",
        ),
    ],
)
def test_headlines_are_about_the_first_split_out_of_domain(data, splits, main_split):
    settings = parse(data=data, gold=[{"name": "paper", "accuracy": 0.69}])
    assert settings.splits == splits
    assert settings.main_split == main_split
    assert settings.get_published_accuracy(settings.get_gold("paper")) == {main_split: 0.69}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "give either files"),
        ({"dataset": "demo", "train": "t"}, "give either files"),
        ({"dataset": "demo", "test": "t"}, "give either files"),
        ({"dataset": "demo", "ood": "o"}, "give either files"),
        ({"train": "t", "domain": "site"}, "domain and ood_domains go together"),
        ({"train": "t", "ood": {"test": "o"}}, "the split name 'test' is taken"),
        ({"train": "t", "ood": "o", "domain": "d", "ood_domains": ["b"]}, "name 'ood' is taken"),
        ({"train": "t", "ignore": ["age"]}, "ignore is for tables. Add table = true"),
        ({"dataset": "leaky-tumours"}, "Add table = true"),
    ],
)
def test_keys_of_the_data_that_contradict_each_other_are_refused(data, message):
    with pytest.raises(SettingsError, match=message):
        parse(data=data)


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"arm": [{"name": "a"}, {"name": "b", "task": "trust"}]}, "Make two studies"),
        ({"gold": [{"name": "uncleaned", "keep": "k"}]}, "gold name 'uncleaned' is given twice"),
        ({"gold": [{"name": "g", "keep": "k", "remove": "r"}]}, "give exactly one of"),
        ({"gold": [{"name": "g", "accuracy": {"ood": 0.5}}]}, "there is no split 'ood'"),
        ({"survey": [{"question": "Why?"}] * 2}, "survey question 'Why.' is given twice"),
    ],
)
def test_sections_that_contradict_each_other_are_refused(sections, message):
    with pytest.raises(SettingsError, match=message):
        parse(**sections)


def test_tasks_and_people_are_counted_over_rounds_and_arms():
    arms = [{"name": "a", "branches": [3, 2], "workers": 5}, {"name": "b", "branches": [4]}]
    settings = parse(arm=arms, crowd={"tasks": 2})
    arm = settings.get_arm("a")
    assert arm.n_models == [1, 3, 6]
    assert [arm.count_slots(last_round) for last_round in range(3)] == [0, 15, 45]
    assert settings.n_slots == 49
    assert settings.n_people == 29


def test_changes_are_listed_by_their_full_keys():
    new = parse(seed=1, arm=[{"name": "a", "branches": [2]}])
    assert list_changes(parse(), new) == {"seed": (0, 1), "arm[1].branches": ([10, 1, 1], [2])}


@pytest.mark.parametrize(
    ("task", "recruitment", "minutes"),
    [
        ("clean", {}, 6),
        ("predict", {}, 12),
        ("rate", {"reward": 2}, 12),
        ("rate", {"minutes": 5}, 5),
    ],
)
def test_longer_kinds_of_task_promise_and_pay_for_more_time(task, recruitment, minutes):
    settings = parse(arm=[{"name": "a", "task": task}], recruitment=recruitment)
    assert settings.recruitment.minutes == minutes
