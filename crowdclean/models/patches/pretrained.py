"""A pretrained vision network, run by PyTorch on a GPU if there is one."""

import json
import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.models.hub import download, fingerprint_files

_WAY_OUT = (
    "Name a Hugging Face vision model, or a folder, that has config.json, "
    "preprocessor_config.json and model.safetensors."
)
_FILES = ("config.json", "preprocessor_config.json", "model.safetensors")
_USUAL_SIDE = 224


class PretrainedNetwork:
    """A `Network` that `transformers` can load: a vision transformer or a convolutional network.

    A picture is squeezed into the network's square, and not cropped, so that all of it is seen.

    Args:
        name: Its name on Hugging Face, or its folder.

    Raises:
        ModelError: Its files cannot be found.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = Path(name)
        if not self.folder.is_dir():
            self.folder = download(name, list(_FILES), ["model.safetensors"], _WAY_OUT)
        if not all((self.folder / file).exists() for file in _FILES):
            raise ModelError(f"{name} holds no network for pictures. {_WAY_OUT}")

    @cached_property
    def fingerprint(self) -> str:
        """A name that changes with anything that would change the vectors."""
        return fingerprint_files([self.folder / file for file in _FILES], "patches")

    def run(self, pictures: Sequence[Image.Image]) -> Array:
        """Return, for each picture, its pooled vector and then each patch's, row by row."""
        import torch  # It takes seconds to import, and cached vectors do not need it.

        try:
            pixels = torch.from_numpy(np.array(list(map(self._prepare, pictures))))
            with torch.inference_mode():
                answer = self._model(pixel_values=pixels.to(self._model.device))
            return _arrange(answer.last_hidden_state.float().cpu().numpy())
        except Exception as error:  # Neither library's errors share a base class.
            raise ModelError(
                f"The network {self.name!r} cannot be run ({error}). {_WAY_OUT}"
            ) from error

    @cached_property
    def _model(self) -> Any:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()  # It would list a classifier's unused head.
        transformers.logging.disable_progress_bar()
        model = transformers.AutoModel.from_pretrained(
            self.folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        vision = getattr(model, "vision_model", model)  # CLIP also has a half that reads text.
        return vision.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")

    @cached_property
    def _declared(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "preprocessor_config.json").read_bytes()))

    def _prepare(self, picture: Image.Image) -> Array:
        """Return a picture as the network's authors scale it: channels by height by width."""
        side = _read_side(self._declared)
        square = picture.convert("RGB").resize((side, side), Image.Resampling.BICUBIC)
        pixels = np.asarray(square) / 255
        pixels -= self._declared.get("image_mean", 0)
        pixels /= self._declared.get("image_std", 1)
        return np.asarray(pixels.transpose(2, 0, 1), dtype=np.float32)


def _read_side(declared: dict[str, Any]) -> int:
    size = declared.get("crop_size") or declared.get("size") or _USUAL_SIDE
    if isinstance(size, dict):
        size = size.get("height") or size.get("shortest_edge") or _USUAL_SIDE
    return int(size)


def _arrange(states: Array) -> Array:
    """Return a last layer as pictures by vectors by dimensions, with the pooled vector first."""
    if states.ndim == 4:  # A convolutional network gives channels by height by width.
        states = states.reshape(*states.shape[:2], -1).transpose(0, 2, 1)

    # A transformer's class token, and any registers, come before the square of patches.
    n_patches = math.isqrt(states.shape[1]) ** 2
    patches = states[:, -n_patches:]
    pooled = states[:, :1]
    if n_patches == states.shape[1]:
        pooled = patches.mean(axis=1, keepdims=True)
    return np.concatenate([pooled, patches], axis=1)
