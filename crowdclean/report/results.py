"""A study's results for Python: tables, charts, the report and the cleaned model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from crowdclean.analysis import cleaned, curves, tables, words, workers
from crowdclean.analysis.conclusion import Conclusion, write_conclusion
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.replay import change_arms, replay
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.values import UNCLEANED
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.methods import explain
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.estimators import list_steps, predict_probabilities
from crowdclean.models.scoring import METRICS
from crowdclean.report.chart import Chart
from crowdclean.report.curves_chart import draw_curves
from crowdclean.report.document import render_report
from crowdclean.report.export import export_tables
from crowdclean.runner.executors import open_executor
from crowdclean.runner.start import restore_study
from crowdclean.storage import Store
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import TASK_KINDS

TABLES = (
    "curves",
    "gold",
    "comparisons",
    "models",
    "scores",
    "predictions",
    "tasks",
    "votes",
    "answers",
    "words",
    "agreement",
    "gold_match",
    "workers",
    "consensus",
)


class Results:
    """A study as it stood when it was opened. Each name in `TABLES` is a DataFrame, as in the export.

    Where a method takes `model`, it is a name from the `models` table, a gold standard's name, `"uncleaned"`, or
    an arm's name for that arm's consensus. The default is the first arm's consensus.
    """

    def __init__(self, snapshot: Snapshot, prepared: PreparedStudy | None = None) -> None:
        self.snapshot, self.name = snapshot, snapshot.study.name
        self._given_prepared = prepared
        self._rebuilt: dict[str | None, TrainedModel] = {}

    def __repr__(self) -> str:
        return f"<Results of {self.name}. {self.answer.headline}>"

    @cached_property
    def answer(self) -> Conclusion:
        return write_conclusion(self.snapshot)

    @cached_property
    def curves(self) -> pd.DataFrame:
        return curves.tabulate_curves(self.snapshot)

    @cached_property
    def gold(self) -> pd.DataFrame:
        return curves.tabulate_gold(self.snapshot)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        measures = [
            (s, m)
            for s in self.snapshot.settings.splits
            for m in self.snapshot.list_metrics(s)
            if m in METRICS
        ]
        return pd.concat(
            [curves.tabulate_comparisons(self.snapshot, *each) for each in measures],
            ignore_index=True,
        )

    @cached_property
    def models(self) -> pd.DataFrame:
        return tables.tabulate_models(self.snapshot)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return tables.tabulate_scores(self.snapshot)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return tables.tabulate_predictions(self.snapshot)

    @cached_property
    def tasks(self) -> pd.DataFrame:
        return tables.tabulate_tasks(self.snapshot)

    @cached_property
    def votes(self) -> pd.DataFrame:
        return tables.tabulate_votes(self.snapshot)

    @cached_property
    def answers(self) -> pd.DataFrame:
        return tables.tabulate_answers(self.snapshot)

    @cached_property
    def words(self) -> pd.DataFrame:
        return words.tabulate_words(self.snapshot)

    @cached_property
    def agreement(self) -> pd.DataFrame:
        return words.tabulate_agreement(self.snapshot, self.words)

    @cached_property
    def gold_match(self) -> pd.DataFrame:
        return words.tabulate_gold_match(self.snapshot, self.words)

    @cached_property
    def workers(self) -> pd.DataFrame:
        return workers.tabulate_workers(self.snapshot)

    @cached_property
    def trust(self) -> pd.DataFrame:
        return TASK_KINDS["trust"].tabulate(SnapshotEvidence(self.snapshot))["trust"]

    @cached_property
    def consensus(self) -> pd.DataFrame:
        return cleaned.tabulate_consensus(self._prepared, self._consensus_models)

    def chart(
        self, metric: str = "accuracy", *, x: str = "round", beside: Sequence["Results"] = ()
    ) -> Chart:
        """The curves against `"round"` or `"minutes"`, with other studies laid over them."""
        return draw_curves([each.snapshot for each in (self, *beside)], metric, x)

    def report(self, path: str | Path) -> Path:
        """Write one self-contained HTML file."""
        models = (
            {"The uncleaned model": self._rebuild(UNCLEANED)} if self.snapshot.uncleaned else {}
        )
        models |= {
            f"The consensus of “{arm}”": model for arm, model in self._consensus_models.items()
        }
        html = render_report(self.snapshot, models, self.consensus)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(html, encoding="utf-8")
        return Path(path)

    def export(self, folder: str | Path, *, key: bool = False) -> Path:
        """Write every table, a dictionary and a manifest. Only with `key` is any participant's id among them."""
        chosen = {name: getattr(self, name) for name in TABLES}
        chosen |= self.snapshot.task_kind.tabulate(SnapshotEvidence(self.snapshot))
        if weights := [self.weights(arm).assign(arm=arm) for arm in self._consensus_models]:
            chosen["weights"] = pd.concat(weights)[["arm", "feature", "weight", "source"]]
        export_tables(
            self.snapshot,
            chosen | ({"key": workers.tabulate_key(self.snapshot)} if key else {}),
            Path(folder),
        )
        return Path(folder)

    def pipeline(self, model: str | None = None) -> Pipeline:
        """The model as a fitted scikit-learn pipeline, which takes raw texts, or a table's rows as a DataFrame."""
        return self._rebuild(model).pipeline

    def weights(self, model: str | None = None) -> pd.DataFrame:
        """Every feature's weight in the model, and whether people judged it or it was inferred."""
        return cleaned.tabulate_weights(self._rebuild(model))

    def predict(self, documents: Any, model: str | None = None) -> pd.DataFrame:
        """Each document's predicted class and that class's probability."""
        pipeline = self.pipeline(model)
        probabilities = predict_probabilities(
            list_steps(pipeline), [documents] if isinstance(documents, str) else documents
        )
        return pd.DataFrame(
            {
                "predicted": pipeline.classes_[probabilities.argmax(axis=1)],
                "probability": probabilities.max(axis=1),
            }
        )

    def explain(
        self, documents: Any, model: str | None = None, **options: Any
    ) -> list[Explanation]:
        """`crowdclean.explain` for one of the study's models, with the training documents as `train`."""
        trained = self._rebuild(model)
        train = self._prepared.dataset.train.contents
        documents = [documents] if isinstance(documents, str) else documents
        if trained.is_empty:
            return [
                Explanation(row.predicted, row.probability, {}, self.snapshot.classes, "")
                for row in self.predict(documents, model).itertuples()
            ]
        read, pipeline = trained.learner.split_pipeline(trained.pipeline)
        return explain(pipeline, read(documents), train=read(train), **options)

    def replay(self, *, jobs: int | None = None, **changes: Any) -> "Results":
        """Grow every model again from the stored votes. With another `effect` or `aggregate`, it is a re-analysis."""
        prepared = self._prepared.with_settings(change_arms(self.snapshot.study, changes))
        with open_executor(jobs) as executor:
            return Results(replay(self.snapshot.study, prepared, executor), prepared)

    @cached_property
    def _prepared(self) -> PreparedStudy:
        return self._given_prepared or PreparedStudy(restore_study(self.snapshot.study))

    @cached_property
    def _consensus_models(self) -> dict[str, TrainedModel]:
        return {
            arm.name: self._rebuild(arm.name)
            for arm in self.snapshot.settings.arm
            if (arm.name, 1) in self.snapshot.rounds
        }

    def _rebuild(self, model: str | None) -> TrainedModel:
        if model not in self._rebuilt:
            self._rebuilt[model] = cleaned.rebuild(self.snapshot, self._prepared, model)
        return self._rebuilt[model]


def open_results(name: str, *, db: str | Path | None = None) -> Results:
    """The results of the live study of this name or, if there is none, of its latest simulation."""
    return Results(Snapshot(Store(db, create=False).find_study(name)))
