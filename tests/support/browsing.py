"""Steps and checks for tests that drive a real browser."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 740}
WIDE_FONT = "DejaVu Sans"

# A range of text has one rectangle for each line that it lies on.
_LIST_BROKEN_WORDS = r"""() => {
  const broken = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const match of texts.currentNode.data.matchAll(/\p{L}+/gu)) {
      const range = document.createRange();
      range.setStart(texts.currentNode, match.index);
      range.setEnd(texts.currentNode, match.index + match[0].length);
      if (range.getClientRects().length > 1) broken.push(match[0]);
    }
  }
  return broken;
}"""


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


def set_font(page, font):
    """Show the page in this font, so that a test does not depend on the machine's default."""
    page.evaluate("font => document.body.style.fontFamily = font", font)


def list_broken_words(page):
    """Return the visible words that start on one line and end on the next."""
    return page.evaluate(_LIST_BROKEN_WORDS)


def list_ticked(page):
    """Return the words that are crossed out."""
    return set(list_words(page, ":checked"))


def wait_until_saved(page):
    """Wait until the server has every change, which is when the browser drops its backup."""
    page.wait_for_function("() => localStorage.length === 0")


def go_to_review(page):
    """Press Next until the review shows."""
    while page.locator("#next").is_visible():
        page.click("#next")


def choose_asked_option(page):
    """Answer the visible attention check rightly."""
    asked = page.locator(".check:visible legend").inner_text().split("“")[1].split("”")[0]
    page.check(f".check:visible input[value={asked}]")
