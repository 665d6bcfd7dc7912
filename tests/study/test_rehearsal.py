import sys
from pathlib import Path

import pytest

import crowdclean
from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.runner.serving_again import prepare_to_serve
from tests.support.own_models import write_model
from tests.support.studies import FILLER, RELEVANT, SHORTCUTS, describe_study, make_posts

EVERY_WORD = [*RELEVANT, *FILLER, *SHORTCUTS["astro"], *SHORTCUTS["sport"]]

WAYS_TO_START = {
    "check": crowdclean.check,
    "simulate": lambda study: crowdclean.simulate(study, db="new.db", jobs=1),
    "sweep": lambda study: crowdclean.sweep(study, seeds=1, jobs=1),
    "serve": lambda study: prepare_to_serve(study, "new.db"),
}


@pytest.mark.parametrize("way", WAYS_TO_START)
def test_a_pattern_that_matches_nothing_is_refused_before_the_start(way):
    study = describe_study(gold=[{"name": "g", "patterns": ["alpha", "Omega"]}])
    with pytest.raises(
        CrowdcleanError, match=r"gold 'g': the pattern 'Omega' matches nothing.*Cap"
    ):
        WAYS_TO_START[way](study)
    assert not Path("new.db").exists()


@pytest.mark.parametrize(
    ("definition", "problem"),
    [
        ({"patterns": ["^", "alpha"]}, "matches nothing"),
        ({"patterns": []}, "changes nothing"),
        ({"patterns": ["!"]}, "changes nothing"),
        ({"patterns": [".+"]}, "hold no words"),
        ({"keep": "all.txt"}, "lists every feature"),
        ({"remove": "all.txt"}, "nothing to learn from"),
        ({"remove": "other.txt"}, "none of its entries"),
        ({"train": "shuffled.csv"}, "same training documents"),
    ],
)
def test_a_gold_standard_that_changes_nothing_or_cannot_be_trained_is_refused(definition, problem):
    Path("all.txt").write_text("\n".join(EVERY_WORD))
    Path("other.txt").write_text("zebra")
    posts = make_posts(40, 1)
    posts["text"] += "!"
    posts[::-1].to_csv("shuffled.csv", index=False)
    study = describe_study(gold=[{"name": "g", **definition}], data={"train": posts})
    with pytest.raises(CrowdcleanError, match=f"gold 'g': .*{problem}"):
        crowdclean.check(study)


def test_check_scores_every_gold_standard():
    gold = [{"name": "topic", "keep": "relevant.txt"}, {"name": "cut", "patterns": ["today"]}]
    findings = crowdclean.check(describe_study(gold=gold)).steps["Does it suit the question?"]
    text = "\n".join(finding.text for finding in findings)
    assert "“topic” out of domain: accuracy 100.0%" in text
    assert "“cut” out of domain: accuracy 0.0%" in text


def test_a_fit_that_hangs_from_the_start_meets_the_limit():
    model = write_model(after_fit="import time; time.sleep(5)")
    with pytest.raises(ModelError, match="uncleaned model did not end within training_minutes"):
        crowdclean.check(describe_study(model=model, training_minutes=0.005))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("raise KeyError('oops')", r"cannot be trained \(KeyError: 'oops'\)"),
        ("raise SystemExit(3)", r"cannot be trained \(SystemExit: 3\)"),
        ("self.classes_ = self.classes_[::-1]", r"classes_ must be \['astro', 'sport'\]"),
    ],
)
def test_a_faulty_own_model_is_refused_with_the_reason(line, problem):
    with pytest.raises(ModelError, match=problem):
        crowdclean.check(describe_study(model=write_model(after_fit=line)))


def test_code_that_could_not_be_frozen_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("lib").mkdir()
    Path("lib/hidden_helper.py").write_text("C = 2")
    model = write_model(more="import sys; sys.path.append('lib'); import hidden_helper")
    with pytest.raises(ModelError, match=r"hidden_helper.py cannot be frozen.*beside the study"):
        crowdclean.check(describe_study(model=model))
