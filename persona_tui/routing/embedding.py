"""Text to a vector, with a sentence-embedding model in ONNX form."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from persona_tui.model.wording import UNSAFE

_MAX_TOKENS = 128
_FATAL_ONLY = 4


class Encoder:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._unknown = self._tokenizer.token_to_id("[UNK]")

    def __call__(self, text: str) -> NDArray[np.float32]:
        """One text at a time: in a batch, a quantised model's results depend on the other texts."""
        encoding = self._tokenizer.encode(UNSAFE.sub(" ", text))
        # Unknown tokens count for nothing, or any two texts in a script that the model lacks would be alike.
        ids = np.array([[token for token in encoding.ids if token != self._unknown]], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        pooled: NDArray[np.float32] = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return pooled if ids.size > sum(encoding.special_tokens_mask) else np.zeros_like(pooled)
