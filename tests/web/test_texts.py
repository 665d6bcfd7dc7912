import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from crowdclean.web import create_app
from tests.support.studies import describe_study, start
from tests.support.visitor import Visitor

QUIZ = [{"question": "Ready?", "options": ["yes", "no"], "answer": "yes"}]
KEYS = ("instructions", "example_question", "task_prompt", "send", "survey_title", "done")


def word_arm(name):
    """Return an arm in which each of `KEYS`, the question and the classes carry its name."""
    wording = {key: f"{name}-{key}" for key in KEYS}
    wording["labels"] = {"astro": f"{name}-class", "sport": f"{name}-class2"}
    return {"name": name, "branches": [1], "question": f"{name}-question", "wording": wording}


def read_every_page(app):
    """Return the pages of a new worker: those before their task, and those from it on."""
    worker = Visitor(app)
    before = [worker.get("/join/tiny"), worker.post(), worker.post()]
    task = worker.post(**{"answer-0": "yes"})
    return before, [task, worker.post(veto=task.careful_vetoes), worker.post()]


def test_each_worker_reads_their_own_arms_wording_and_never_anothers(sqlite_store):
    start(
        sqlite_store,
        [word_arm("LEFT"), word_arm("RIGHT")],
        quiz=QUIZ,
        survey=[{"question": "Why?"}],
        wording={"common_instructions": "True for all."},
    )
    app = create_app(sqlite_store)
    seen = set()
    for _ in range(2):
        before, after = read_every_page(app)
        common = "".join(page.html for page in before)
        assert "True for all." in before[1].text
        assert not any(text in common for text in ("LEFT", "RIGHT", "An example"))

        html = "".join(page.html for page in after)
        (arm,) = [name for name in ("LEFT", "RIGHT") if name in html]
        for key in (*KEYS, "question", "class"):
            assert f"{arm}-{key}" in html
        assert "True for all." in after[0].html
        assert "at the top" not in html
        assert '<details id="instructions" open>' in after[0].html
        seen.add(arm)
    assert seen == {"LEFT", "RIGHT"}


def test_instructions_that_all_arms_share_stay_before_the_task(sqlite_store):
    shared = {"instructions": "Shared words.", "example_title": "Shared example"}
    arms = [{"name": name, "wording": shared | {"send": f"Send {name}"}} for name in "ab"]
    start(sqlite_store, arms, wording={"common_instructions": "True for all."})
    worker = Visitor(create_app(sqlite_store))
    worker.get("/join/tiny")
    page = worker.post()
    assert page.text.index("True for all.") < page.text.index("Shared words.")
    assert "Shared example" in page.text
    assert '<details id="instructions">' in worker.post().html


def read_example_marks(page):
    """Return the colours of the highlights in a page's worked example."""
    example = BeautifulSoup(page.html, "html.parser").select_one(".example")
    assert "the sauce needs more garlic" in example.text
    return {mark["class"][0] for mark in example.select("mark")}


@pytest.mark.parametrize(
    ("hide", "colours"),
    [("highlights", set()), ("prediction", {"neutral"}), ("strengths", {"a"})],
)
def test_a_shared_example_shows_nothing_that_an_arm_hides(sqlite_store, hide, colours):
    start(sqlite_store, [{"name": "all"}, {"name": "less", "hide": [hide]}])
    worker = Visitor(create_app(sqlite_store))
    worker.get("/join/tiny")
    assert read_example_marks(worker.post()) == colours
    assert read_example_marks(worker.post()) == colours


def test_an_arms_own_example_has_highlights_only_if_its_task_has(sqlite_store):
    start(sqlite_store, [{"name": "lime"}, {"name": "none", "explainer": "none"}])
    app = create_app(sqlite_store)
    tasks = [Visitor(app).start() for _ in range(2)]
    colours = {"words that it relied on" in task.text: read_example_marks(task) for task in tasks}
    assert colours == {True: {"a"}, False: set()}


def test_control_arms_worker_is_never_promised_explanations(sqlite_store):
    start(sqlite_store, [{"name": "lime"}, {"name": "none", "explainer": "none"}], question="Eh?")
    app = create_app(sqlite_store)
    promised = []
    for _ in range(2):
        worker = Visitor(app)
        worker.get("/join/tiny")
        common = worker.post().text
        assert "Eh?" in common
        assert "relied on" not in common
        promised.append("the words that it relied on" in worker.post().text)
    assert sorted(promised) == [False, True]


@pytest.mark.parametrize(
    ("wording", "sections", "message"),
    [
        ({"instructions": "Own."}, {"quiz": QUIZ}, "only after the quiz.*common_instructions"),
        ({"labels": {"sprot": "x"}}, {}, "arm 'b': wording.labels: there is no class 'sprot'"),
        ({"columns": {"age": "x"}}, {}, "arm 'b': wording.columns"),
    ],
)
def test_wording_that_cannot_work_is_refused(wording, sections, message):
    with pytest.raises(SettingsError, match=message):
        load_study(describe_study([{"name": "a"}, {"name": "b", "wording": wording}], **sections))


def test_arms_instructions_fold_away_after_the_first_document(sqlite_store, visit):
    start(sqlite_store, [word_arm("LEFT"), word_arm("RIGHT")])
    page = visit(viewport={"width": 1100, "height": 1400})
    example = page.locator("#instructions .example")
    expect(example).to_be_visible()
    page.click("#next")
    expect(example).to_be_hidden()
