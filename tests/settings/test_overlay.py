import json

import pytest

from crowdclean.core.errors import SettingsError
from crowdclean.settings import Settings, parse_settings
from crowdclean.settings.changes import apply_changes, compare_settings
from crowdclean.settings.freezing import fix_defaults


def parse(own, **sections):
    """Return settings whose arm "own" has these keys, and whose arm "plain" has none."""
    arms = [{"name": "plain"}, {"name": "own"} | own]
    given = {"name": "s", "data": {"train": "train.csv"}, "arm": arms}
    return parse_settings(Settings, given | sections, source="s.toml")


def store(settings):
    return Settings.model_validate(json.loads(json.dumps(fix_defaults(settings).dump())))


@pytest.mark.parametrize("keep", [lambda settings: settings, store], ids=["read", "stored"])
def test_arms_own_keys_lie_over_the_studys_one_by_one(keep):
    own = {
        "question": "Own?",
        "wording": {"send": "Own", "labels": {"a": "Own A"}},
        "model": {"ngrams": 1, "params": {"C": 9}},
        "simulate": {"error": 0.1},
    }
    settings = keep(
        parse(
            own,
            wording={"send": "Common", "back": "Common", "labels": {"a": "A", "b": "B"}},
            model={"kind": "svm", "ngrams": 2, "params": {"C": 1, "gamma": 2}},
            simulate={"error": 0.3, "unsure": 0.5},
        )
    )
    held = settings.for_arm("own")
    assert (held.question, held.wording.send, held.wording.back) == ("Own?", "Own", "Common")
    assert held.wording.labels == {"a": "Own A", "b": "B"}
    assert (held.model.kind, held.model.ngrams) == ("svm", 1)
    assert held.model.params == {"C": 9, "gamma": 2}
    assert (held.simulate.error, held.simulate.unsure) == (0.1, 0.5)
    assert settings.for_arm("plain") is settings


def test_another_kind_of_model_does_not_inherit_the_studys_arguments():
    settings = parse({"model": {"kind": "forest"}}, model={"params": {"C": 1}})
    assert settings.for_arm("own").model.params == {}


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"wording": {"consent": "x"}}, r"arm\[2\].wording: consent cannot differ by arm"),
        ({"wording": {"language": "de"}}, "language cannot differ by arm"),
        ({"wording": {"check_options": list("abcd")}}, "check_options cannot differ by arm"),
        ({"wording": {"wait_title": "x"}}, r"Move it to \[wording\]"),
        ({"wording": {"instrucions": "x"}}, "unknown key 'instrucions'.*instructions"),
        ({"wording": {"progress": "{n}"}}, "arm 'own': wording: progress has no placeholder"),
        ({"model": {"kind": "tree"}}, r"arm\[2\].model.kind: unknown kind"),
        ({"simulate": {"masks": "m"}}, "arm 'own', with the study's keys: give either"),
    ],
)
def test_bad_key_of_an_arm_is_refused_with_its_place(own, message):
    with pytest.raises(SettingsError, match=message):
        parse(own, simulate={"relevant": "words.txt"})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"wording": {"instructions": "Old"}}, {"wording": {"instructions": "New"}}),
        ({"wording": {"instructions": "Old"}}, {}),
        ({}, {"wording": {"instructions": "New"}}),
        ({}, {"model": {"kind": "svm"}}),
        ({"question": "Old?"}, {"question": "New?"}),
    ],
)
def test_arms_own_wording_and_model_are_frozen(before, after):
    assert compare_settings(store(parse(before)), parse(after)).refused


def test_arms_own_notice_and_simulated_crowd_may_change():
    started = store(parse({"wording": {"send": "Go", "done": "Old"}}))
    new = parse({"wording": {"send": "Go", "done": "New"}, "simulate": {"error": 0.4}})
    allowed, refused = compare_settings(started, new)
    held = apply_changes(started, new, allowed).for_arm("own")
    assert not refused
    assert (held.wording.send, held.wording.done, held.simulate.error) == ("Go", "New", 0.4)
