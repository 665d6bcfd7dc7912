import sqlite3
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto

import crowdclean
from crowdclean.core.errors import ModelError
from crowdclean.models.embeddings import embed_texts, embed_with_cache
from tests.support.encoder import write_encoder
from tests.support.studies import describe_study

pytest.importorskip("onnxruntime")

POOLING = "1_Pooling/config.json"
ROCKET, PUCK, THE = [1, 0.75, 0, 0], [1, -0.75, 0, 0], [0, 0, 1, 0]


def assert_direction(text, model, expected):
    (vector,) = embed_texts([text], model=model)
    assert vector == pytest.approx(np.array(expected) / np.linalg.norm(expected), abs=1e-6)


def test_a_text_is_the_mean_of_its_tokens_and_an_empty_one_is_zero():
    vectors = embed_texts(["rocket puck", "", "the"], model=write_encoder())
    assert vectors.tolist() == [[1, 0, 0, 0], [0, 0, 0, 0], THE]


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, ROCKET),
        ({"pooling_mode": "cls"}, ROCKET),
        ({"pooling_mode_lasttoken": True}, PUCK),
        ({"pooling_mode_max_tokens": True}, [1, 0.75, 1, 0]),
        ({"pooling_mode_weightedmean_tokens": True}, [4, -1.5, 2, 0]),
        ({"pooling_mode_mean_tokens": True}, [2, 0, 1, 0]),
    ],
)
def test_the_declared_pooling_is_used(declared, expected):
    assert_direction("rocket the puck", write_encoder(files={POOLING: declared}), expected)


def test_a_graph_that_pools_is_not_pooled_again():
    assert_direction("rocket the puck", write_encoder(pools_itself=True), [1, 0.75, 1, 0])


def test_the_declared_length_case_and_prompt_are_used():
    files = {
        "sentence_bert_config.json": {"max_seq_length": 2, "do_lower_case": True},
        "config_sentence_transformers.json": {"prompts": {"q": "the "}, "default_prompt_name": "q"},
    }
    assert_direction("ROCKET puck", write_encoder(files=files), [1, 0.75, 1, 0])


def test_a_network_gets_the_inputs_and_types_that_it_asks_for():
    inputs = dict.fromkeys(["input_ids", "attention_mask", "position_ids"], TensorProto.INT32)
    assert_direction("puck", write_encoder(inputs=inputs), PUCK)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": {"input_ids": TensorProto.INT64, "pixels": TensorProto.FLOAT}}, "'pixels'"),
        ({"files": {POOLING: {"pooling_mode": ["cls", "max"]}}}, "pooling 'cls.max'"),
        ({"files": {"modules.json": [{"type": "models.Dense", "path": "2"}]}}, "layer 'Dense'"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(options, message):
    with pytest.raises(ModelError, match=message):
        embed_texts(["puck"], model=write_encoder(**options))


def test_a_missing_or_broken_model_is_named():
    with pytest.raises(ModelError, match="holds no embedding model"):
        embed_texts(["a"], model=".")
    model = write_encoder()
    Path(model, "model.onnx").write_text("not a network")
    with pytest.raises(ModelError, match="cannot be loaded"):
        embed_texts(["a"], model=model)


def test_without_the_extra_the_error_says_how_to_install_it(plain_install):
    with pytest.raises(ModelError, match=r"pip install"):
        embed_texts(["a"], model=".")


def test_only_new_words_are_embedded_and_progress_is_shown(capsys):
    model = write_encoder()
    words = [f"word{number}" for number in range(1000)]
    assert embed_with_cache(words, model=model, unit="word").tolist() == [THE] * 1000
    assert "1000/1000" in capsys.readouterr().err

    (file,) = Path("cache/embeddings").iterdir()
    assert b"word999" not in file.read_bytes()
    with sqlite3.connect(file) as cache:
        cache.execute("UPDATE vectors SET vector = zeroblob(16)")
    again = embed_with_cache(["the", *words], model=model, unit="word")
    assert again.tolist() == [THE] + [[0, 0, 0, 0]] * 1000
    assert "1/1" in capsys.readouterr().err


def test_another_pooling_does_not_get_the_cached_vectors():
    texts = ["rocket puck"] * 500
    embed_with_cache(texts, model=write_encoder(), unit="text")
    first_token = write_encoder("other", files={POOLING: {"pooling_mode": "cls"}})
    vectors = embed_with_cache(texts, model=first_token, unit="text")
    assert vectors[0] == pytest.approx([0.8, 0.6, 0, 0])


def test_a_sentence_model_is_cleaned_as_a_black_box():
    own = {
        "kind": "crowdclean.experiments.sentences:build",
        "params": {"embeddings": write_encoder()},
    }
    study = describe_study({"branches": [1, 1], "words": 5, "pool": 6}, model=own)
    results = crowdclean.simulate(study, jobs=1)
    accuracy = results.curves.query("split == 'ood' and metric == 'accuracy'")["mean"].tolist()
    assert accuracy[::2] == [0, 1]
    assert list(results.explain("alpha puck", samples=100)[0].weights) == ["puck"]
