"""A study's results for Python: tables, charts, the report and the cleaned model."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from crowdclean.analysis import cleaned, older_focus
from crowdclean.analysis.arm_models import name_uncleaned
from crowdclean.analysis.replay import change_arms, extend, replay
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.workers import tabulate_key
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.methods import explain
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.classifier import Classifier
from crowdclean.report.document import render_report
from crowdclean.report.package.comparing import Reproduction, compare_tables
from crowdclean.report.package.exporting import PublicTables
from crowdclean.report.paper.publishable import Publishable
from crowdclean.runner.executors import open_executor
from crowdclean.runner.start import restore_study
from crowdclean.settings.arm_models import list_arm_names, split_by_model
from crowdclean.storage import Store
from crowdclean.study.prepared import PreparedStudy

logger = logging.getLogger(__name__)

# The attributes of `Results` that every export has, each as a file of the same name.
TABLES = (
    "curves",
    "gold",
    "baselines",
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
    "funnel",
    "shown",
    "worker_outcomes",
    "outcomes",
    "outcome_comparisons",
    "events",
    "consensus",
)

# A replay of an export is checked on these, and on the tables of its kind of task.
_REPRODUCED = ("curves", "gold", "baselines", "scores", "tasks", "votes", "answers")


class Results(Publishable):
    """A study's tables, charts and models, as they stood when it was opened.

    `simulate` and `open_results` return one. Each table is a DataFrame with the columns of the
    exported file of the same name.

    Where a method takes `model`, that is a name from the `models` table, a gold standard's name,
    "uncleaned", or an arm's name for that arm's consensus. The default is the first arm's
    consensus. The model is trained again from its stored decisions when it is first asked for.
    If its arm began under an earlier version of `focus`, a warning is logged, once, that it need
    not give the recorded scores.

    Attributes:
        name: The study's name in the database. A simulation's ends in ".simulated".

    Example:
        >>> import crowdclean
        >>> results = crowdclean.simulate("demo", jobs=1)
        >>> curve = results.curves.query("arm == 'focus' and split == 'ood'")
        >>> accuracy = curve.query("metric == 'accuracy'")["mean"].tolist()
        >>> accuracy[0] < 0.6 and accuracy[-1] > 0.8
        True
        >>> results.predict("The rocket is in orbit.", "focus")["predicted"].tolist()
        ['space']
        >>> (results.export("tables") / "curves.csv").exists()
        True
    """

    def __init__(self, snapshot: Snapshot, prepared: PreparedStudy | None = None) -> None:
        super().__init__(snapshot)
        self.name = snapshot.study.name
        self._given_prepared = prepared
        self._trained: dict[str | None, TrainedModel] = {}
        self._has_warned = False

    def __repr__(self) -> str:
        return f"<Results of {self.name}. {self.answer.headline}>"

    @cached_property
    def consensus(self) -> pd.DataFrame:
        """The score, as `value`, of each `arm`'s consensus model for each `split` and `metric`.

        The consensus treats each feature as most of the arm's paths did. No score has a part in
        choosing it, so its score is a fair one to report, unlike that of the best single model.
        """
        return cleaned.tabulate_consensus(self._prepared, self._consensus_models)

    def report(self, path: str | Path) -> Path:
        """Write the report as one HTML file that needs no network, and return its path."""
        html = render_report(self.snapshot, self._train_reported(), self.consensus)

        file = Path(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(html, encoding="utf-8")
        return file

    def export(self, folder: str | Path, *, key: bool = False, free_text: bool = False) -> Path:
        """Write every table as CSV, with all else that `replay` needs, and return the folder.

        By default it can be published: it holds no secret, participant's id or local path.

        Args:
            folder: Where to write. It is made if need be, and files of these names are replaced.
            key: Also write `key.csv`, which says which participant is behind each pseudonym.
                Without this, the key of an earlier export is removed from the folder.
            free_text: Also write what workers typed, and the reasons for exclusions.
        """
        public = PublicTables(self.snapshot, free_text=free_text)
        tables = {name: getattr(public, name) for name in TABLES if name != "consensus"}
        tables |= {"consensus": self.consensus, **public.task_tables}
        if self._consensus_models:
            weights = [self.weights(arm).assign(arm=arm) for arm in self._consensus_models]
            tables["weights"] = pd.concat(weights)[["arm", "feature", "weight", "source"]]
        if key:
            tables["key"] = tabulate_key(self.snapshot)
        public.write(tables, Path(folder))
        return Path(folder)

    def compare_with(self, folder: str | Path) -> Reproduction:
        """Return whether the scores, the answers and the task's own tables are an export's."""
        public = PublicTables(self.snapshot, free_text=True)
        tables = {name: getattr(public, name) for name in _REPRODUCED}
        return compare_tables(tables | public.task_tables, Path(folder))

    def pipeline(self, model: str | None = None) -> Pipeline:
        """Return a model as a fitted scikit-learn pipeline.

        It takes raw documents: a list of texts, a table's rows as a DataFrame, or a list of
        pictures as files, PIL images or arrays.
        """
        return self._train(model).pipeline

    def weights(self, model: str | None = None) -> pd.DataFrame:
        """Return the `weight` that cleaning gave each `feature` of a model, highest first.

        A vetoed feature weighs 0. Under `remove` every other weighs 1, and under `focus` its chance
        of being relevant, but at least 0.1. These are not the classifier's coefficients.

        `source` is kept or vetoed if workers had two answers. With three it is endorsed, vetoed or
        unmarked, which includes marks that cancel out. A feature that had no vote is removed (by a
        gold standard), inferred or unjudged.
        """
        arm = cleaned.find_cleaning_arm(self.snapshot, model)
        can_endorse = arm is not None and arm.can_endorse
        return cleaned.tabulate_weights(self._train(model), can_endorse=can_endorse)

    def predict(self, documents: Any, model: str | None = None) -> pd.DataFrame:
        """Return each document's `predicted` class and that class's `probability`, in order.

        Args:
            documents: One text or picture, several, or a table's rows as a DataFrame.
            model: The model to use. The default is the first arm's consensus.
        """
        pipeline = self.pipeline(model)
        answers = Classifier.wrap(pipeline).answer(self.snapshot.modality.list_given(documents))
        predicted = pipeline.classes_[answers.labels]
        return pd.DataFrame({"predicted": predicted, "probability": answers.confidences})

    def explain(
        self, documents: Any, model: str | None = None, **options: Any
    ) -> list[Explanation]:
        """Return an explanation of a model's prediction for each document, in order.

        Args:
            documents: One text or picture, several, or a table's rows as a DataFrame.
            model: The model to explain. If it has no feature left, there are no weights.
            **options: Those of `crowdclean.explain`, such as `method` and `words`. Its `train`
                is always the study's training documents.
        """
        trained = self._train(model)
        if trained.is_empty:
            return self._explain_without_features(documents, model)
        read, pipeline = trained.learner.split_pipeline(trained.pipeline)
        train = read(self._prepared.dataset.train.contents)
        given = self.snapshot.modality.list_given(documents)
        return explain(pipeline, read(given), train=train, **options)

    def replay(
        self,
        *,
        ood: Mapping[str, str | Path] | None = None,
        gold: Sequence[Mapping[str, Any]] = (),
        jobs: int | None = None,
        **changes: Any,
    ) -> "Results":
        """Train every model again from the votes in these results, and return the new results.

        Without changes, the figures come out exactly as before. With any, the results are tagged
        as a re-analysis, since workers saw the original models. So are those of a study that began
        under an earlier version of `focus`. Workers' answers, two or three, stay as they were, and
        the database is left as it is.

        Args:
            ood: The files of further out-of-domain sets, by name.
            gold: Further gold standards, each with the keys of `[[gold]]`. The names of these and
                of the sets get the ending ", added later", and no comparison with them is primary.
            jobs: The number of processes that train. The default is one a core.
            **changes: A new `effect`, `aggregate`, `embeddings` or `weigh_documents` for all arms.
        """
        original = Results(*extend(self.snapshot, ood or {}, gold)) if ood or gold else self
        settings = change_arms(original.snapshot.study, changes, original.snapshot.settings)
        prepared = original._prepared.with_settings(settings)
        with open_executor(jobs) as executor:
            snapshot = replay(original.snapshot, prepared, executor)
        return Results(snapshot, prepared)

    @cached_property
    def _prepared(self) -> PreparedStudy:
        if self._given_prepared is not None:
            return self._given_prepared
        return PreparedStudy(restore_study(self.snapshot.study))

    @cached_property
    def _consensus_models(self) -> dict[str, TrainedModel]:
        """The consensus of each arm that has a cleaned model, by the arm's name."""
        models = {}
        for arm in self.snapshot.settings.arm:
            if (arm.name, 1) in self.snapshot.rounds:
                models[arm.name] = self._train(arm.name)
        return models

    def _train_reported(self) -> dict[str, TrainedModel]:
        """Return each uncleaned model and then the consensus of its arms, by their headings."""
        settings = self.snapshot.settings
        models = {}
        for part in split_by_model(settings):
            uncleaned = self.snapshot.find_uncleaned(part.arm[0].name)
            if uncleaned:
                models[name_uncleaned(settings, part)] = self._train(uncleaned.name)
            for arm in list_arm_names(part):
                if arm in self._consensus_models:
                    models[f"The consensus of “{arm}”"] = self._consensus_models[arm]
        return models

    def _train(self, model: str | None) -> TrainedModel:
        if model not in self._trained:
            self._trained[model] = cleaned.rebuild(self.snapshot, self._prepared, model)
            self._warn_of_older_focus(model)
        return self._trained[model]

    def _warn_of_older_focus(self, model: str | None) -> None:
        arm = cleaned.find_cleaning_arm(self.snapshot, model)
        if self._has_warned or arm is None:
            return
        if older_focus.has_older_results(self.snapshot, arm.name):
            logger.warning("%s: %s", self.name, older_focus.STORED_CAVEAT)
            self._has_warned = True

    def _explain_without_features(self, documents: Any, model: str | None) -> list[Explanation]:
        classes = self.snapshot.classes
        return [
            Explanation(row.predicted, row.probability, classes=classes, document="")
            for row in self.predict(documents, model).itertuples()
        ]


def open_results(name: str, *, db: str | Path | None = None) -> Results:
    """Return a stored study's results as they stand now, even while it is still running.

    Args:
        name: The study's name. If no live study has it, its latest simulation is opened.
        db: A database URL or an SQLite file. The default is `CROWDCLEAN_DB` if that is set, and
            otherwise `crowdclean.db` in the working folder.

    Raises:
        CrowdcleanError: There is no such database or study.

    Example:
        >>> import crowdclean
        >>> _ = crowdclean.simulate("demo", db="studies.db", jobs=1)
        >>> results = crowdclean.open_results("demo", db="studies.db")
        >>> results.name
        'demo.simulated'
        >>> results.curves["arm"].unique().tolist()
        ['remove', 'focus']
    """
    study = Store(db, create=False).find_study(name)
    return Results(Snapshot(study))
