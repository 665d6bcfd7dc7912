"""Pretrained networks. The one real network is downloaded, so its test needs Hugging Face."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from crowdclean import ModelError
from crowdclean.data.pictures import store_picture
from crowdclean.models.patches import embed_pictures, load_network
from crowdclean.models.patches.concepts import require_network
from tests.support.pictures import describe_picture_study, draw_scene

_RUN_REAL_NETWORK = """
import json, sys
import crowdclean

results = crowdclean.simulate(json.loads(sys.argv[1]), jobs=1)
[explanation] = results.explain("bugs/ood/bee/00.png")
curve = results.curves.query("split == 'ood' and metric == 'auc'")["mean"].tolist()
print(json.dumps([results.pipeline()[0].centres.shape[1], curve, len(explanation.weights)]))
"""


@pytest.fixture
def transformers(require):
    require(find_spec("transformers"), "the extra images")
    import transformers

    return transformers


def save_network(model, folder):
    model.save_pretrained(folder)
    Path(folder, "preprocessor_config.json").write_text('{"size": {"shortest_edge": 32}}')
    return str(Path(folder).resolve())


def test_transformers_and_convolutional_networks_give_a_grid_of_patches(transformers):
    small = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    vit = transformers.ViTModel(transformers.ViTConfig(**small, image_size=32, patch_size=8))
    resnet = transformers.ResNetModel(transformers.ResNetConfig(hidden_sizes=[8, 8], depths=[1, 1]))
    for name, model in {"vit": vit, "resnet": resnet}.items():
        [vectors] = embed_pictures([store_picture(draw_scene(0))], save_network(model, name))
        assert vectors.pooled.shape == (8,)
        assert vectors.patches.shape == (16, 8)
        assert np.linalg.norm(vectors.patches, axis=1) == pytest.approx(1, abs=0.01)


def test_cached_vectors_are_the_same_and_need_no_network(transformers, monkeypatch, capsys):
    config = transformers.ResNetConfig(hidden_sizes=[8], depths=[1])
    folder = save_network(transformers.ResNetModel(config), "network")
    pictures = [store_picture(draw_scene(seed)) for seed in range(10)]
    first = [vectors.patches for vectors in embed_pictures(pictures, folder)]
    assert "Embedding pictures" in capsys.readouterr().err

    load_network.cache_clear()
    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", None)
    assert np.array_equal([vectors.patches for vectors in embed_pictures(pictures, folder)], first)
    with pytest.raises(ModelError, match="not the one with which the concepts were found"):
        require_network(folder, "another fingerprint")


def test_a_folder_without_a_network_is_refused(transformers, tmp_path):
    with pytest.raises(ModelError, match=r"holds no network for pictures.*model\.safetensors"):
        load_network(str(tmp_path))


def test_the_default_network_runs_a_study(transformers, require, monkeypatch, pytestconfig):
    require(pytestconfig.getoption("--no-skips"), "--no-skips, as it downloads a network of 88 MB")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    study = describe_picture_study({"effect": "focus"})
    del study["model"]
    command = [sys.executable, "-c", _RUN_REAL_NETWORK, json.dumps(study)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    n_dimensions, aucs, n_regions = json.loads(printed)
    assert n_dimensions == 384
    assert aucs[-1] > aucs[0]
    assert n_regions > 0
