"""The researcher's fitted model as one of a study's models. It is never trained."""

from collections.abc import Callable, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.data.table import normalise_name
from crowdclean.modalities import get_modality
from crowdclean.modalities.learner import MAX_BACKGROUND, Learner, RowReader, TrainedModel
from crowdclean.modalities.mixed.documents import restore_names
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects import Weighting
from crowdclean.models.estimators import load_original
from crowdclean.models.pipelines import is_sampler, takes_text, unpack
from crowdclean.models.relabelling import Relabelled
from crowdclean.settings import Data, Settings


class OriginalLearner(Learner):
    """A study's documents as the researcher's fitted model takes them. It has no features.

    Attributes:
        model: The fitted model.
        reader: Turns documents into its input: texts, or a DataFrame.

    Raises:
        ModelError: The model cannot be loaded.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self.features = []
        self.model = load_original(settings, folder)
        self.reader = _make_reader(self.model, settings.data)

    def wrap(self) -> TrainedModel:
        """Return the model as it is, with the study's names for its classes."""
        weighting = Weighting(np.zeros(0))
        return TrainedModel(self, *self._build_pipeline(weighting, closed=False), weighting)

    def read(self, split: str, rows: Array) -> Any:
        """Return some of the study's documents as the model takes them."""
        return self.reader.transform([self.splits[split].contents[row] for row in rows])

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        _, pipeline = self.split_pipeline(model.pipeline)
        train = self.read(TRAIN, self.sample_rows(TRAIN, MAX_BACKGROUND))
        modality = get_modality(self.settings)
        return modality.make_perturber(Classifier.wrap(pipeline), self.read(split, rows), train)

    @override
    def split_pipeline(self, pipeline: Pipeline) -> tuple[Callable[[Any], Any], Pipeline]:
        if self.reader.func is read_frame and not self.settings.data.table:
            raise ModelError(
                "The original model reads its text from a table, so it cannot be explained word "
                "by word. Explain the model uncleaned, which is trained on the same documents."
            )
        return super().split_pipeline(pipeline)

    @override
    def _build_pipeline(self, weighting: Weighting, closed: bool) -> tuple[Pipeline, RowReader]:
        """The model's steps stay apart, so that explainers can take their quick paths."""
        assert self.settings.recorded.original
        names = self.settings.recorded.original.classes
        *before, last = unpack(getattr(self.model, "best_estimator_", self.model))
        is_usual = type(last).__module__.startswith("sklearn.") and hasattr(last, "predict_proba")
        own_classes = list(getattr(last, "classes_", ()))
        needs_no_renaming = own_classes == list(names.values()) == list(self.classes)
        if not (is_usual and needs_no_renaming):
            last = Relabelled(last, names)
        transformers = [step for step in before if not is_sampler(step)]
        steps = [(f"own{number}", step) for number, step in enumerate(transformers, 1)]
        return Pipeline([("read", self.reader), *steps, ("classify", last)]), self.read


def _make_reader(model: Any, data: Data) -> FunctionTransformer:
    columns = list(getattr(model, "feature_names_in_", ()))
    if data.table:
        takes_frames = True
    elif data.columns and not columns:
        takes_frames = not takes_text(getattr(model, "best_estimator_", model))
    else:
        takes_frames = bool(columns)
    if not takes_frames:
        return FunctionTransformer(read_texts, kw_args={"text": data.text})
    options = {"text": None if data.table else data.text, "columns": columns}
    return FunctionTransformer(read_frame, kw_args=options | {"decimal": data.decimal})


def read_texts(documents: Any, *, text: str) -> list[str]:
    """Return the documents' texts. Exported pipelines name this function and its arguments."""
    if not isinstance(documents, pd.DataFrame):
        documents = list(documents)
        if all(isinstance(document, str) for document in documents):
            return list(documents)
    return list(read_frame(documents, text=text, columns=[text], decimal=".")[text])


def read_frame(
    documents: Any, *, text: str | None, columns: Sequence[str], decimal: str
) -> pd.DataFrame:
    """Return documents as `pandas.read_csv` would give them, which is how most models saw them.

    Exported pipelines name this function and its arguments, so it must keep them.

    Args:
        documents: A DataFrame, records or texts.
        text: The column of texts, if there is one. It stays as it is.
        columns: The columns that the model was fitted on, if it knows them.
        decimal: The decimal mark of numbers that are given as text.
    """
    frame = documents
    if not isinstance(documents, pd.DataFrame):
        records = [{text: one} if isinstance(one, str) else one for one in documents]
        frame = pd.DataFrame(records)
        if text:
            frame.columns = restore_names(frame.columns, text)
        frame = _infer_types(frame, text, decimal)
    found = {normalise_name(str(name)): name for name in frame.columns}
    taken = {found[key]: name for name in columns if (key := normalise_name(name)) in found}
    if not taken:
        return frame
    return frame[list(taken)].rename(columns=taken)


def _infer_types(frame: pd.DataFrame, text: str | None, decimal: str) -> pd.DataFrame:
    others = [name for name in frame.columns if name != text]
    if not others:
        return frame
    written = StringIO(frame[others].to_csv(index=False, decimal=decimal))
    typed = pd.read_csv(written, decimal=decimal, skip_blank_lines=False, low_memory=False)
    typed.columns = others
    return pd.concat([typed, frame.drop(columns=others)], axis="columns")[frame.columns]
