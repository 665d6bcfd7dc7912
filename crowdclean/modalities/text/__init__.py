"""Texts, whose features are words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typing_extensions import override

from crowdclean.core.documents import TRAIN, Document, Split, identify
from crowdclean.core.errors import ModelError, SettingsError
from crowdclean.core.notes import Note
from crowdclean.core.words import find_words, split_words
from crowdclean.data.formats import read_table
from crowdclean.data.table import Table, normalise_name
from crowdclean.modalities.modality import Modality, ModalityWording, Proposal, Shortcuts
from crowdclean.modalities.text import proposing, reading, shortcuts
from crowdclean.modalities.text.passages import ShownText, highlight, locate_others
from crowdclean.settings import Data, Settings, Wording

if TYPE_CHECKING:
    from crowdclean.modalities.learner import Learner
    from crowdclean.modalities.perturber import Perturber
    from crowdclean.modalities.planter import Planter
    from crowdclean.models.classifier import Classifier

_N_COUNTED = 5_000  # The most training texts that say which class a planted word points to.


class TextModality(Modality):
    """Documents that are strings. A feature is a word, as the model's own vectoriser finds it."""

    name = "text"
    feature_noun = "word"
    copies_are_leaks = True
    planting_method = (
        "Up to five vetoed words that point away from the uncleaned model's answer are put above "
        "a text. The control puts as many other words there, which point the same way and are "
        "about as frequent."
    )

    @override
    def check_settings(self, settings: Settings) -> None:
        data = settings.data
        if normalise_name(data.text) == normalise_name(data.label):
            raise SettingsError(
                f"data.text: {data.text!r} is also the label, so the model would read the answer. "
                "Name the column that holds the texts."
            )

    @override
    def read_source(self, source: Any, data: Data) -> Table:
        wanted = [data.text, data.label]
        return read_table(source, wanted=wanted, sheet=data.sheet, encoding=data.encoding)

    @override
    def read_unlabelled_source(self, source: Any, data: Data) -> Table:
        return reading.list_unlabelled_texts(source, data)

    @override
    def read_documents(self, table: Table, data: Data, train: Table) -> list[Document]:
        return reading.read_texts(table, data)

    @override
    def describe_reading(self, table: Table, train: Split, data: Data) -> list[Note]:
        return []

    @override
    def find_leaked(self, split: Split, train: Split) -> set[int]:
        seen = set(map(identify, train.contents))
        return {row for row, content in enumerate(split.contents) if identify(content) in seen}

    @override
    def list_parts(self, content: Document) -> frozenset[str]:
        return frozenset(split_words(str(content)) or str(content).split())

    @override
    def read_unlabelled(self, given: str, data: Data) -> tuple[list[str], list[Document]]:
        return reading.read_unlabelled_texts(given, data)

    @override
    def find_listed(self, entries: Iterable[str], features: Sequence[str]) -> set[str]:
        return reading.find_listed_words(entries, features)

    @override
    def propose(self, table: Table, label: str, text: str | None) -> Proposal | None:
        return proposing.propose(table, label, text)

    @override
    def make_learner(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> Learner:
        from crowdclean.modalities.text.bag_learner import BagLearner
        from crowdclean.modalities.text.meaning.learner import MeaningLearner
        from crowdclean.modalities.text.pipeline_learner import PipelineLearner
        from crowdclean.modalities.text.vectoriser_learner import VectoriserLearner
        from crowdclean.models.estimators import build_estimator
        from crowdclean.models.pipelines import find_word_steps, takes_text

        estimator = build_estimator(settings, folder)
        if opening := find_word_steps(estimator):
            if not opening.later:
                raise ModelError("The model only counts words. End its pipeline with a classifier.")
            return VectoriserLearner(settings, folder, train, held_out, opening)
        if takes_text(estimator):
            return PipelineLearner(settings, folder, train, held_out)
        if settings.model.embeddings:
            return MeaningLearner(settings, folder, train, held_out)
        return BagLearner(settings, folder, train, held_out)

    @override
    def make_planter(self, learner: Learner) -> Planter:
        from crowdclean.modalities.text.planting import WordPlanter

        train = learner.splits[TRAIN].take(learner.sample_rows(TRAIN, _N_COUNTED).tolist())
        return WordPlanter(list(map(str, train.contents)), train.labels, learner.features)

    @override
    def can_scale_features(self, estimator: Any) -> bool:
        from crowdclean.models.pipelines import find_word_steps, takes_text

        return not takes_text(estimator) or find_word_steps(estimator) is not None

    @override
    def recognises(self, documents: Any) -> bool:
        return isinstance(documents, str)

    @override
    def make_perturber(self, classifier: Classifier, documents: Any, train: Any) -> Perturber:
        from crowdclean.modalities.text.perturbers import make_text_perturber

        return make_text_perturber(classifier, documents)

    @override
    def choose_wording(self, wording: Wording) -> ModalityWording:
        marked = {*wording.example_keep, *wording.example_veto}
        return ModalityWording(
            instructions=wording.instructions,
            endorse_instructions=wording.endorse_instructions,
            mark_scope=wording.mark_scope,
            prompt=wording.task_prompt,
            progress=wording.progress,
            example_question=wording.example_question,
            example_document=highlight(wording.example_text, marked),
            example_keep=wording.example_keep,
            example_keep_why=wording.example_keep_why,
            example_veto=wording.example_veto,
            example_veto_why=wording.example_veto_why,
        )

    @override
    def show(self, document: Any, features: Collection[str], *, can_add: bool = False) -> ShownText:
        if can_add:
            return ShownText(document, features, locate_others(document, features))
        return ShownText(document, features)

    @override
    def list_features(self, document: Any) -> Collection[str]:
        return dict.fromkeys(split_words(document))

    @override
    def offer_features(self, document: Any, features: Collection[str]) -> list[str]:
        words = {span.word for span in locate_others(document, features)}
        # Numbers are seldom good clues, so they come last.
        return sorted(words, key=lambda word: (not word[0].isalpha(), word))

    @override
    def is_empty(self, content: Document) -> bool:
        return not any(find_words(str(content)))

    @override
    def read_visible_text(self, content: Document) -> str:
        return str(content)

    @override
    def describe_overlap(self, learner: Learner, split: str) -> str:
        share = shortcuts.measure_overlap(learner, split)
        return f"the training vocabulary covers {share:.0%} of its words"

    @override
    def find_shortcuts(self, learner: Learner, features: Sequence[str]) -> Shortcuts:
        description = "numbers, and words that stand mostly in headers, addresses or signatures"
        return Shortcuts(shortcuts.find_boilerplate_words(learner, features), description)
