import contextlib
import io

import pytest
from pypdf import PdfReader

from tests.support.browsing import PHONE, WIDE_FONT, list_broken_words, set_font
from tests.support.simulations import GOLD, simulate

NAMES = [
    *(f"arm {number} " + "of a long name " * 5 for number in range(8)),
    "火箭飞向月球" * 13,
    "ذراع التجربة الطويلة جدا مع كلمات كثيرة",
    "without_any_spaces_" * 4,
    'Группа с "очень" длинным названием <b>',
]
NAMES = [name[:80].strip() for name in NAMES]

_FIND_SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("figure text")].map(
  text => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(
    text.getScreenCTM().a, text.getScreenCTM().b)))"""

# Returns the texts that overlap another one or reach beyond the frame.
_LIST_MISPLACED = """(frame, selector) => {
  const texts = [...frame.querySelectorAll(selector)].filter(
    text => getComputedStyle(text).opacity !== "0");
  const outer = frame.getBoundingClientRect();
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return texts.filter(text => {
    const box = text.getBoundingClientRect();
    return box.left < outer.left - 1 || box.right > outer.right + 1
      || box.bottom > outer.bottom + 1
      || texts.some(other => other !== text && overlap(box, other.getBoundingClientRect()));
  }).map(text => text.textContent);
}"""


def squeeze(text):
    return "".join(text.replace("\N{LEFT-TO-RIGHT MARK}", "").split())


@pytest.fixture(scope="module")
def report(results, tmp_path_factory):
    return results.report(tmp_path_factory.mktemp("report") / "report.html")


@pytest.fixture(scope="module")
def many_arms(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("many")):
        return simulate([{"name": name, "branches": [1]} for name in NAMES], gold=GOLD)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=PHONE) as context:
        yield context.new_page()


def test_on_a_phone_the_charts_are_readable_and_no_word_is_broken(report, page):
    page.goto(report.as_uri())
    page.click(".tree a:text-is('paper/1')")
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    set_font(page, WIDE_FONT)

    assert 11 <= page.evaluate(_FIND_SMALLEST_TEXT) < 20
    assert list_broken_words(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator("figure").first.evaluate(_LIST_MISPLACED, "text, bdi") == []
    accuracy = page.locator("td.n:has-text('%')").first.bounding_box()
    assert accuracy["x"] + accuracy["width"] <= PHONE["width"]


def test_the_printed_report_has_its_comparisons_and_models(results, report, page):
    page.goto(report.as_uri())
    pdf = PdfReader(io.BytesIO(page.pdf(format="A4")))
    text = squeeze("".join(sheet.extract_text() for sheet in pdf.pages))

    n_comparisons = text.count("p=") + text.count("p<")
    assert n_comparisons >= len(results.comparisons)
    assert text.count("Changefromitsparent") == len(results.models.query("round > 0"))
    assert "ours/5.1.1" in text

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_many_long_names_are_whole_and_apart_in_the_report(many_arms, page):
    page.goto(many_arms.report("report.html").resolve().as_uri())
    figure = page.locator("figure").first
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert figure.evaluate(_LIST_MISPLACED, "text, bdi") == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert figure.locator("bdi").all_text_contents()[:12] == NAMES
    assert set(NAMES) <= set(page.locator(".details bdi").all_text_contents())
    assert page.locator(".scroll").first.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert len({entry.colour for entry in many_arms.chart().key[:12]}) == 12


def test_many_long_names_are_whole_and_apart_in_a_saved_chart(many_arms, page):
    page.set_content(many_arms.chart().render("svg").decode())
    chart = page.locator("svg")
    assert chart.evaluate(_LIST_MISPLACED, "text") == []
    for name in NAMES:
        assert squeeze(name) in squeeze(chart.text_content())
