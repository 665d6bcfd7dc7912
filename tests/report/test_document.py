import re

import pandas as pd
import pytest


@pytest.fixture(scope="module")
def html(results, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    return results.report(file).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def text(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_the_figures_in_the_report_are_those_of_the_export(results, text):
    curves = pd.read_csv(results.export("out") / "curves.csv")
    scores = curves[~curves["metric"].str.startswith("share")]
    for (arm, round, metric), rows in scores.groupby(["arm", "round", "metric"]):
        form = ".3f" if metric == "auc" else ".1%"
        cells = []
        for row in rows.sort_values("split").itertuples():
            cells.append(f"{row.mean:{form}} {row.low:{form}} to {row.high:{form}}")
        assert f"{arm} {round} {rows['n'].iloc[0]} {' '.join(cells)}" in text


def test_differences_are_in_signed_points(text):
    # Out of domain, this arm goes from no right prediction to all right.
    assert "Arm Round Against Difference 95% interval Corrected Verdict" in text
    assert "ours 3 uncleaned +100.0 " in text


def test_a_quoted_gold_standard_has_a_dash_where_it_has_no_score(text):
    assert "Gold: published 40.0% –" in text


def test_the_report_needs_no_script_and_no_network(html):
    assert not re.search(r"<script|(src|href)=\"http", html)


def test_every_link_has_its_target(html):
    links = set(re.findall(r'href="#([^"]+)"', html))
    targets = set(re.findall(r' id="([^"]+)"', html))
    assert "models" in links
    assert links <= targets


def test_the_report_says_who_vetoed_what(results, text):
    vetoes = results.votes.query("model == 'paper/1' and vote == 'veto'")
    words = ", ".join(sorted(vetoes["feature"]))
    assert f"{vetoes['worker'].iloc[0]} (in use) vetoed {words}." in text
