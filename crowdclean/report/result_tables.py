"""The part of `Results` that needs only what a study has stored, and so trains no model."""

from functools import cached_property

import pandas as pd

from crowdclean.analysis import curves, tables, words, workers
from crowdclean.analysis.baselines import tabulate_baselines
from crowdclean.analysis.comparisons import tabulate_comparisons
from crowdclean.analysis.conclusion import Conclusion, write_conclusion
from crowdclean.analysis.events import tabulate_events
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.models.scoring import METRICS
from crowdclean.report.people_tables import PeopleTables
from crowdclean.tasks import TASK_KINDS


class ResultTables(PeopleTables):
    """A study's conclusion and tables. Each is computed when it is first used, and then kept.

    Attributes:
        snapshot: What was read from the database.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def answer(self) -> Conclusion:
        """The study's result in sentences: a headline, the details, and what qualifies them."""
        return write_conclusion(self.snapshot)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """The mean score for each `arm`, `round`, `split` and `metric`.

        `mean` weighs the first-round paths equally. `low` and `high` bound its 95% interval, and
        `interval` says what that accounts for. The round has `n` models on `n_paths` paths, and
        `finished` says whether they are all there. `minutes` is the time that the arm's workers
        had spent by the end of the round.
        """
        return curves.tabulate_curves(self.snapshot)

    @cached_property
    def gold(self) -> pd.DataFrame:
        """The score, as `value`, for each gold standard's `name`, `split` and `metric`.

        `published` is true of a figure that the study file quotes, and that was not measured.
        """
        return curves.tabulate_gold(self.snapshot)

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """The score, as `value`, for each baseline's `name`, `split` and `metric`.

        A baseline needs no crowd. "threshold reset" is the uncleaned model, made to predict the
        split's classes in their training shares; it sees that split's documents, but not their
        labels. "sentence embeddings" is logistic regression on each document's embedding, and is
        there only if the study has embeddings. For pictures it is "pooled vector", the same on the
        network's own vector for each.
        """
        return tabulate_baselines(self.snapshot)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each `arm` and `round` against round 0, the gold standards, other arms and baselines.

        `kind` is start, gold, arm or baseline, and `against` names the other side. With a positive
        `difference` the arm is above, and `low` and `high` bound its 95% interval.

        `primary` marks the few comparisons that the design fixes in advance, and on which the
        headline rests. All others are exploratory. `p_corrected` is `p` after Holm's correction:
        among the primary rows of one `kind`, or among the exploratory rows of one `split` and
        `metric`. `verdict` rests on it: better, worse, unclear or one path, and in domain higher or
        lower. `paired` says whether both sides were scored on the same documents, and `finished`
        whether both have all their models.
        """
        families = []
        for split in self.snapshot.settings.splits:
            for metric in self.snapshot.list_metrics(split):
                if metric in METRICS:  # A class's share is neither better nor worse for rising.
                    families.append(tabulate_comparisons(self.snapshot, split, metric))
        return pd.concat(families, ignore_index=True)

    @cached_property
    def models(self) -> pd.DataFrame:
        """Each `model` of each `arm`, trained or not, with its `round`, `parent` and `state`.

        A model is named by its arm and path, such as "crowd/3.1.2". `n_vetoed` and `n_kept`
        count all decisions that it was trained on, including those that it inherited. Where
        workers have three answers, only endorsed features count as kept, so `n_endorsed` equals
        `n_kept`, and `n_unmarked` counts those that were left unmarked or whose marks cancel out.
        With two answers, these two columns are missing.

        `affected_by_exclusion` marks what an exclusion could not undo: the model's workers, or an
        ancestor's, were shown a model that has since been trained again because of it.
        """
        return tables.tabulate_models(self.snapshot)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The score, as `value`, for each trained `model`, `split` and `metric`.

        Each row also has the model's `arm` and `round`. A gold standard has no arm.
        """
        return tables.tabulate_scores(self.snapshot)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """What each trained `model` predicts for each `document` of each held-out `split`.

        `label` is the true class, and `probability` is that of the `predicted` class.
        """
        return tables.tabulate_predictions(self.snapshot)

    @cached_property
    def tasks(self) -> pd.DataFrame:
        """Each `task` that a `worker` was given, with its `arm`, `round`, `model` and `state`.

        `seconds` runs from first sight to sending. `used` says whether the work counts in the
        results, and `remark` why it does not. `flag` says if the worker marked nothing, or crossed
        out or endorsed at least 95% of the features.
        """
        return tables.tabulate_tasks(self.snapshot)

    @cached_property
    def votes(self) -> pd.DataFrame:
        """The `vote`, veto, endorse or keep, on each `feature` of each submitted `task`.

        Keep means that the feature was shown and left unmarked. Where workers can endorse, that
        says nothing for it. A word that a worker endorsed in the text, although it was not
        listed, has a vote from that worker alone.

        Excluded work is here too, so filter on `used` for the votes behind the results. Only a
        cleaning study has votes; other answers are in `answers`.
        """
        return tables.tabulate_votes(self.snapshot)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """Each answer of each submitted `task`, as it is stored for any kind of task.

        `question` is mark or choice, `item` is what was asked about, such as a feature, and
        `value` is what the worker said. `used` says whether it counts in the results.
        """
        return tables.tabulate_answers(self.snapshot)

    @cached_property
    def words(self) -> pd.DataFrame:
        """The `n_votes`, `n_vetoes` and `veto_rate` of each `feature` voted on in each `arm`.

        The most shown come first. `effect` estimates the change in accuracy on the main split
        that went with vetoing the feature. It is a lead to follow, and not a test.

        Where workers have three answers, the other votes are divided into `n_endorsements` and
        `n_unmarked`. `endorsement_rate` and `unmarked_rate` are their shares of `n_votes`. With
        two answers, these four columns are missing.
        """
        return words.tabulate_words(self.snapshot)

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """How far the workers of each `arm` agreed, by Krippendorff's `alpha`.

        Where workers have three answers, alpha compares vetoes and endorsements. It treats an
        unmarked feature as missing, and `unmarked_rate` is the share of such votes.

        `n_vetoed` is the mean number of features vetoed by the end of a path. `n_by_half` and
        `n_by_all` count those vetoed on at least half of the paths, and on all of them.
        """
        return words.tabulate_agreement(self.snapshot, self.words)

    @cached_property
    def gold_match(self) -> pd.DataFrame:
        """The `precision` and `recall` of each `arm`'s vetoes against each `gold` word list.

        Where workers have three answers, `endorsement_precision` and `endorsement_recall` set
        their endorsements against the words that the list keeps. Only words with votes count, and
        leaving one unmarked lowers recall.
        """
        return words.tabulate_gold_match(self.snapshot, self.words)

    @cached_property
    def workers(self) -> pd.DataFrame:
        """Each `worker`, by pseudonym, with their `stage`, `outcome` and survey answers.

        `n_tasks`, `minutes`, `n_failed_checks` and `n_vetoes` sum up their work, used or not, and
        so do `n_endorsements` and `n_unmarked` for tasks with three answers. `holds_slot` says
        whether they have a task open, and `exclusion` why they were excluded, if they were.

        `reliability` is how often they voted as the others in their arm did, so that 0.5 is
        guessing or giving every feature the same answer. It rests on the `n_compared` features
        that someone else judged too, and with three answers only marks count. It is missing if
        the others kept too few of those or vetoed too few, and unless they clean.

        `flags` lists those of their tasks, and "no better than guessing" for a reliability under
        0.55. A flag is a reason to look at the work, and changes no result.
        """
        return workers.tabulate_workers(self.snapshot)

    @cached_property
    def events(self) -> pd.DataFrame:
        """Each `event` in which the researcher stepped in, with its `time` in UTC.

        An export withholds that, and has only the `hour`, counted from the study's start.

        These are changing a setting, pausing, resuming or closing, and freeing, readmitting,
        excluding or restoring a `worker`. The `details` hold no secret and no participant's id.
        """
        return tabulate_events(self.snapshot)

    @cached_property
    def task_tables(self) -> dict[str, pd.DataFrame]:
        """The tables that only this study's kind of task has, by name, as in the export."""
        return self.snapshot.task_kind.tabulate(SnapshotEvidence(self.snapshot))

    @cached_property
    def trust(self) -> pd.DataFrame:
        """How often the workers of each `arm` of a trust study chose the more accurate model.

        `share_right` of the `n` choices were for the `better` model over the `worse` one, and
        `low` and `high` bound its 95% interval. In any other study the table is empty.
        """
        own_tables = TASK_KINDS["trust"].tabulate(SnapshotEvidence(self.snapshot))
        return own_tables["trust"]
