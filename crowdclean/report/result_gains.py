"""The part of `Results` that is about labelled samples of the unlabelled documents."""

from functools import cached_property

import pandas as pd

from crowdclean.analysis.labelling.outcomes import Outcome, read_outcomes
from crowdclean.analysis.labelling.tables import (
    tabulate_gains,
    tabulate_label_votes,
    tabulate_labels,
)
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.unlabelled import read_unlabelled


class ResultGains:
    """What the labellings that `crowdclean label` started have found."""

    snapshot: Snapshot

    @cached_property
    def gains(self) -> pd.DataFrame:
        """The `gain` in accuracy of a `model` `against` another, for each `labelling`.

        It is about the `n_documents` unlabelled documents. The models differ on `n_differing`, of
        which `n_drawn` were drawn. `low` and `high` bound its 95% interval, and `verdict` is
        better, worse, unclear or same. `reset_low`, `reset_high` and `reset_verdict` say what the
        same labels show against the threshold reset. Until it is `finished`, all these are missing
        or untested.

        Only a row that is `current` speaks of the models that have these names now. `labellers`
        is people, simulated or model workers.
        """
        return tabulate_gains(self._outcomes)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """The `label` of each `document` that a `labelling` drew, with its `text`.

        `state` is labelled, unclear or missing. `model_answer` and `against_answer` are missing
        until the labelling is finished. These are only documents on which two models differ, so
        they are no fair test set for any other purpose.
        """
        table = tabulate_labels(self._outcomes)
        documents = read_unlabelled(self.snapshot, table["document"])
        read_text = self.snapshot.modality.read_visible_text
        return table.assign(text=[read_text(documents[name]) for name in table["document"]])

    def _tabulate_labellings(self) -> dict[str, pd.DataFrame]:
        """Return the tables for an export, if the study has a labelling."""
        if not self._outcomes:
            return {}
        votes = tabulate_label_votes(self._outcomes)
        return {"gains": self.gains, "labels": self.labels, "label_votes": votes}

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        return read_outcomes(self.snapshot)
