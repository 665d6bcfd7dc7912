"""A model card: one page that travels with a model, on its data, marks, scores and limits."""

from collections.abc import Iterator, Sequence

import pandas as pd

from crowdclean.analysis import cleaned
from crowdclean.analysis.baselines import score_baselines
from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.changes import Changes
from crowdclean.analysis.labelling.outcomes import read_outcomes
from crowdclean.analysis.labelling.sentences import write_results
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import estimate_score
from crowdclean.analysis.unlabelled import name_before, predict_unlabelled
from crowdclean.core.documents import UNLABELLED
from crowdclean.core.names import name_split
from crowdclean.core.notes import write_count
from crowdclean.core.values import ORIGINAL, UNCLEANED, Array
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.scoring import score_documents
from crowdclean.report import markdown
from crowdclean.report.paper.cells import MISSING, write_estimate, write_number
from crowdclean.report.paper.materials import describe_data, describe_gold, describe_model
from crowdclean.storage.store import list_versions

_MOST_LISTED = 60
_THIS_MODEL = "this model"
_MARKS = {"vetoed": "Vetoed", "endorsed": "Endorsed", "removed": "Removed by its list"}


class ModelCard:
    """The card of one of a study's models.

    Args:
        snapshot: The study's results, as they may be published.
        name: The model's name, or an arm's name for its consensus.
        model: The model.
        weights: Its features, as `Results.weights` gives them.
    """

    def __init__(
        self, snapshot: Snapshot, name: str, model: TrainedModel, weights: pd.DataFrame
    ) -> None:
        self._snapshot = snapshot
        self._name = name
        self._model = model
        self._weights = weights
        self._arm = snapshot.find_arm(name)
        is_of_an_arm = cleaned.find_cleaning_arm(snapshot, name) is not None
        has_marks = bool(snapshot.list_cleaned_models(self._arm))
        self._is_cleaned = is_of_an_arm and snapshot.task_kind.retrains and has_marks

    def write(self) -> str:
        """Return the card as Markdown."""
        blocks = [
            markdown.write_heading(f"Model card: {self._snapshot.title}", level=1),
            markdown.write_paragraph(self._describe_model()),
            markdown.write_heading("Data"),
            markdown.write_paragraph(describe_data(self._snapshot)),
            self._tabulate_classes(),
            markdown.write_heading("Marks"),
            markdown.write_list(self._describe_marks()),
            markdown.write_heading("Scores"),
            "Accuracy in percent. This model's 95% interval covers the choice of documents alone.",
            self._tabulate_scores(),
            markdown.write_paragraph(self._describe_real_world()),
            markdown.write_heading("Limits"),
            markdown.write_list([*list_caveats(self._snapshot), *self._list_limits()]),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _describe_model(self) -> Iterator[str]:
        settings = self._snapshot.settings
        gold = next((gold for gold in settings.gold if gold.name == self._name), None)
        if gold:
            yield f"This is the gold standard “{gold.name}”."
            yield f"It {describe_gold(gold, self._snapshot)}."
        elif self._name != self._arm:
            yield f"This is the study's model “{self._name}”."
        elif not self._is_cleaned:
            yield "This is the study's uncleaned model."
        elif settings.is_open_ended:
            yield "This is the study's latest model."
        else:
            yield f"This is the consensus of the arm “{self._arm}”."
        if self._name == ORIGINAL:
            yield "It was fitted before the study, perhaps on other data than those below."
        else:
            classifier = describe_model(settings.for_arm(self._arm), self._snapshot)
            yield f"Its classifier is {classifier}."
            yield from self._describe_training()

    def _describe_training(self) -> Iterator[str]:
        """Yield what sets it apart from a plain fit of that classifier."""
        if self._model.decisions.evidence:
            yield from self._describe_cleaning()
        if not getattr(self._model.pipeline[-1], "fit_intercept", True):
            yield "It was fitted without an intercept."

    def _describe_cleaning(self) -> Iterator[str]:
        """Yield what the votes did, read from the weights, as an arm's effect may not apply."""
        noun = self._snapshot.modality.feature_noun
        weights = self._model.weighting.weights
        if self._snapshot.settings.get_arm(self._arm).control:
            yield f"As a control, the workers' decisions were shuffled among the {noun}s shown."
        if self._model.is_empty:
            yield f"No {noun} is left to it, so it always answers with the commonest class."
            return
        if n_removed := int((weights == 0).sum()):
            yield f"It was retrained without {n_removed:,} of the {len(weights):,} {noun}s."
        if ((weights > 0) & (weights < 1)).any():
            yield f"Its {noun}s are weighted by a relevance that was learnt from the votes."

    def _tabulate_classes(self) -> str:
        with self._snapshot.study.read() as transaction:
            n_training = transaction.documents.count_training_labels()
        held_out = [list(labels.values()) for labels in self._snapshot.labels.values()]
        rows = []
        for name in self._snapshot.classes:
            counts = [n_training[name], *(labels.count(name) for labels in held_out)]
            rows.append([name, *(f"{count:,}" for count in counts)])
        splits = map(name_split, self._snapshot.labels)
        return markdown.write_table(["Class", "training", *splits], rows)

    def _describe_marks(self) -> Iterator[str]:
        noun = self._snapshot.modality.feature_noun
        sources = self._weights["source"]
        yield self._describe_markers()
        for source, heading in _MARKS.items():
            features = sorted(self._weights["feature"][sources == source])
            if features:
                yield f"{heading}, {write_count(len(features), noun)}: {_list_some(features)}"
        n_inferred = int((sources == "inferred").sum())
        if n_inferred:
            yield (
                f"Never judged, and weighed down by likeness to the marked {noun}s: "
                f"{write_count(n_inferred, noun)} of {len(sources):,}."
            )

    def _describe_markers(self) -> str:
        if not self._is_cleaned:
            return "No worker's marks went into this model."
        tasks = self._snapshot.list_used_tasks(self._arm)
        n_workers = len({task.worker_id for task in tasks})
        sentence = f"Workers whose marks the arm “{self._arm}” uses: {n_workers}"
        if self._snapshot.settings.is_open_ended:
            sentence = f"People who marked the list: {n_workers}"
        if tag := self._snapshot.study.crowd_tag:
            sentence += f" ({tag})"
        return f"{sentence}."

    def _tabulate_scores(self) -> str:
        splits = self._snapshot.settings.splits
        cells: dict[str, dict[str, str]] = {}
        for split in splits:
            for name, scores in self._score_models(split).items():
                cell = write_number(scores.mean())
                if name == _THIS_MODEL:
                    estimate = estimate_score(scores[None])
                    cell = write_estimate(estimate.mean, estimate.low, estimate.high)
                cells.setdefault(name, {})[split] = cell

        rows = []
        for name, by_split in cells.items():
            rows.append([name, *(by_split.get(split, MISSING) for split in splits)])
        corner = ", ".join(["Model", *self._snapshot.tags])
        return markdown.write_table([corner, *map(name_split, splits)], rows)

    def _score_models(self, split: str) -> dict[str, Array]:
        """Return whether each document is got right by this model, and by those beside it."""
        snapshot = self._snapshot
        scores = {}
        if self._name != ORIGINAL or split in snapshot.settings.original_splits:
            answers = self._model.predict(split)
            truth = snapshot.truth[split]
            scores[_THIS_MODEL] = score_documents("accuracy", truth, answers, snapshot.classes)
        if uncleaned := snapshot.find_uncleaned(self._arm):
            scores[UNCLEANED] = snapshot.score_documents(uncleaned.id, split, "accuracy")
        for name, baseline in score_baselines(snapshot, split, "accuracy").items():
            scores[name if name == ORIGINAL else f"no crowd: {name}"] = baseline
        for name, gold in snapshot.scored_gold.items():
            if name != self._name:
                scores[f"gold: {name}"] = snapshot.score_documents(gold.id, split, "accuracy")
        if self._name in (UNCLEANED, ORIGINAL):  # It has the first row already.
            scores.pop(self._name, None)
        return scores

    def _describe_real_world(self) -> Iterator[str]:
        """Yield what the unlabelled documents show, with every labelling of this very model."""
        snapshot = self._snapshot
        before = name_before(snapshot, self._arm)
        if not snapshot.settings.data.unlabelled or before in (None, self._name):
            return
        after = self._model.predict(UNLABELLED)
        changes = Changes(snapshot.classes, predict_unlabelled(snapshot, before or ""), after)
        yield (
            f"It answers {len(changes.rows):,} of the {len(after):,} unlabelled documents "
            f"differently from “{before}”."
        )
        outcomes = []
        for outcome in read_outcomes(snapshot):
            is_compared = self._name in (outcome.design.new.name, outcome.design.old.name)
            if outcome.has_result and is_compared:
                outcomes.append(outcome)
        if len(changes.rows) and not outcomes:
            yield "No labels show yet whether it is better on them."
        yield from write_results(snapshot, outcomes)

    def _list_limits(self) -> Iterator[str]:
        noun = self._snapshot.modality.feature_noun
        yield "It always answers with one of its classes, also for a document that fits none."
        yield (
            "Its probabilities were not checked for calibration, nor its errors for differences "
            "between groups of people."
        )
        if self._model.decisions.vetoed:
            yield f"A {noun} that was not vetoed can still stand in for one that was."
        versions = list_versions()
        libraries = [f"{name} {versions[name]}" for name in ("crowdclean", "scikit-learn")]
        yield (
            f"Its pipeline was saved with {' and '.join(libraries)}, and may not load in other "
            "versions. Load it only from a source that you trust, since loading runs code."
        )


def _list_some(features: Sequence[str]) -> str:
    listed = ", ".join(features[:_MOST_LISTED])
    if len(features) > _MOST_LISTED:
        return f"{listed}, and {len(features) - _MOST_LISTED:,} more."
    return f"{listed}."
