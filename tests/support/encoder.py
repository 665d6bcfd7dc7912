"""A tiny embedding model made on the spot, so that no test needs the network."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.support.studies import FILLER, SHORTCUTS, TOPICS

# Each group of words has one vector. "galaxy" and "goalie" are in no training document.
GROUPS = [
    (["?", *FILLER], [0, 0, 1, 0]),
    ([*TOPICS["astro"], "galaxy"], [1, 0.75, 0, 0]),
    ([*TOPICS["sport"], "goalie"], [1, -0.75, 0, 0]),
    (SHORTCUTS["astro"], [0, 0, 1, 1]),
    (SHORTCUTS["sport"], [0, 0, 1, -1]),
]


def write_encoder(folder="encoder", *, files=None, inputs=None, pools_itself=False):
    """Write the model, and return its folder.

    Args:
        folder: Where to write it.
        files: Further JSON files, by their path in the folder.
        inputs: The graph's inputs with their types, in place of `input_ids` alone.
        pools_itself: Add the output `sentence_embedding`, which is the maximum over the tokens.
    """
    pytest.importorskip("onnxruntime")
    folder = Path(folder).resolve()
    vectors = {word: vector for words, vector in GROUPS for word in words}
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])]
    outputs = [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["n", "length", 4])]
    if pools_itself:
        nodes.append(
            helper.make_node("ReduceMax", ["tokens"], ["sentence_embedding"], axes=[1], keepdims=0)
        )
        outputs.append(
            helper.make_tensor_value_info("sentence_embedding", TensorProto.FLOAT, ["n", 4])
        )
    graph_inputs = []
    for name, kind in (inputs or {"input_ids": TensorProto.INT64}).items():
        graph_inputs.append(helper.make_tensor_value_info(name, kind, ["n", "length"]))
    table = numpy_helper.from_array(np.array(list(vectors.values()), np.float32), "table")
    graph = helper.make_graph(nodes, "tiny", graph_inputs, outputs, [table])

    folder.mkdir()
    network = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(network, folder / "model.onnx")
    numbers = {word: number for number, word in enumerate(vectors)}
    tokeniser = Tokenizer(models.WordLevel(numbers, unk_token="?"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    tokeniser.save(str(folder / "tokenizer.json"))
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)
