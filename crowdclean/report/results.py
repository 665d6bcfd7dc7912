"""A study's results for Python: tables, charts, the report and the cleaned model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from crowdclean.analysis.replay import change_arms, extend, replay
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.workers import tabulate_key
from crowdclean.report.document import render_report
from crowdclean.report.feedback import remove_feedback, write_feedback
from crowdclean.report.model_card import ModelCard
from crowdclean.report.package.comparing import Reproduction, compare_tables
from crowdclean.report.package.exporting import PublicTables
from crowdclean.report.result_evidence import ResultEvidence
from crowdclean.report.result_gains import ResultGains
from crowdclean.runner.executors import open_executor
from crowdclean.runner.start import require_own_models
from crowdclean.storage import Store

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


class Results(ResultEvidence, ResultGains):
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

    def __repr__(self) -> str:
        return f"<Results of {self.name}. {self.answer.headline}>"

    def report(self, path: str | Path) -> Path:
        """Write the report as one HTML file that needs no network, and return its path."""
        models = self._train_reported()
        html = render_report(self.snapshot, models, self.consensus, self._describe_evidence())

        file = Path(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(html, encoding="utf-8")
        return file

    def card(self, model: str | None = None) -> str:
        """Return a model's card as Markdown: its data, marks, scores and limits.

        It names the marked features, and quotes no document and no worker. Like an export, it
        withholds secrets, addresses and local paths.
        """
        name = model or self.snapshot.settings.arm[0].name
        public = PublicTables(self.snapshot).snapshot
        return ModelCard(public, name, self._train(model), self.weights(model)).write()

    def export(
        self,
        folder: str | Path,
        *,
        key: bool = False,
        free_text: bool = False,
        feedback: bool = True,
    ) -> Path:
        """Write every table as CSV, with all else that `replay` needs, and return the folder.

        By default it can be published: it holds no secret, participant's id or local path. The one
        exception is `feedback.csv`, which is there only once `deploy` has served a model.

        Args:
            folder: Where to write. It is made if need be, and files of these names are replaced.
            key: Also write `key.csv`, which says which participant is behind each pseudonym.
                Without this, the key of an earlier export is removed from the folder.
            free_text: Also write what workers typed, the reasons for exclusions, and the texts in
                `changes.csv` and `labels.csv`.
            feedback: Write the documents on which callers gave feedback. Without this, those of an
                earlier export are removed from the folder.
        """
        public = PublicTables(self.snapshot, free_text=free_text)
        tables = {name: getattr(public, name) for name in TABLES if name != "consensus"}
        tables |= {"consensus": self.consensus, **public.task_tables}
        if self._consensus_models:
            weights = [self.weights(arm).assign(arm=arm) for arm in self._consensus_models]
            tables["weights"] = pd.concat(weights)[["arm", "feature", "weight", "source"]]
        for name, table in (self._tabulate_evidence() | self._tabulate_labellings()).items():
            tables[name] = public.withhold_documents(table)
        if key:
            tables["key"] = tabulate_key(self.snapshot)
        public.write(tables, Path(folder))
        if feedback:
            write_feedback(self.snapshot.study, Path(folder))
        else:
            remove_feedback(Path(folder))
        return Path(folder)

    def compare_with(self, folder: str | Path) -> Reproduction:
        """Return whether the scores, the answers and the task's own tables are an export's."""
        public = PublicTables(self.snapshot, free_text=True)
        tables = {name: getattr(public, name) for name in _REPRODUCED}
        return compare_tables(tables | public.task_tables, Path(folder))

    def replay(
        self,
        *,
        ood: Mapping[str, str | Path] | None = None,
        gold: Sequence[Mapping[str, Any]] = (),
        unlabelled: str | Path | None = None,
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
            unlabelled: A file or folder of unlabelled documents, for a study that has none.
            jobs: The number of processes that train. The default is one a core.
            **changes: A new `effect`, `aggregate`, `embeddings` or `weigh_documents` for all arms.
        """
        original = self
        if ood or gold or unlabelled:
            original = Results(*extend(self.snapshot, ood or {}, gold, unlabelled))
        settings = change_arms(original.snapshot.study, changes, original.snapshot.settings)
        prepared = original._prepared.with_settings(settings)
        with open_executor(jobs) as executor:
            snapshot = replay(original.snapshot, prepared, executor)
        return Results(snapshot, prepared)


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
    require_own_models(study)
    return Results(Snapshot(study))
