"""The parameters that Ollama knows, and the values that it accepts for each."""

from enum import Enum
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern

STOP = "stop"
DEPRECATED = (
    "mirostat",
    "mirostat_eta",
    "mirostat_tau",
    "penalize_newline",
    "low_vram",
    "f16_kv",
    "logits_all",
    "vocab_only",
    "use_mlock",
)
"""Ollama accepts these, and ignores them."""
SYNONYMS = {"max_tokens": "num_predict", "context_length": "num_ctx", "repetition_penalty": "repeat_penalty"}
"""Other programs' names for some of Ollama's parameters."""

_DIGITS = "[0-9]+(?:_[0-9]+)*"
_MANTISSA = rf"(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})"
_DECIMAL = lazy_pattern(rf"[-+]?{_MANTISSA}(?:[eE][-+]?[0-9]+)?")
_INTEGER = lazy_pattern(r"[-+]?[0-9]{1,18}")
_LARGEST_FLOAT32 = 3.4e38
_SWITCH_WORDS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}


class ParameterType(Enum):
    """Each value describes the type for a message."""

    NUMBER = "a number, such as 0.7"
    WHOLE = "a whole number"
    SWITCH = "true or false"
    TEXT = "text"


class Parameter(NamedTuple):
    value_type: ParameterType
    group: str
    help: str
    is_sent: bool = True
    """False if it applies when the model is loaded, so that a chat request does not have it."""
    sent_as: str | None = None
    """Its name in a chat request, if that differs."""

    @property
    def wanted(self) -> str:
        return self.value_type.value

    def value_of(self, text: str) -> float | int | bool | str | None:
        """Return what Ollama reads, or None if it rejects the text."""
        if self.value_type is ParameterType.TEXT:
            return text
        if self.value_type is ParameterType.SWITCH:
            return _SWITCH_WORDS.get(text)
        if self.value_type is ParameterType.WHOLE:
            return int(text) if _INTEGER.fullmatch(text) else None
        if _DECIMAL.fullmatch(text) and abs(float(text)) <= _LARGEST_FLOAT32:
            return float(text)
        return None


PARAMETERS = {
    "temperature": Parameter(
        ParameterType.NUMBER, "Sampling", "Higher is more varied; 0 takes the likeliest word."
    ),
    "top_p": Parameter(
        ParameterType.NUMBER, "Sampling", "It picks among the likeliest words that add up to this share."
    ),
    "top_k": Parameter(ParameterType.WHOLE, "Sampling", "It picks among this many of the likeliest words."),
    "min_p": Parameter(
        ParameterType.NUMBER,
        "Sampling",
        "It leaves out words under this share of the likeliest one's chance.",
    ),
    "typical_p": Parameter(
        ParameterType.NUMBER, "Sampling", "Below 1, it leaves out the least typical words."
    ),
    "seed": Parameter(ParameterType.WHOLE, "Sampling", "With a seed, the same prompt gets the same reply."),
    "num_ctx": Parameter(
        ParameterType.WHOLE,
        "Length",
        "The context, in tokens. A longer prompt loses its start.",
        is_sent=False,
    ),
    "num_predict": Parameter(
        ParameterType.WHOLE, "Length", "The most tokens in a reply; -1 for no limit.", sent_as="max_tokens"
    ),
    "num_keep": Parameter(
        ParameterType.WHOLE,
        "Length",
        "How many of the first tokens stay when the context is full.",
        is_sent=False,
    ),
    STOP: Parameter(ParameterType.TEXT, "Length", "A reply ends at any of these texts."),
    "repeat_penalty": Parameter(
        ParameterType.NUMBER, "Repetition", "Above 1, it avoids the words that it has just used."
    ),
    "repeat_last_n": Parameter(
        ParameterType.WHOLE, "Repetition", "How many tokens back the repeat penalty looks."
    ),
    "presence_penalty": Parameter(
        ParameterType.NUMBER, "Repetition", "Above 0, it avoids any word that it has used."
    ),
    "frequency_penalty": Parameter(
        ParameterType.NUMBER, "Repetition", "Above 0, it avoids a word more with each use."
    ),
    "num_gpu": Parameter(ParameterType.WHOLE, "Hardware", "How many layers run on the GPU.", is_sent=False),
    "main_gpu": Parameter(ParameterType.WHOLE, "Hardware", "Which GPU comes first.", is_sent=False),
    "num_thread": Parameter(ParameterType.WHOLE, "Hardware", "How many CPU threads it uses.", is_sent=False),
    "num_batch": Parameter(
        ParameterType.WHOLE, "Hardware", "How many of the prompt's tokens are read at once.", is_sent=False
    ),
    "draft_num_predict": Parameter(
        ParameterType.WHOLE, "Hardware", "How many tokens a draft model proposes at once.", is_sent=False
    ),
    "use_mmap": Parameter(
        ParameterType.SWITCH,
        "Hardware",
        "Whether the weights are mapped, not read, into memory.",
        is_sent=False,
    ),
}
