"""The part of `Results` that goes into a paper."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from crowdclean.report.chart import MEDIA_TYPES, Chart
from crowdclean.report.charting import draw_metric
from crowdclean.report.figure import FigureOptions, make_figure
from crowdclean.report.package.exporting import PublicTables
from crowdclean.report.paper import latex
from crowdclean.report.paper.methods import write_methods
from crowdclean.report.paper.people import describe_dates
from crowdclean.report.paper.tables import list_tables
from crowdclean.report.result_tables import ResultTables

COLUMN_WIDTH_MM = 85


class Publishable(ResultTables):
    """A study's charts, methods paragraph and LaTeX tables. They train no model."""

    def chart(
        self,
        metric: str | None = None,
        *,
        x: str = "round",
        beside: Sequence[ResultTables] = (),
        splits: Sequence[str] = (),
        columns: int | None = None,
        title: str | None = None,
        x_title: str | None = None,
        y_title: str | None = None,
        y_range: tuple[float, float] | None = None,
        width: float | None = None,
        height: float | None = None,
    ) -> Chart:
        """Return the arms' curves against the gold standards and baselines, or what workers did.

        Args:
            metric: "accuracy", "balanced_accuracy", "macro_f1", "auc" or "share:<class>" for
                curves; "answers" for each arm's share in a task that trains no model; or an
                `outcome` of the table `outcomes`. The default is "accuracy" if workers clean, and
                otherwise "answers".
            x: "round", or "minutes" for the time that the arm's workers spent.
            beside: Other studies' results to draw in the same panels.
            splits: The splits that get a panel, in order. The default is all.
            columns: The number of panels in a row.
            title: Your own title, or "" for none. Tags such as "simulated" are added to either.
            x_title: Your own title for the x axis.
            y_title: Your own title for the y axis.
            y_range: The ends of the y axis. Shares run from 0 to 1.
            width: The whole figure's width on paper, in millimetres. Its text is then 7 to 9
                points high, and its legend goes underneath.
            height: The same for its height, which otherwise follows from the width.

        Raises:
            CrowdcleanError: An option does not suit the study, or the size is too small to read.
        """
        options = FigureOptions(title, x_title, y_title, y_range, columns, width, height)
        studies = [self, *beside]
        chart = draw_metric(studies, metric, x, splits)
        return make_figure(chart, [study.snapshot for study in studies], options)

    def methods(self) -> str:
        """Return a methods paragraph on the study's design, workers and statistics.

        What only you know, such as the currency of the pay, is asked for in square brackets.
        """
        return write_methods(PublicTables(self.snapshot), describe_dates(self.snapshot))

    def latex(self) -> dict[str, str]:
        """Return the paper's tables by name, as LaTeX that needs only the package booktabs.

        They are "results", "comparisons", "outcomes", "outcome-comparisons" and "people", as far
        as the study has rows for them.
        """
        tables = list_tables(PublicTables(self.snapshot))
        return {table.name: latex.write_table(table) for table in tables}

    def paper(self, folder: str | Path, **chart_options: Any) -> Path:
        """Write the methods paragraph, the tables and the figure, and return the folder.

        Args:
            folder: Where to write. It is made if need be, and files of these names are replaced.
            **chart_options: Those of `chart`. By default the figure is 85 mm wide, and curves are
                drawn for the split that the headline is about.
        """
        defaults: dict[str, Any] = {"width": COLUMN_WIDTH_MM}
        if self.snapshot.task_kind.retrains and not chart_options.get("metric"):
            defaults["splits"] = [self.snapshot.settings.main_split]
        figure = self.chart(**(defaults | chart_options))
        paragraph = self.methods()
        tables = self.latex()

        texts = {f"{name}.tex": table for name, table in tables.items()}
        texts["methods.txt"] = f"{paragraph}\n"
        texts["methods.tex"] = f"{latex.escape(paragraph)}\n"
        texts["preview.tex"] = latex.write_preview(tables)
        out = Path(folder)
        out.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (out / name).write_text(text, encoding="utf-8")
        for form in MEDIA_TYPES:
            figure.save(out / f"figure.{form}")
        return out
