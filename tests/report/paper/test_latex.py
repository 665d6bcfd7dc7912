import re

import pytest

import crowdclean
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.paper.latex import PaperTable, escape, write_table
from crowdclean.report.results import Results
from tests.support.simulations import GOLD
from tests.support.studies import arrive, describe_study, send, start, train_all


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a&b 5% $x #1 a_b {c}", r"a\&b 5\% \$x \#1 a\_b \{c\}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("~^<>|", r"\textasciitilde{}\textasciicircum{}\textless{}\textgreater{}\textbar{}"),
        ("“list” [1]", "``list'' [1]"),
        ("“why?“ 'a'” '',,", "``why?{}`` 'a'{}'' '{}',{},"),
        ("a--b\n\nc", "a-{}-b  c"),
        ("café 火箭", "café 火箭"),
    ],
)
def test_special_characters_are_printed_as_they_are(text, written):
    assert escape(text) == written


def test_names_cannot_add_a_column_or_feed_a_rule():
    table = PaperTable("t", "100%", ["a&b", "n"], [[["(x) & y", "1"]], []])
    lines = write_table(table).splitlines()
    assert r"\caption{100\%}" in lines
    assert lines[-6:-3] == [r"a\&b & n \\", r"\midrule", r"{}(x) \& y & 1 \\"]


@pytest.mark.parametrize("name", ["[1]", "*a", " (x)"])
def test_a_row_gives_no_argument_to_what_stands_before_it(name):
    table = PaperTable("t", "", ["a", "n"], [[[name, "1"]]])
    assert "{}" + name + r" & 1 \\" in write_table(table).splitlines()


def test_the_tables_have_the_results_figures_and_all_say_simulated(results):
    tables = results.latex()
    assert all(re.search(r"\\caption\{[^.]*\(simulated\)\.", table) for table in tables.values())
    query = "arm == 'ours' and round == 3 and split == 'ood' and metric == 'accuracy'"
    mean, low, high = 100 * results.curves.query(query)[["mean", "low", "high"]].iloc[0]
    assert f"ours & 3 & 5 & {mean:.1f} [{low:.1f}, {high:.1f}] &" in tables["results"]
    assert "gold: published (published) & – & – & 40.0 & – " in tables["results"]
    assert tables["comparisons"].count(r"\\") == 1 + results.comparisons["primary"].sum()


def test_a_running_study_is_called_unfinished_and_has_no_tests(sqlite_store):
    study = start(sqlite_store, {"branches": [3], "explainer": "contributions"})
    assert "No worker has joined." in Results(Snapshot(study)).methods()
    for _ in range(2):
        send(study, arrive(study))
    train_all(study)
    tables = Results(Snapshot(study)).latex()
    assert "comparisons" not in tables
    assert "Unfinished, so figures may change" in tables["results"]


@pytest.mark.parametrize(
    ("arm", "measure", "column"),
    [
        ({"task": "trust", "compare": ["uncleaned", "topic"]}, "Wilson's", "share_right"),
        (
            {"task": "predict", "balance": "classes"},
            "spread evenly over its answers",
            "share_right",
        ),
        ({"task": "rate"}, "In fact, workers in “b” saw 3 documents with 0 mistakes", "after"),
    ],
)
def test_each_task_that_trains_nothing_has_its_own_paper(arm, measure, column):
    small = arm | {"branches": [1], "workers": 3, "explainer": "contributions"}
    study = describe_study([small | {"name": "a"}, small | {"name": "b"}], gold=GOLD)
    results = crowdclean.simulate(study, db="sqlite://", jobs=1)
    share = results.task_tables[arm["task"]][column].iloc[-1]
    assert f"{100 * share:.1f} [" in results.latex()["results"]
    points = results.chart().spec["concat"][0]["layer"][1]["data"]["values"]
    assert points[-1]["mean"] == pytest.approx(share)
    methods = results.methods()
    assert measure in methods
    assert not re.search("retrained|baseline|jackknife over paths", methods)
