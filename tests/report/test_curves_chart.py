import re

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.curves_chart import draw_curves
from tests.support.hand_built import HandBuilt
from tests.support.studies import arrive, send, start, train_all


def get_rows(panel, **mark):
    """Return the rows of the panel's one layer whose mark has these properties."""
    (layer,) = [layer for layer in panel["layer"] if mark.items() <= layer["mark"].items()]
    return layer["data"]["values"]


def get_baseline_rows(panel):
    (layer,) = [layer for layer in panel["layer"] if "stroke" in layer["encoding"]]
    return layer["data"]["values"]


def test_each_split_has_its_own_panel_with_in_domain_last(results):
    ood, in_domain = draw_curves([results.snapshot]).spec["concat"]
    assert ood["title"] == "Out of domain"
    assert in_domain["title"] == "In domain"
    # Before cleaning, the shortcuts make every prediction right in domain and wrong out of it.
    assert get_rows(ood, type="point")[0]["mean"] == 0
    assert get_rows(in_domain, type="point")[0]["mean"] == 1
    gold = {row["name"]: row["value"] for row in get_rows(ood, type="rule", color="#333")}
    assert gold == {"published": 0.4, "topic": 1}


def test_an_unfinished_round_is_hollow_and_a_single_path_has_no_band(sqlite_store):
    study = start(sqlite_store, {"branches": [3]})
    send(study, arrive(study))
    train_all(study)

    spec = draw_curves([Snapshot(study)]).spec

    panel = spec["concat"][0]
    assert [row["round"] for row in get_rows(panel, type="area")] == [0]
    assert [row["round"] for row in get_rows(panel, color="white")] == [1]
    assert spec["title"]["subtitle"] == (
        "With a single path there is no interval to draw; hollow points are unfinished rounds"
    )


def test_baselines_have_lines_and_a_legend_of_their_own(results):
    chart = draw_curves([results.snapshot], "auc")
    lines = []
    for panel in chart.spec["concat"]:
        (row,) = get_baseline_rows(panel)
        lines.append((row["name"], row["split"], row["value"]))
    assert lines == [("threshold reset", "ood", 0), ("threshold reset", "test", 1)]
    svg = chart.render("svg").decode()
    assert "Without a crowd" in svg
    assert 'stroke-width="8"' in svg
    assert "NaN" not in svg


def test_a_baseline_is_drawn_once_if_it_is_the_same_in_every_study(sqlite_store):
    snapshots = {}
    for name, predictions in {"a": "aaaaasssss", "b": "aaaaasssss", "c": "sssssaaaaa"}.items():
        built = HandBuilt(sqlite_store, name=name)
        built.train("crowd/0", predictions)
        snapshots[name] = built.take_snapshot()

    def list_names(studies):
        panel = draw_curves([snapshots[name] for name in studies]).spec["concat"][0]
        return [row["name"] for row in get_baseline_rows(panel)]

    assert list_names("ab") == ["threshold reset"]
    assert list_names("ac") == ["a: threshold reset", "c: threshold reset"]


def read_dashes(chart, name):
    """Return the dashes and the colour of each line that is drawn for a gold standard."""
    svg = chart.render("svg").decode()
    lines = re.findall(rf'<line aria-label="[^"]*Gold standard: {name}"[^>]*>', svg)
    return {re.search(r'stroke="(.*?)".*stroke-dasharray="(.*?)"', line).groups() for line in lines}


def test_a_gold_line_looks_the_same_where_another_is_absent(results):
    # The published figure, which comes first, is an accuracy and has no AUC.
    accuracy = draw_curves([results.snapshot])
    auc = draw_curves([results.snapshot], "auc", "minutes")
    assert len(read_dashes(accuracy, "topic")) == 1
    assert read_dashes(auc, "topic") == read_dashes(accuracy, "topic")
    assert read_dashes(accuracy, "published") != read_dashes(accuracy, "topic")
    assert set(auc.key) < set(accuracy.key)


def test_lines_keep_their_looks_beside_another_study(results, sqlite_store):
    other = HandBuilt(sqlite_store, name="other")
    other.train("crowd/0", "aaaaasssss")
    alone = draw_curves([results.snapshot]).key
    together = draw_curves([results.snapshot, other.take_snapshot()]).key

    looks = {entry.name: (entry.colour, entry.dashes, entry.width) for entry in together}
    for entry in alone:
        assert looks[f"tiny.simulated: {entry.name}"] == (entry.colour, entry.dashes, entry.width)
    assert len(set(looks.values())) == len(looks)


def test_the_panels_share_an_axis(results):
    panels = draw_curves([results.snapshot]).spec["concat"]
    scales = [panel["layer"][-1]["encoding"]["y"]["scale"] for panel in panels]
    assert scales[0] == scales[1]
