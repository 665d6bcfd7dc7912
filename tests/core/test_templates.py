import pytest

from crowdclean.core.templates import allow_breaks


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("ann@cs.example", "ann@<wbr>cs.<wbr>example"),
        ("worst_area is 3.14, or so. Yes", "worst_<wbr>area is 3.14, or so. Yes"),
        ("<b>a</b>", "&lt;b&gt;a&lt;/<wbr>b&gt;"),
        ("a.&b.'c!", "a.&amp;b.&#39;c!<wbr>"),
    ],
)
def test_a_line_may_end_at_the_joints_of_a_name_and_the_text_stays_text(text, html):
    assert allow_breaks(text) == html
