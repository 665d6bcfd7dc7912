"""Steps and checks for tests that drive a real browser."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 740}


def go_on(page, selector="button.primary:visible"):
    """Press a button and wait for the next page."""
    with page.expect_navigation():
        page.click(selector)


def list_words(page, selector="", name="veto"):
    """Return the values of the tick boxes that have this name and match the selector."""
    boxes = page.locator(f"input[name={name}]{selector}").all()
    return [box.get_attribute("value") for box in boxes]


def assert_accessible(page):
    """Fail if axe finds a fault, or if the page is wider than the window."""
    violations = Axe().run(page).response["violations"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
