import pytest

from crowdclean.web import create_app
from tests.support.browsing import go_on
from tests.support.servers import serve_in_thread


@pytest.fixture
def url(sqlite_store):
    """The address of a server for `sqlite_store`."""
    with serve_in_thread(create_app(sqlite_store)) as url:
        yield url


@pytest.fixture
def visit(browser, url):
    """A function that opens a study in a new browser, by default as far as the task.

    A script error or a blocked resource fails the test.
    """
    contexts = []
    errors = []

    def note_blocked_resource(message):
        if "Content Security" in message.text:
            errors.append(message.text)

    def visit(name="tiny", *, to_task=True, **options):
        context = browser.new_context(**options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", note_blocked_resource)
        page.goto(f"{url}/join/{name}")
        if to_task:
            go_on(page)  # Past the consent.
            go_on(page)  # Past the instructions.
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []
