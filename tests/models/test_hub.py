import pytest

huggingface_hub = pytest.importorskip("huggingface_hub")


@pytest.mark.parametrize("network", ["onnx/model.onnx", "model.onnx"])
def test_a_model_that_is_already_there_is_not_updated(network, tmp_path, monkeypatch):
    from crowdclean.models.embeddings.files import find_encoder_files

    def snapshot_download(model, *, allow_patterns, local_files_only=False):
        assert local_files_only
        return tmp_path

    (tmp_path / "onnx").mkdir()
    for name in (network, "tokenizer.json", "config.json"):
        (tmp_path / name).write_text("{}")
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    assert find_encoder_files("someone/encoder").network == tmp_path / network
