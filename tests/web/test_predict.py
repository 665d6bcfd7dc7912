import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import crowdclean
from crowdclean.web import create_app
from tests.support.browsing import PHONE, assert_accessible, go_on, wait_until_saved
from tests.support.pictures import start_picture_study
from tests.support.predicting import PREDICT, with_mistakes
from tests.support.researcher import read, researcher
from tests.support.studies import start
from tests.support.visitor import Visitor

ALL_FIRST = {f"guess-{number}": "0" for number in range(1, 9)}


def start_texts(store, arm):
    return start(store, arm, data=with_mistakes())


def start_rows(store, arm):
    """The model goes by the size, and one test row in four is labelled against it."""

    def make_rows(sizes, flip_every):
        rows = []
        for number, size in enumerate(sizes, 1):
            is_big = (size > 50) != (number % flip_every == 0)
            rows.append(
                {"size": size, "hue": "rgb"[number % 3], "label": "big" if is_big else "no"}
            )
        return pd.DataFrame(rows)

    tests = make_rows([*range(1, 100, 4)] * 2, 4)
    data = {
        "train": make_rows([*range(0, 100, 5)] * 3, 99),
        "test": tests,
        "ood": tests,
        "table": True,
    }
    return start(store, arm, data=data, simulate={"relevant": None})


def start_pictures(store, arm):
    return start_picture_study(store, arm | {"explainer": "lime", "balance": "classes"})


def list_sections(page, kind):
    return re.findall(rf'<section class="panel case {kind}".*?</section>', page.html, re.DOTALL)


@pytest.mark.parametrize("begin", [start_texts, start_rows, start_pictures])
def test_new_documents_differ_in_nothing_but_the_document(sqlite_store, begin):
    begin(sqlite_store, PREDICT | {"workers": 1, "documents": 3, "new_documents": 4})
    page = Visitor(create_app(sqlite_store)).start()
    assert ['class="feature"' in html for html in list_sections(page, "studied")] == [True] * 3

    frames = set()
    for html in list_sections(page, "new"):
        assert not re.search('<mark|data-word|class="(answer|feature|region)', html)
        frame = re.sub(r'<p class="text".*?</p>|<td.*?</td>|href="data:[^"]*"', "", html)
        frames.add(re.sub(r"\d", "", frame))
    assert len(list_sections(page, "new")) == 4
    assert len(frames) == 1


def test_new_documents_are_read_from_the_test_set(sqlite_store):
    start_texts(sqlite_store, PREDICT)
    page = Visitor(create_app(sqlite_store)).start()
    texts = {re.search('class="text"[^>]*>(.*?)<', html)[1] for html in list_sections(page, "new")}
    assert len(texts) == 8
    assert texts <= set(with_mistakes()["test"]["text"])


def test_an_arm_has_its_own_wording_and_shows_only_what_it_should(sqlite_store):
    arm = PREDICT | {"explainer": "none", "wording": {"predict_prompt": "And the machine?"}}
    start_texts(sqlite_store, arm)
    page = Visitor(create_app(sqlite_store)).start()
    assert page.text.count("And the machine?") == 8
    assert page.text.count("The computer’s answer:") == 3
    assert "relied on" not in page.text
    assert "<mark" not in page.html


@pytest.mark.parametrize("bad", [[], ["2"], ["astro"], ["0", "1"]])
def test_a_form_without_one_answer_for_each_document_stores_nothing(sqlite_store, bad):
    start_texts(sqlite_store, PREDICT)
    visitor = Visitor(create_app(sqlite_store))
    task_page = visitor.start()
    assert visitor.post(**ALL_FIRST | {"guess-3": bad}).status == 400
    assert crowdclean.open_results("tiny", db=sqlite_store.url).answers.empty
    assert visitor.post(task_page, **ALL_FIRST).code


def test_the_researchers_pages_tell_of_guesses(sqlite_store, tmp_path):
    start_texts(sqlite_store, PREDICT)
    visitor = Visitor(create_app(sqlite_store))
    visitor.start()
    visitor.post(**ALL_FIRST)
    boss = researcher(sqlite_store)
    assert "50% in “crowd” so far" in read(boss, "tiny/")
    assert "Guessed 4 of the model's 8 answers." in read(boss, "tiny/workers/w0001")
    assert "w0001 crowd uncleaned guessed 4" in read(boss, "tiny/words?word=alpha")

    crowdclean.open_results("tiny", db=sqlite_store.url).export(tmp_path / "export")
    shares = pd.read_csv(tmp_path / "export" / "predict.csv")
    assert list(shares.columns[:4]) == ["arm", "share_right", "low", "high"]
    assert shares["share_right"].tolist() == [0.5]


def test_a_phone_keeps_guesses_made_by_keyboard_and_offline(sqlite_store, visit):
    arm = PREDICT | {"new_documents": 4}
    start(sqlite_store, arm, data=with_mistakes(), crowd={"attention_checks": 1})
    page = visit(viewport=PHONE)
    assert_accessible(page)

    page.context.set_offline(True)
    page.focus("[name=guess-1][value='0']")
    for key in ["Space", "Tab", "ArrowDown", "Tab", "Space", "Tab", "ArrowDown"]:
        page.keyboard.press(key)
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    wait_until_saved(page)
    page.reload()

    asked = page.locator("legend", has_text="please choose").inner_text()
    page.check(f"input[value={re.search('“(.*)”', asked)[1]}]")
    go_on(page, "#send")
    guesses = crowdclean.open_results("tiny", db=sqlite_store.url).task_tables["guesses"]
    assert guesses["guess"].tolist() == ["astro", "sport", "astro", "sport"]
