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

from persona_tui.model.unsafe_characters import UNSAFE_CHARACTER
from persona_tui.routing.candidate import Candidate

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
"""The limit on the model card. The model's tokenizer.json would cut at 128."""
_MAX_CHARACTERS = 10 * MAX_TOKENS  # So that a huge text is not tokenized in full.
_CACHE_SIZE = 4096
_LOG_FATAL_ONLY = 4
_MIN_NORM = 1e-6  # So that a zero vector is not divided by zero.
# The model was trained on sentences, so each domain is embedded inside these.
_DOMAIN_TEMPLATES = ("a question about {}", "help me with {}")
# Requests with no subject. Their direction is removed from every vector, so that only subjects are compared.
_GENERIC_REQUESTS = (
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
_NEAREST_WEIGHT = 8.04
_CENTROID_WEIGHT = 6.58
_BIAS = -5.08
# Two messages are more alike than a message and a domain, even on different subjects.
_EXAMPLE_DISCOUNT = 0.8


class Similarity:
    """A Scorer that compares embeddings. A persona's score does not depend on the other personas."""

    def __init__(self, encode: Callable[[str], Vectors]) -> None:
        self._encode = encode
        self._lock = threading.Lock()
        templates = [template.format("something") for template in _DOMAIN_TEMPLATES]
        generic = np.stack([self._mean_vector(_GENERIC_REQUESTS), self._mean_vector(templates)], axis=1)
        self._generic_basis = np.linalg.qr(generic)[0]
        self._subject_vector = lru_cache(_CACHE_SIZE)(self._embed_subject)
        self._persona_vectors = lru_cache(_CACHE_SIZE)(self._embed_persona)

    def __call__(self, message: str, candidates: Sequence[Candidate]) -> list[float]:
        message = message.strip()[:_MAX_CHARACTERS]
        with self._lock:
            return [self._score(message, candidate) for candidate in candidates]

    def _score(self, message: str, candidate: Candidate) -> float:
        if not message or not candidate.has_subjects:
            return 0.0
        cosines = self._persona_vectors(candidate.domains, candidate.examples) @ self._subject_vector(message)
        to_centroid = float(cosines[0])
        to_nearest = float(cosines[1:].max())
        logit = _CENTROID_WEIGHT * to_centroid + _NEAREST_WEIGHT * to_nearest + _BIAS
        return 1 / (1 + math.exp(-logit))

    def _embed_persona(self, domains: tuple[str, ...], examples: tuple[str, ...]) -> Vectors:
        """Return a matrix: first the centroid, then a row for each domain and example."""
        domain_rows = []
        for domain in domains:
            sentences = [template.format(domain) for template in _DOMAIN_TEMPLATES]
            domain_rows.append(self._subject_vector(*sentences))
        example_rows = [self._subject_vector(example) for example in examples]
        centroid = _normalize(np.sum(domain_rows + example_rows, axis=0))
        discounted_rows = [row * _EXAMPLE_DISCOUNT for row in example_rows]
        return np.stack([centroid, *domain_rows, *discounted_rows])

    def _embed_subject(self, *texts: str) -> Vectors:
        """Return the mean embedding of the texts, without the part that every request shares."""
        vector = self._mean_vector(texts)
        return _normalize(vector - self._generic_basis @ (vector @ self._generic_basis))

    def _mean_vector(self, texts: Iterable[str]) -> Vectors:
        vectors = [_normalize(self._encode(text[:_MAX_CHARACTERS])) for text in texts]
        return _normalize(np.sum(vectors, axis=0))


class Encoder:
    """Turns a text into a vector with the ONNX model."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.log_severity_level = _LOG_FATAL_ONLY
        self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        self._input_names = [model_input.name for model_input in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._unknown_token = self._tokenizer.token_to_id("[UNK]")

    def __call__(self, text: str) -> Vectors:
        """Embed one text. Texts are not batched: a quantised model's results would depend on the batch."""
        encoding = self._tokenizer.encode(UNSAFE_CHARACTER.sub(" ", text))
        # Unknown tokens are dropped, or all texts in a script that the model lacks would look alike.
        known_tokens = [token for token in encoding.ids if token != self._unknown_token]
        ids = np.array([known_tokens], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._input_names})[0]
        pooled: Vectors = output.reshape(-1, output.shape[-1]).mean(axis=0)
        has_words = ids.size > sum(encoding.special_tokens_mask)
        return pooled if has_words else np.zeros_like(pooled)


def _normalize(vector: Vectors) -> Vectors:
    return vector / max(float(np.linalg.norm(vector)), _MIN_NORM)
