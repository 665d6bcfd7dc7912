"""The part of `Results` that needs no labels: changed answers, and planted words."""

from dataclasses import asdict, fields
from functools import cached_property

import pandas as pd

from crowdclean.analysis.changes import Changes
from crowdclean.analysis.unlabelled import (
    list_unlabelled_ids,
    name_before,
    predict_unlabelled,
    read_unlabelled,
)
from crowdclean.core.documents import TEST, UNLABELLED
from crowdclean.core.threads import one_thread
from crowdclean.core.values import UNCLEANED
from crowdclean.report.evidence_section import ArmEvidence, describe_arm
from crowdclean.report.result_models import ResultModels
from crowdclean.rounds.examination import Examination, PlantedEffect
from crowdclean.rounds.examining import examine


class ResultEvidence(ResultModels):
    """What a study shows without labelled documents from the real world."""

    def changes(self, model: str | None = None, *, against: str | None = None) -> pd.DataFrame:
        """Return each unlabelled `document` whose class changed, with its `text`, in file order.

        `before` and `after` are the two classes, and `probability_before` and `probability_after`
        say how sure each model is of its own. A change is not yet an improvement.

        Args:
            model: The model that gives `after`. It may also be a baseline.
            against: The model that gives `before`. The default is "original" if the study has a
                fitted model, and otherwise the uncleaned one.

        Raises:
            CrowdcleanError: The study has no unlabelled documents, or no such model.
        """
        model = model or self.snapshot.settings.arm[0].name
        after = predict_unlabelled(self.snapshot, model, self._train)
        against = against or name_before(self.snapshot, self.snapshot.find_arm(model)) or UNCLEANED
        before = predict_unlabelled(self.snapshot, against, self._train)

        changes = Changes(self.snapshot.classes, before, after)
        table = changes.tabulate(list_unlabelled_ids(self.snapshot))
        documents = read_unlabelled(self.snapshot, table["document"])
        read_text = self.snapshot.modality.read_visible_text
        texts = [read_text(documents[name]) for name in table["document"]]
        return table.assign(model=model, against=against, text=texts)

    def planted(self, model: str | None = None) -> pd.DataFrame:
        """Return how far each `model`'s answers move when a cleaned model's vetoes are planted.

        Up to five vetoed words that point to another class are put above each of `n_documents`
        texts: at most 100 of the `split` "unlabelled", or else of "test". In a table's row, vetoed
        columns get the values of a training row of another class. Where `planted` is "control",
        as many words of like frequency, or other columns, take their place.

        `flipped` is the share of answers that change, and `shift` the mean size of the change in
        the first answer's probability. The model "cleaned" cannot see what was vetoed, so its zero
        is a check, and no proof of a gain. For pictures, and without vetoes, the table is empty.

        Args:
            model: The model whose vetoes are planted.
        """
        model = model or self.snapshot.settings.arm[0].name
        rows = map(asdict, self._examine(model).planted)
        table = pd.DataFrame(rows, columns=[field.name for field in fields(PlantedEffect)])
        split = UNLABELLED if self.snapshot.settings.data.unlabelled else TEST
        return table.assign(split=split, vetoes_of=model)

    def _tabulate_evidence(self) -> dict[str, pd.DataFrame]:
        """Return the tables `planted` and `changes` for every arm's consensus, where they apply."""
        arms = list(self._consensus_models)
        tables = {}
        if arms:
            tables["planted"] = pd.concat(map(self.planted, arms))
        if arms and self.snapshot.settings.data.unlabelled:
            tables["changes"] = pd.concat(map(self.changes, arms))
        return tables

    def _describe_evidence(self) -> list[ArmEvidence]:
        """Return what the report shows of each arm's consensus."""
        return [
            describe_arm(self.snapshot, arm, arm, self._examine(arm), self._train)
            for arm in self._consensus_models
        ]

    @one_thread()
    def _examine(self, model: str) -> Examination:
        if model not in self._examinations:
            prepared = self._prepared.for_arm(self.snapshot.find_arm(model))
            encoder = self.snapshot.settings.encoder
            self._examinations[model] = examine(prepared, self._train(model), encoder=encoder)
        return self._examinations[model]

    @cached_property
    def _examinations(self) -> dict[str, Examination]:
        return {}
