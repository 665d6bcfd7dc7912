"""The tutorial for a team, with its own commands: in a browser, and then over HTTP."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.servers import ListServer, ModelServer
from crowdclean.data import demo
from tests.support.browsing import go_on, list_words
from tests.test_docs import DOCS, FENCED_BLOCK, list_commands, run_commands

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

TOPICS = {topic: set(words.split()) for topic, words in demo._TOPICS.items()}
CLUES = set.union(*TOPICS.values())
PATIENCE_MS = 60_000


def mark_the_list(page, step):
    """Endorse the topics' words among those on the page, and cross out the rest."""
    page.wait_for_selector("input[name=veto]", timeout=PATIENCE_MS)
    for word in list_words(page, ":not(:checked)"):
        name = "endorse" if word in CLUES else "veto"
        page.eval_on_selector(f"[name={name}][value={word}]", "box => box.checked || box.click()")
    page.click("text=Store and retrain")
    expect(page.locator("#moved")).to_have_text(f"What moved at step {step}", timeout=PATIENCE_MS)


def label_by_topic_words(page):
    while not page.locator(".case").count():  # The pages before the first documents.
        go_on(page)
    while cases := page.locator(".case").all():
        for case in cases:
            words = re.findall(r"\w+", case.locator(".reading").inner_text())
            topic = max(TOPICS, key=lambda topic: sum(word in TOPICS[topic] for word in words))
            case.get_by_label(topic).check()
        go_on(page, "#send")


def test_from_a_csv_and_an_unlabelled_file_to_a_served_model(browser, monkeypatch):
    monkeypatch.setenv("CROWDCLEAN_TOKEN", "the-tutorials-own-long-token")
    shutil.copytree(DOCS / "tutorial", ".", dirs_exist_ok=True)
    page_text = (DOCS / "your-own-model.md").read_text(encoding="utf-8")
    fit, clean, take_home, deploy, curl, export = (
        block for _, _, block in FENCED_BLOCK.findall(page_text)
    )
    exec(fit, {})

    [(_, *arguments)] = list_commands(clean)
    with ListServer(*arguments) as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(server.link)
        mark_the_list(page, step=1)
        with page.expect_popup() as opened:
            page.click("text=Label 50 documents")
        label_by_topic_words(opened.value)
        page.reload()
        verdict = page.locator(".verdict").inner_text()
    assert "is more accurate than the original model" in verdict

    run_commands(take_home)
    assert verdict in Path("model/card.md").read_text(encoding="utf-8")

    [(_, *arguments)] = list_commands(deploy)
    asking, correcting = (json.loads(shlex.split(line)[-1]) for line in curl.splitlines())
    with ModelServer(*arguments) as server, server.connect() as client:
        [prediction] = client.post("/predict", json=asking).json()["predictions"]
        client.post("/feedback", json=correcting | {"id": prediction["id"]}).raise_for_status()
    assert prediction["label"] == "gardening"
    assert next(iter(prediction["weights"])) == "compost"
    assert "laptop" not in prediction["weights"]

    run_commands(export)
    feedback = pd.read_csv("results/feedback.csv")
    assert feedback[["text", "label"]].values.tolist() == [[*asking["documents"], "gardening"]]
