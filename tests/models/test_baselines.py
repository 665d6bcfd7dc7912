import pickle
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from crowdclean.core.documents import Dataset, Split
from crowdclean.modalities import MODALITIES
from crowdclean.models.baselines import EmbeddingBaseline, ThresholdReset
from crowdclean.models.embeddings import locate_encoder
from tests.support.encoder import write_encoder


def make_split(texts, labels):
    return Split(tuple(map(str, range(len(texts)))), tuple(texts), tuple(labels))


DATASET = Dataset(
    train=make_split(["puck", "moon", "rink", "goal"], ["sport", "astro", "sport", "sport"]),
    held_out={
        "test": make_split(["the"], ["sport"]),
        "ood": make_split(["galaxy", "goalie"], ["astro", "sport"]),
    },
)


def test_with_two_classes_the_reset_keeps_the_auc_even_of_saturated_probabilities():
    probabilities = np.array([[1e-30, 1], [0, 1], [1e-20, 1], [1e-40, 1], [0.5, 0.5], [1, 0]])
    truth = np.array([0, 1, 1, 1, 0, 0])
    reset = ThresholdReset(probabilities, [1, 1])
    auc = reset.score_documents("auc", truth, ["a", "b"]).mean()
    assert auc == pytest.approx(roc_auc_score(truth, probabilities[:, 1]))
    assert reset.score_documents("accuracy", truth, ["a", "b"]).tolist() == [0, 1, 0, 1, 1, 1]


def make_baseline(folder):
    return EmbeddingBaseline(DATASET, partial(MODALITIES["text"].embed_documents, folder=folder))


def test_the_sentence_baseline_is_a_balanced_logistic_regression_on_unit_vectors():
    write_encoder("encoder")
    astro, sport, filler = [0.8, 0.6, 0, 0], [0.8, -0.6, 0, 0], [0, 0, 1, 0]
    expected = LogisticRegression(C=10, class_weight={0: 2, 1: 2 / 3})
    expected.fit([sport, astro, sport, sport], [1, 0, 1, 1])

    found = make_baseline(Path.cwd()).predict("encoder")

    assert found["test"] == pytest.approx(expected.predict_proba([filler]), abs=1e-5)
    assert found["ood"] == pytest.approx(expected.predict_proba([astro, sport]), abs=1e-5)


def test_a_process_that_is_sent_the_embedded_documents_needs_no_encoder():
    Path("study").mkdir()
    folder = write_encoder("study/encoder")
    baseline = make_baseline(Path("study").resolve())
    baseline.embed("encoder")
    shutil.rmtree(folder)
    sent = pickle.loads(pickle.dumps(baseline))
    assert sent.predict("encoder")["ood"].argmax(axis=1).tolist() == [0, 1]


def test_an_encoders_name_is_a_folder_only_if_the_study_has_that_folder(tmp_path):
    (tmp_path / "own").mkdir()
    assert locate_encoder("own", tmp_path) == str(tmp_path / "own")
    assert locate_encoder("maker/model", tmp_path) == "maker/model"
