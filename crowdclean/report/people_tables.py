"""The tables of `Results` that are about people, and not about models."""

from functools import cached_property

import pandas as pd

from crowdclean.analysis.funnel import tabulate_funnel
from crowdclean.analysis.measures import tabulate_worker_outcomes
from crowdclean.analysis.outcomes import tabulate_outcome_comparisons, tabulate_outcomes
from crowdclean.analysis.shown import tabulate_shown
from crowdclean.analysis.snapshot import Snapshot


class PeopleTables:
    """Who took part, what they were shown, and how they fared in each arm."""

    snapshot: Snapshot

    @cached_property
    def funnel(self) -> pd.DataFrame:
        """The number `n` of people who `reached` each `step`, from joining to having work in use.

        Those who got no further than the step before are counted by `reason`, so a step's rows add
        up to the number who reached that one. Those who have had a task are counted by `arm`.
        """
        return tabulate_funnel(self.snapshot)

    @cached_property
    def shown(self) -> pd.DataFrame:
        """Each `feature` that was listed for each `document` of each `task`, in the order shown.

        `position` is the document's place in its `part` of the task, and `rank` the feature's place
        in the list. `answer` is what the `explained` model predicted. It is missing if the page hid
        it, and `weight` is missing if the page showed no strength.

        The task was given at `started_at`, in UTC, which an export withholds. `given_seconds` later
        came this part, and `viewed_seconds` later the document first came into view. A time that
        nobody measured is missing.
        """
        return tabulate_shown(self.snapshot)

    @cached_property
    def worker_outcomes(self) -> pd.DataFrame:
        """The `value` of each human `outcome` for each `worker` who has work in use.

        The outcomes are minutes, vetoes and endorsements a task, agreement with each gold list, and
        each rating in the survey. A worker counts in the `arm` and on the first-round `path` of
        their first task in use.
        """
        return tabulate_worker_outcomes(self.snapshot)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """The `mean`, `median` and `sd` of each human `outcome` over the `n` workers of each `arm`.

        `low` and `high` bound the mean's 95% interval, which allows for the workers being on
        `n_paths` paths. Another `n_missing` workers have no value. Read any `note`.
        """
        return tabulate_outcomes(self.snapshot, self.worker_outcomes)

    @cached_property
    def outcome_comparisons(self) -> pd.DataFrame:
        """The `difference` in each human `outcome` between an `arm` and the one it is `against`.

        `low` and `high` bound its 95% interval. Every row is `exploratory`, and `p_corrected` has
        Holm's correction over the whole table. `verdict` is higher, lower or unclear, or says why
        there is no test: unfinished, too few, one path or random answers.
        """
        return tabulate_outcome_comparisons(self.snapshot, self.worker_outcomes)
