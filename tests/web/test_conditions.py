"""What a task page holds when its arm has no explanation, or hides parts of one."""

import re

import pandas as pd
import pytest

import crowdclean
from crowdclean.core.errors import SettingsError
from crowdclean.runner.start import start_study
from crowdclean.web import create_app
from tests.support.modalities import KINDS_OF_DOCUMENT, describe_study_of
from tests.support.simulations import GOLD, simulate
from tests.support.studies import describe_study, start, train_all
from tests.support.visitor import Visitor

ONE_TASK = {"branches": [1]}
NONE = ONE_TASK | {"explainer": "none"}
TRUST = {"task": "trust", "compare": ["uncleaned", "topic"], "branches": [1], "workers": 4}

# What in the HTML shows each part.
TRACES = {
    "highlights": r'<mark |class="region |class="number ',
    "strengths": r'class="strength|\b(weak|medium|strong)\s*<',
    "prediction": r'computer’s answer|points (to|away)|class="[^"]*(?<![\w])[ab](?![\w])',
}


def open_task(store, description):
    """Return a new worker who has reached the task."""
    train_all(start_study(store, crowdclean.load_study(description)))
    worker = Visitor(create_app(store))
    worker.start()
    return worker


def read_form(page):
    """Return the task itself, without the instructions and their worked example."""
    return page.html[page.html.index('name="base"') :]


def list_traces(page):
    return {part for part, trace in TRACES.items() if re.search(trace, read_form(page))}


def list_first_words(page):
    first_list = read_form(page).split("</fieldset>")[0]
    return re.findall(r'name="veto" value="(.*?)"', first_list)


@pytest.mark.parametrize("kind", KINDS_OF_DOCUMENT)
@pytest.mark.parametrize("part", TRACES)
def test_a_hidden_part_is_absent_and_the_others_stay(sqlite_store, kind, part):
    page = open_task(sqlite_store, describe_study_of(kind, ONE_TASK | {"hide": [part]})).page
    assert list_traces(page) == TRACES.keys() - {part}
    assert not re.search(TRACES[part], page.html)  # Nor is it in the worked example.


@pytest.mark.parametrize("part", TRACES)
def test_a_trust_task_hides_the_same_parts(sqlite_store, part):
    page = open_task(sqlite_store, describe_study(TRUST | {"hide": [part]}, gold=GOLD)).page
    assert list_traces(page) == TRACES.keys() - {part}


def test_no_order_gives_hidden_strengths_away(sqlite_store):
    worker = open_task(sqlite_store, describe_study(ONE_TASK | {"hide": ["strengths"], "words": 9}))
    words = list_first_words(worker.page)
    assert words == sorted(words)
    review = worker.post(save="yes", veto=words[:1]).read_review("kept")
    assert len(review) > 5
    assert review == sorted(review)


@pytest.mark.parametrize(
    ("explainer", "hint"), [("rules", "one of its answers"), ("greedy", "its answer would change")]
)
def test_no_hint_gives_a_hidden_prediction_away(sqlite_store, explainer, hint):
    arm = ONE_TASK | {"explainer": explainer, "hide": ["prediction"]}
    form = read_form(open_task(sqlite_store, describe_study_of("table", arm)).page)
    assert hint in form
    assert not re.search(r"\b(ripe|green)\b", form)


@pytest.mark.parametrize("kind", KINDS_OF_DOCUMENT)
def test_without_explanations_a_worker_sees_the_answer_and_can_mark(sqlite_store, kind):
    worker = open_task(sqlite_store, describe_study_of(kind, NONE))
    page = worker.page
    assert list_traces(page) == {"prediction"}
    assert "points " not in page.text
    assert "that it relied on" not in page.text
    assert "says nothing about what the computer relied on" in page.text

    vetoed = page.words[0]
    worker.post(veto=[vetoed])
    votes = crowdclean.open_results("tiny", db=sqlite_store.url).votes
    assert votes[votes["vote"] == "veto"]["feature"].tolist() == [vetoed]


def test_without_explanations_the_task_is_the_same_whatever_the_model(sqlite_store):
    forms = []
    for kind in ("logistic", "naive-bayes"):
        start(sqlite_store, NONE, name=kind, model={"kind": kind})
        page = Visitor(create_app(sqlite_store)).start(f"/join/{kind}")
        forms.append((page.words, re.findall(r'<p class="text".*?</p>', page.html)))
    assert len(forms[0][0]) == 12
    assert forms[0] == forms[1]


def test_a_long_text_without_highlights_opens_at_a_readable_length(sqlite_store):
    texts = ["rocket " + "moon " * 400, "puck " + "rink " * 400]
    train = pd.DataFrame({"text": texts, "label": ["astro", "sport"]})
    page = open_task(sqlite_store, describe_study(NONE, data={"train": train})).page
    opening = re.search(r'<p class="text"[^>]*>(.*?)</p>', page.html)[1]
    assert 700 < len(opening) < 900


def test_a_trust_task_without_explanations_shows_only_documents_and_answers(sqlite_store):
    page = open_task(sqlite_store, describe_study(TRUST | NONE, gold=GOLD)).page
    assert list_traces(page) == {"prediction"}
    assert 'class="feature' not in page.html
    assert "relied on" not in page.text


def test_simulated_workers_do_both_tasks_without_explanations():
    votes = simulate(NONE | {"branches": [2, 1]}).votes
    assert set(votes["vote"]) == {"veto", "keep"}
    trust = simulate(TRUST | NONE, gold=GOLD)
    assert len(trust.answers) == 4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (NONE | {"pick": "submodular"}, "chooses documents by their explanations"),
        (NONE | {"pick": "fresh"}, "chooses documents by their explanations"),
        (NONE | {"supporting_only": True}, "supporting_only needs explanations"),
        ({"task": "rate", "hide": ["prediction"]}, "first look .* shows only predictions"),
        (NONE | {"task": "predict", "hide": ["prediction"]}, "see nothing of the model"),
        (NONE | TRUST | {"hide": ["prediction"]}, "see nothing of the model"),
        ({"explainer": "nome"}, "unknown explainer 'nome'.*none"),
        ({"hide": ["strength"]}, "hide.*strengths"),
    ],
)
def test_a_condition_that_cannot_be_is_refused(keys, message):
    with pytest.raises(SettingsError, match=message):
        crowdclean.load_study(describe_study(keys))


def test_nobody_is_told_of_explanations_that_their_arm_lacks(sqlite_store):
    start(sqlite_store, [NONE | {"name": "control"}, ONE_TASK | {"name": "lime"}])
    is_told = {}
    for _ in range(2):
        worker = Visitor(create_app(sqlite_store))
        worker.get("/join/tiny")
        assert "clues that" not in worker.page.text  # The consent.
        assert "relied on" not in worker.post().text  # The instructions.
        task = worker.post()
        is_told["points to" in task.text] = "words that it relied on" in task.text
    assert is_told == {True: True, False: False}


def test_answers_never_stand_in_for_a_task_that_hides_other_parts(sqlite_store):
    arm = ONE_TASK | {"documents": 40, "words": 9}
    arms = [arm | {"name": "all"}, arm | {"name": "less", "hide": ["strengths"]}]
    start(sqlite_store, arms, crowd={"tasks": 2, "same_path": True, "same_arm": False})
    assert Visitor(create_app(sqlite_store)).finish().words


@pytest.mark.parametrize(
    ("keys", "traces"),
    [(NONE, {"prediction"}), (ONE_TASK | {"hide": ["prediction"]}, {"highlights", "strengths"})],
)
def test_the_examples_of_a_predict_task_obey_their_arm(sqlite_store, keys, traces):
    arm = keys | {"task": "predict", "workers": 1, "balance": "classes"}
    page = open_task(sqlite_store, describe_study(arm)).page
    assert list_traces(page) == traces
    assert ("relied on" in page.text) == ("strengths" in traces)


@pytest.mark.parametrize("explainer", ["lime", "none"])
def test_regions_are_introduced_only_where_a_predict_task_lists_them(sqlite_store, explainer):
    arm = {"task": "predict", "workers": 1, "balance": "classes", "explainer": explainer}
    page = open_task(sqlite_store, describe_study_of("image", ONE_TASK | arm)).page
    assert ("Each clue is a kind of region" in page.text) == (explainer == "lime")
