"""Scoring a message against a persona's domains and examples with a sentence-embedding model."""

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from persona_tui.model.text import UNSAFE_CHARACTER
from persona_tui.routing.matching import Candidate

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
        encoding = self._tokenizer.encode(UNSAFE_CHARACTER.sub(" ", text))
        # Unknown tokens count for nothing, or any two texts in a script that the model lacks would be alike.
        ids = np.array([[token for token in encoding.ids if token != self._unknown]], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        pooled: NDArray[np.float32] = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return pooled if ids.size > sum(encoding.special_tokens_mask) else np.zeros_like(pooled)


Vectors = NDArray[np.float32]

# The model was trained on sentences, so a domain is put into some.
_FRAMES = ("a question about {}", "help me with {}")
# What these share is being a request, which says nothing of the subject. It is taken out of every vector.
_REQUESTS = (
    "Can you help me with something?",
    "What is the best way to do this?",
    "I need to know how it works",
    "Please tell me what I should do next",
    "How do I get one of those?",
    "Is there a way to change it?",
    "When will that be ready?",
    "Show me what I have",
    "Could you find that out for me?",
    "I would like to make a new one",
    "Where can I find it?",
    "Why did that happen?",
    "How much is there?",
    "Let me know if it is possible",
    "I want some information about this",
    "Do I need to do anything?",
)
# A logistic fit for all-MiniLM-L6-v2, with the bias lowered by 0.3 to favour precision.
# `python -m scripts.bench.routing` measures it.
_NEAREST, _CENTRE, _BIAS = 8.04, 6.58, -5.08
# Two messages are more alike than a message and a domain, even on different subjects.
_EXAMPLE_DISCOUNT = 0.8
_MAX_CHARACTERS = 1000
_KEPT = 4096


class Similarity:
    """A Scorer. Each persona's score is its own, whichever others are scored with it."""

    def __init__(self, encode: Callable[[str], Vectors]) -> None:
        self._encode = encode
        self._lock = threading.Lock()
        blanks = [frame.format("something") for frame in _FRAMES]
        self._common = np.linalg.qr(np.stack([self._mean(_REQUESTS), self._mean(blanks)], axis=1))[0]
        self._subject = lru_cache(_KEPT)(self._find_subject)
        self._profile = lru_cache(_KEPT)(self._find_profile)

    def __call__(self, message: str, candidates: Sequence[Candidate]) -> list[float]:
        message = message.strip()[:_MAX_CHARACTERS]
        with self._lock:
            return [self._score(message, candidate) for candidate in candidates]

    def _score(self, message: str, candidate: Candidate) -> float:
        if not (message and (candidate.domains or candidate.examples)):
            return 0.0
        cosines = self._profile(candidate.domains, candidate.examples) @ self._subject(message)
        return 1 / (
            1 + math.exp(-(_CENTRE * float(cosines[0]) + _NEAREST * float(cosines[1:].max()) + _BIAS))
        )

    def _find_profile(self, domains: tuple[str, ...], examples: tuple[str, ...]) -> Vectors:
        """A row for the centre of all the phrases, then a row for each."""
        topics = [self._subject(*(frame.format(domain) for frame in _FRAMES)) for domain in domains]
        samples = [self._subject(example) for example in examples]
        centre = _unit(np.sum(topics + samples, axis=0))
        return np.stack([centre, *topics, *(sample * _EXAMPLE_DISCOUNT for sample in samples)])

    def _find_subject(self, *wordings: str) -> Vectors:
        vector = self._mean(wordings)
        return _unit(vector - self._common @ (vector @ self._common))

    def _mean(self, texts: Iterable[str]) -> Vectors:
        return _unit(np.sum([_unit(self._encode(text[:_MAX_CHARACTERS])) for text in texts], axis=0))


def _unit(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), 1e-6)
