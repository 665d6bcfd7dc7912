import pytest

from crowdclean.web import create_app
from tests.support.browsing import go_on
from tests.support.servers import serve_in_thread


@pytest.fixture
def url(sqlite_store):
    with serve_in_thread(create_app(sqlite_store)) as url:
        yield url


@pytest.fixture
def visit(browser, url):
    """Open the study in a new browser. A script error or a blocked resource fails the test."""
    contexts, errors = [], []

    def visit(name="tiny", *, to_task=True, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "console",
            lambda message: "Document Security" in message.text and errors.append(message.text),
        )
        page.goto(f"{url}/join/{name}")
        for _ in range(2 * to_task):
            go_on(page)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
