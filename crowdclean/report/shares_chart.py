"""Each class's share of the predictions in each round, as a grid so that it reads with twenty classes too."""

from typing import Any

from crowdclean.analysis.curves import tabulate_curves
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import name_split
from crowdclean.models.scoring import SHARE
from crowdclean.report.chart import Chart, make_chart, quantity


def draw_shares(snapshot: Snapshot) -> Chart:
    split = snapshot.settings.main_split
    rows: list[dict[str, Any]] = [
        {
            "arm": "True share",
            "round": "",
            "class": name,
            "share": float((snapshot.truth[split] == number).mean()),
        }
        for number, name in enumerate(snapshot.classes)
    ]
    curves = tabulate_curves(snapshot, [SHARE + name for name in snapshot.classes], [split])
    rows += [
        {
            "arm": row.arm,
            "round": row.round,
            "class": row.metric.removeprefix(SHARE),
            "share": row.mean,
        }
        for row in curves.itertuples()
    ]
    top = max(row["share"] for row in rows)
    arms = list(dict.fromkeys(row["arm"] for row in rows))
    fill = quantity(
        "share",
        None,
        legend=None,
        scale={"domain": [0, top], "range": ["#ffffff", "#6fb1dd"], "interpolate": "rgb"},
    )
    cells = {
        "layer": [
            {"mark": {"type": "rect", "stroke": "white"}, "encoding": {"color": fill}},
            {
                "mark": {"type": "text", "fontSize": 11},
                "encoding": {"text": {"field": "share", "format": ".0%"}},
            },
        ],
        "encoding": {
            "x": {"field": "round", "type": "ordinal", "title": None, "axis": {"labelAngle": 0}},
            "y": {"field": "class", "title": None},
        },
        "width": {"step": 42},
        "height": {"step": 24},
    }
    spec = {
        "data": {"values": [row | {"order": arms.index(row["arm"])} for row in rows]},
        "facet": {
            "column": {
                "field": "arm",
                "title": None,
                "sort": {"field": "order"},
                "header": {"labelFontSize": 12},
            }
        },
        "spec": cells,
        "resolve": {"scale": {"x": "independent"}},
    }
    return make_chart(
        spec, [snapshot], f"Share of predictions {name_split(split)}", "By arm and round"
    )
