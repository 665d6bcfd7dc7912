"""On a tiny model made here, so that no test needs the network."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

import crowdclean
from crowdclean.core.errors import ModelError
from crowdclean.core.votes import Decisions
from crowdclean.models import embeddings
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import FILLER, SHORTCUTS, TOPICS, describe_study


@pytest.fixture
def model(tmp_path):
    """Topic words lie near each other, and far from the rest."""
    groups = [["?", *FILLER], *TOPICS.values(), *SHORTCUTS.values()]
    places = [[0, 0, 1, 0], [1, 0.3, 0, 0], [1, -0.3, 0, 0], [0, 0, 1, 1], [0, 0, 1, -1]]
    words = [word for group in groups for word in group]
    table = np.repeat(np.array(places, np.float32), list(map(len, groups)), axis=0)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "length"])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["batch", "length", 4])],
        [numpy_helper.from_array(table, "table")],
    )
    (folder := tmp_path / "model").mkdir()
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]),
        folder / "model.onnx",
    )
    tokeniser = Tokenizer(
        models.WordLevel({word: number for number, word in enumerate(words)}, unk_token="?")
    )
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    tokeniser.save(str(folder / "tokenizer.json"))
    return str(folder)


def test_focus_learns_from_meaning_and_keeps_the_vectors(model):
    prepared = PreparedStudy(
        crowdclean.load_study(describe_study({"effect": "focus", "embeddings": "model"}))
    )
    decisions = Decisions(
        dict.fromkeys(["rocket", "orbit", "puck"], 1) | dict.fromkeys(["alpha", "omega", "the"], 0)
    )
    weights = dict(
        zip(
            prepared.learner.features,
            prepared.train(prepared.settings.arm[0], decisions).weighting.weights,
            strict=True,
        )
    )
    assert (
        min(weights["comet"], weights["skate"])
        > 0.8
        > 0.2
        > max(weights["north"], weights["again"])
    )
    (cached,) = Path("cache/embeddings").iterdir()
    np.save(cached, np.zeros(1))
    assert embeddings.embed_words(prepared.learner.features, model=model).tolist() == [0]


def test_a_text_is_the_mean_of_its_tokens_and_an_empty_one_is_zero(model):
    assert embeddings.embed_texts(["rocket puck", "", "the"], model=model).tolist() == [
        [1, 0, 0, 0],
        [0] * 4,
        [0, 0, 1, 0],
    ]


def test_a_sentence_model_is_cleaned_as_a_black_box(model):
    own = {"kind": "crowdclean.experiments.sentences:build", "params": {"embeddings": model}}
    results = crowdclean.simulate(
        describe_study({"branches": [1, 1], "words": 5, "pool": 6}, model=own), jobs=1
    )
    assert results.curves.query("split == 'ood' and metric == 'accuracy'")["mean"].tolist()[
        ::2
    ] == [0, 1]
    assert list(results.explain("alpha puck", samples=100)[0].weights) == ["puck"]


def test_a_folder_without_a_model_is_named():
    with pytest.raises(ModelError, match="holds no embedding model"):
        embeddings.embed_texts(["a"], model=".")
