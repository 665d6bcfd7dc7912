from pathlib import Path

import pytest

from crowdclean import CrowdcleanError


@pytest.mark.parametrize(
    ("form", "signature"), [("svg", b"<svg"), ("pdf", b"%PDF"), ("PNG", b"\x89PNG")]
)
def test_charts_are_saved_for_a_paper(results, form, signature):
    results.chart("auc", x="minutes", beside=[results]).save(f"chart.{form}")
    assert Path(f"chart.{form}").read_bytes().startswith(signature)


def test_another_format_is_refused_and_leaves_no_file(results):
    with pytest.raises(CrowdcleanError, match="chart format"):
        results.chart().save("chart.gif")
    assert not Path("chart.gif").exists()
