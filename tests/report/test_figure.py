import io
import re

import pytest
from PIL import Image
from pypdf import PdfReader

from crowdclean import CrowdcleanError
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.figure import add_tags
from crowdclean.report.results import Results
from tests.support.studies import start


def read_words(chart):
    return " ".join(re.findall(r">([^<]+)<", chart.render("svg").decode()))


def test_a_figure_has_its_size_on_paper_in_every_format_and_no_tiny_text(results):
    chart = results.chart(splits=["ood"], width=85, height=80)
    svg = chart.render("svg").decode()
    assert 'width="240pt" height="226pt"' in svg
    assert min(map(float, re.findall(r'font-size="([\d.]+)px"', svg))) >= 7
    page = PdfReader(io.BytesIO(chart.render("pdf"))).pages[0].mediabox
    assert (page.width, page.height) == (240, 226)
    picture = Image.open(io.BytesIO(chart.render("png")))
    assert picture.width / picture.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.5)


def test_panels_and_axes_are_the_chosen_ones(results):
    chart = results.chart(splits=["test"], x_title="Pass", y_title="Right", y_range=(0.2, 0.6))
    words = read_words(chart)
    assert all(word in words for word in ("In domain", "Pass", "Right", "20%", "60%"))
    assert not any(word in words for word in ("Out of domain", "Round", "100%"))


@pytest.mark.parametrize("title", ["", " ", "Real people\n", "A long title " * 20])
def test_no_title_removes_the_tag(results, title):
    assert "simulated" in read_words(results.chart(title=title, splits=["ood"])).lower()


def test_among_several_studies_the_title_says_which_is_simulated(results, sqlite_store):
    live = Results(Snapshot(start(sqlite_store, {"explainer": "random"})))
    both = [live.snapshot, results.snapshot]
    assert add_tags("Gains", both) == "Gains (tiny.simulated: simulated)"
    assert "title" not in live.chart(title="").spec


def test_a_human_outcome_is_drawn_for_each_arm(results):
    points = results.chart("vetoes").spec["concat"][0]["layer"][1]["data"]["values"]
    means = results.outcomes.query("outcome == 'vetoes'")["mean"].tolist()
    assert [point["mean"] for point in points] == pytest.approx(means)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 3.3}, "40 to 600 millimetres"),
        ({"width": 40, "height": 40}, "not be legible"),
        ({"y_range": (1, 0)}, "lower end"),
        ({"y_range": (40, 100)}, "from 0 to 1"),
        ({"columns": 0}, "at least one"),
        ({"splits": ["odd"]}, "ood"),
        ({"metric": "answers"}, "other than clean"),
        ({"metric": "vetoes", "x": "minutes"}, "no splits or rounds"),
    ],
)
def test_options_that_cannot_work_are_refused(results, options, message):
    with pytest.raises(CrowdcleanError, match=message):
        results.chart(**options)
