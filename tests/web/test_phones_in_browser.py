"""The worker pages on a small phone, with large text in a wide font and long French words."""

from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import crowdclean
from crowdclean.runner.start import start_study
from tests.support.browsing import (
    PHONE,
    WIDE_FONT,
    go_on,
    go_to_review,
    list_broken_words,
    set_font,
)
from tests.support.studies import start, train_all

FRENCH = {
    "language": "fr",
    "consent_title": "Renseignements préliminaires",
    "decline": "Je ne souhaite malheureusement pas participer",
    "example_keep_why": "Laissez-le : il renseigne incontestablement sur le sujet.",
    "example_unsure": "Incertitude ?",
    "strengths": ["négligeable", "intermédiaire", "considérable"],
    "supports": "indique vraisemblablement {label}",
    "back": "Précédent",
    "undo": "Annuler",
    "review": "Récapitulatif",
    "add": "Ajouter maintenant",
    "send": "Envoyer définitivement mes réponses",
    "stop_confirm": "Interrompre définitivement",
    "done_title": "Remerciements",
    "trust_names": ["Ordinateur A", "Ordinateur B"],
}
TEXTS = [
    "internationalisation rosebush from jean_baptiste.delacroix@informatique.universite.example",
    "recommendations westend compactness",
]
POSTS = pd.DataFrame({"text": TEXTS * 3, "label": ["comp.sys.ibm.pc.hardware", "jardinage"] * 3})
RECORDS = pd.DataFrame(
    {
        "arrondissement": ["Fontainebleau", "Charleville"] * 10,
        "responsabilités": [1234567.5, 2.5] * 10,
        "label": ["environnement", "divertissement"] * 10,
    }
)
TRUST = {"task": "trust", "compare": ["uncleaned", "long"]}


def assert_fits(page):
    page.evaluate("document.documentElement.style.fontSize = '130%'")
    set_font(page, WIDE_FONT)
    assert list_broken_words(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def start_on_long_words(store, arm, documents, **sections):
    Path("long.txt").write_text("recommendations\ninternationalisation\narrondissement")
    study = {
        "name": "tiny",
        "data": dict.fromkeys(["train", "test"], documents) | {"keep_leaked": True},
        "arm": [{"name": "crowd", "branches": [1], "documents": 2, "samples": 100} | arm],
        "gold": [{"name": "long", "keep": "long.txt"}],
        "wording": FRENCH,
    }
    if documents is RECORDS:
        study["data"]["table"] = True
    train_all(start_study(store, crowdclean.load_study(study | sections)))


@pytest.mark.parametrize("documents", [POSTS, RECORDS], ids=["texts", "table"])
@pytest.mark.parametrize(
    "arm", [{"marks": "veto"}, {"marks": "both"}, TRUST], ids=["two", "three", "trust"]
)
def test_nothing_overflows_and_no_word_breaks_in_a_task(sqlite_store, visit, arm, documents):
    start_on_long_words(sqlite_store, arm, documents)
    page = visit(viewport=PHONE)
    assert max(map(len, page.locator(".word").all_text_contents())) > 14
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.keyboard.type("122")
    assert_fits(page)
    while page.locator("#next").is_visible():
        page.click("#next")
        assert_fits(page)


def test_nothing_overflows_and_no_word_breaks_on_the_other_pages(
    sqlite_store, visit, url, monkeypatch
):
    monkeypatch.setattr("crowdclean.web.workers.RETRY_SECONDS", "600")
    options = ["Incontestablement", "Vraisemblablement"]
    question = {"question": "Compréhensibilité ?", "options": options}
    start_on_long_words(
        sqlite_store,
        {"marks": "both", "branches": [1, 1]},
        POSTS,
        quiz=[question | {"answer": options[0]}],
        survey=[question, {"question": "Commentaires ?"}],
        crowd={"tasks": 2, "same_path": True},
        recruitment={"codes": {"done": "WMWMWMWMWM"}},
    )
    page = visit(to_task=False, viewport=PHONE)
    for _ in range(2):  # The consent and the instructions.
        assert_fits(page)
        go_on(page)
    page.check(f"[value={options[0]}]")
    assert_fits(page)
    go_on(page)
    page.keyboard.press("1")  # Without a veto, the second task would be the same.
    go_to_review(page)
    go_on(page, "#send")
    assert_fits(page)  # The waiting page.
    train_all(sqlite_store.get_study("tiny"))
    page.reload()
    for button in ("#stop", "[name=drop]", "button.primary"):  # The warning, survey and exit.
        go_on(page, button)
        assert_fits(page)
    page.goto(f"{url}/join/missing")
    assert_fits(page)


def test_the_trust_task_is_short_and_shows_both_models_at_once(sqlite_store, visit):
    Path("long.txt").write_text("rocket\npuck\nalpha\nomega\nnorth\nsouth")
    arm = TRUST | {"branches": [1], "documents": 6, "words": 6}
    start(sqlite_store, arm, gold=[{"name": "long", "keep": "long.txt"}])
    page = visit(viewport=PHONE, java_script_enabled=False)
    sections = page.locator("#task section").all()
    assert len(sections) == 6
    for section in sections:
        expect(section.locator(".features:visible")).to_have_count(2)
        assert section.bounding_box()["height"] < PHONE["height"] / 2
    sections[0].locator("summary").click()
    expect(page.locator(".text:visible")).to_have_count(2)


def test_the_question_names_seven_classes(sqlite_store, visit):
    names = ["art", "baseball", "cooking", "dogs", "energy", "finance", "gardening"]
    posts = pd.DataFrame({"text": [f"all about {name}" for name in names], "label": names})
    start_on_long_words(sqlite_store, {}, pd.concat([posts] * 2), gold=[])
    page = visit(viewport=PHONE)
    expect(page.locator("h1")).to_contain_text(", ".join(names))
    assert_fits(page)


def test_a_text_runs_the_way_of_most_of_its_words(sqlite_store, visit):
    texts = ["NASA صاروخ إلى القمر", "كرة is played on the ice"]
    start(sqlite_store, data={"train": pd.DataFrame({"text": texts, "label": ["astro", "sport"]})})
    page = visit()
    expect(page.locator(".text", has_text="NASA")).to_have_css("direction", "rtl")
    expect(page.locator(".text", has_text="ice")).to_have_css("direction", "ltr")
