"""Finding an encoder's files, and reading how its authors mean it to be used."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crowdclean.core.errors import ModelError
from crowdclean.models.hub import download

logger = logging.getLogger(__name__)

_NETWORKS = ("onnx/model.onnx", "model.onnx")
_SETTINGS_FILES = ["modules.json", "*config*.json"]
_WAY_OUT = (
    "Name a Hugging Face model, or a folder, that has tokenizer.json and onnx/model.onnx "
    "or model.onnx."
)
_DEFAULT_MAX_TOKENS = 256

# The names of the poolings in sentence-transformers' files: the older flags, and the newer values.
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class EncoderFiles:
    """An encoder on disk, with the settings that it declares.

    Attributes:
        tokeniser: Its `tokenizer.json`.
        network: Its ONNX graph.
        pooling: How the tokens' vectors become one, under sentence-transformers' name for it.
            Several poolings are joined by "+".
        further_layers: The layers that it declares after the network, beside pooling and
            normalising.
        max_tokens: How many tokens of a text it reads.
        lowercase: Whether a text is lowercased first.
        prompt: What is put before each text.
    """

    tokeniser: Path
    network: Path
    pooling: str
    further_layers: tuple[str, ...]
    max_tokens: int
    lowercase: bool
    prompt: str


def find_encoder_files(model: str) -> EncoderFiles:
    """Return the files of a model in a folder or, downloading it on first use, on Hugging Face."""
    if Path(model).is_dir():
        folder = declarations = Path(model)
    else:
        patterns = [*_SETTINGS_FILES, "tokenizer.json", *_NETWORKS, "*model.onnx_data"]
        folder = download(model, patterns, _NETWORKS, _WAY_OUT)
        declarations = _find_declarations(folder)
    networks = [folder / name for name in _NETWORKS if (folder / name).exists()]
    if not networks or not (folder / "tokenizer.json").exists():
        raise ModelError(f"{model} holds no embedding model. {_WAY_OUT}")

    pooling, further_layers = _read_layers(model, declarations)
    inputs = _read_json(declarations / "sentence_bert_config.json")
    n_positions = _read_json(folder / "config.json").get("max_position_embeddings")
    default_max_tokens = min(_DEFAULT_MAX_TOKENS, n_positions or _DEFAULT_MAX_TOKENS)
    prompts = _read_json(declarations / "config_sentence_transformers.json")
    return EncoderFiles(
        tokeniser=folder / "tokenizer.json",
        network=networks[0],
        pooling=pooling,
        further_layers=further_layers,
        max_tokens=inputs.get("max_seq_length") or default_max_tokens,
        lowercase=bool(inputs.get("do_lower_case")),
        prompt=prompts.get("prompts", {}).get(prompts.get("default_prompt_name"), ""),
    )


def _find_declarations(folder: Path) -> Path:
    """Return the folder with the model's pooling. An ONNX copy often leaves it to the original."""
    original = str(_read_json(folder / "config.json").get("_name_or_path"))
    declares_pooling = (folder / "modules.json").exists() or (folder / "1_Pooling").exists()
    if declares_pooling or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", original):
        return folder
    try:
        return download(original, _SETTINGS_FILES, ["1_Pooling/config.json"], _WAY_OUT)
    except ModelError as error:
        raise ModelError(
            f"These embeddings are a copy of {original!r}, which says how to pool them and could "
            f"not be fetched. Try again online, or copy {folder} and add 1_Pooling/config.json."
        ) from error


def _read_layers(model: str, folder: Path) -> tuple[str, tuple[str, ...]]:
    """Return the pooling that a model declares, and any other layers after its network."""
    pooling_folder = "1_Pooling"
    further_layers = []
    for module in _read_json(folder / "modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            pooling_folder = module["path"]
        elif kind not in ("Transformer", "Normalize"):
            further_layers.append(kind)

    declared = _read_json(folder / pooling_folder / "config.json")
    modes = declared.get("pooling_mode") or []
    if isinstance(modes, str):
        modes = [modes]
    modes += [name for flag, name in _POOLING_FLAGS.items() if declared.get(flag)]
    if not modes:  # The mean is also what sentence-transformers takes then.
        logger.info("%s declares no pooling, so a text is the mean of its tokens.", model)
        modes = ["mean"]
    if declared.get("include_prompt") is False:
        modes.append("without its prompt")
    return "+".join(modes), tuple(further_layers)


def _read_json(file: Path) -> Any:
    """Return a settings file's content, or an empty dictionary if the model has no such file."""
    if not file.exists():
        return {}
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise ModelError(f"{file} is not valid JSON ({error}). Fetch the model again.") from None
