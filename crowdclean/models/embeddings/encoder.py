"""Running an encoder through ONNX, with the inputs and the pooling that it asks for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np
import onnxruntime
import tokenizers
from sklearn.preprocessing import normalize

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.models.embeddings.files import find_encoder_files
from crowdclean.models.hub import fingerprint_files

_BATCH_TOKENS = 2048
_POOLED_OUTPUT = "sentence_embedding"
_WAY_OUT = "Choose another model, or export this one to ONNX with its pooling inside the graph."

# From texts by tokens by dimensions, to texts by dimensions. The results are then scaled to unit
# length, so a pooling need only be right up to a factor.
_POOLINGS: dict[str, Callable[[Array], Array]] = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.mean(axis=1),
    "weightedmean": lambda tokens: np.arange(1, tokens.shape[1] + 1) @ tokens,
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "lasttoken": lambda tokens: tokens[:, -1],
}

# The inputs that a network may ask for, from its texts' token ids.
_INPUTS: dict[str, Callable[[Array], Array]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.indices(ids.shape)[1],
}
_INPUT_TYPES = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}


class Encoder:
    """A pretrained network that turns a text into one vector.

    Raises:
        ModelError: The model needs an input, a pooling or a layer that is not supported.
    """

    def __init__(self, model: str) -> None:
        self.name = model
        self._files = find_encoder_files(model)
        options = onnxruntime.SessionOptions()
        # Threads that spin while they wait would slow down the processes that train.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokeniser = tokenizers.Tokenizer.from_file(str(self._files.tokeniser))
            self._session = onnxruntime.InferenceSession(
                self._files.network, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library's errors share a base class.
            raise ModelError(
                f"The embeddings {model!r} cannot be loaded ({error}). Fetch the model again."
            ) from error
        tokeniser.no_padding()
        tokeniser.enable_truncation(self._files.max_tokens)
        self._tokeniser = tokeniser

        outputs = [output.name for output in self._session.get_outputs()]
        self._output = _POOLED_OUTPUT if _POOLED_OUTPUT in outputs else outputs[0]
        for wanted in self._session.get_inputs():
            if wanted.name not in _INPUTS or wanted.type not in _INPUT_TYPES:
                raise self._refuse(f"need the input {wanted.name!r} as {wanted.type}")
        # Running it once finds any other trouble now, and not in the middle of a study.
        self.n_dimensions: int = self._run(np.zeros((2, 3), dtype=int)).shape[1]

    @cached_property
    def fingerprint(self) -> str:
        """A name that changes with anything that would change the vectors."""
        files = self._files
        settings = (files.pooling, files.max_tokens, files.lowercase, files.prompt)
        network_files = sorted(files.network.parent.glob("model.onnx*"))
        return fingerprint_files([files.tokeniser, *network_files], settings)

    def encode(self, texts: Sequence[str]) -> Array:
        """Return one vector of unit length for each text. A text without tokens gets zeros."""
        prepared = [self._files.prompt + text for text in texts]
        if self._files.lowercase:
            prepared = list(map(str.lower, prepared))
        token_ids = [encoding.ids for encoding in self._tokeniser.encode_batch(prepared)]

        # Texts of one length need no padding, so no text's vector depends on its neighbours.
        rows_by_length = defaultdict(list)
        for row, ids in enumerate(token_ids):
            if len(ids):
                rows_by_length[len(ids)].append(row)
        vectors = np.zeros((len(texts), self.n_dimensions), dtype=np.float32)
        for length, rows in rows_by_length.items():
            batch_size = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(rows), batch_size):
                batch = rows[start : start + batch_size]
                vectors[batch] = normalize(self._run(np.array([token_ids[row] for row in batch])))
        return vectors

    def _run(self, ids: Array) -> Array:
        inputs = {}
        for wanted in self._session.get_inputs():
            inputs[wanted.name] = _INPUTS[wanted.name](ids).astype(_INPUT_TYPES[wanted.type])
        try:
            output = np.asarray(self._session.run([self._output], inputs)[0], dtype=np.float32)
        except Exception as error:  # onnxruntime's errors share no base class.
            raise self._refuse(f"do not run on a batch of texts ({error})") from error

        if self._output == "logits" or output.ndim not in (2, 3):
            raise self._refuse(f"give {self._output!r}, and not a vector for each token or text")
        if output.ndim == 2:  # The graph has done its own pooling.
            return output
        if self._files.further_layers:
            raise self._refuse(f"need the further layer {self._files.further_layers[0]!r}")
        if self._files.pooling not in _POOLINGS:
            raise self._refuse(f"need the pooling {self._files.pooling!r}")
        return _POOLINGS[self._files.pooling](output)

    def _refuse(self, problem: str) -> ModelError:
        return ModelError(
            f"The embeddings {self.name!r} cannot be used: they {problem}. {_WAY_OUT}"
        )


@lru_cache(maxsize=2)
def load_encoder(model: str) -> Encoder:
    """Return the encoder of this name or folder. It is loaded once in each process."""
    return Encoder(model)
