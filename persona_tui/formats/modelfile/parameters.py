"""The parameters that Ollama 0.24 knows: their types, their fields, and their names in a request."""

import re
from typing import NamedTuple

from persona_tui.model.fields import Field, Kind

STOP = "stop"
DEPRECATED = (
    *("mirostat", "mirostat_eta", "mirostat_tau", "penalize_newline", "low_vram", "f16_kv", "logits_all"),
    *("vocab_only", "use_mlock"),
)
"""Ollama accepts these, and ignores them."""
SYNONYMS = {"max_tokens": "num_predict", "context_length": "num_ctx", "repetition_penalty": "repeat_penalty"}

_NUMBER, _WHOLE, _SWITCH, _TEXT = "a number, such as 0.7", "a whole number", "true or false", "text"
_DIGITS = "[0-9]+(?:_[0-9]+)*"
_DECIMAL = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?")
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_LARGEST_FLOAT32 = 3.4e38
_SWITCH_WORDS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}


class Parameter(NamedTuple):
    wanted: str
    group: str
    help: str
    sent_as: str | None = ""
    """Its name in a chat request, if that differs. None if it applies when the model is loaded."""

    def value_of(self, text: str) -> float | int | bool | str | None:
        """Return what Ollama reads, or None if it rejects the text."""
        if self.wanted == _NUMBER:
            is_valid = _DECIMAL.fullmatch(text) and abs(float(text)) <= _LARGEST_FLOAT32
            return float(text) if is_valid else None
        if self.wanted == _WHOLE:
            return int(text) if _INTEGER.fullmatch(text) else None
        return _SWITCH_WORDS.get(text) if self.wanted == _SWITCH else text


PARAMETERS = {
    "temperature": Parameter(_NUMBER, "Sampling", "Higher is more varied; 0 takes the likeliest word."),
    "top_p": Parameter(_NUMBER, "Sampling", "It picks among the likeliest words that add up to this share."),
    "top_k": Parameter(_WHOLE, "Sampling", "It picks among this many of the likeliest words."),
    "min_p": Parameter(
        _NUMBER, "Sampling", "It leaves out words under this share of the likeliest one's chance."
    ),
    "typical_p": Parameter(_NUMBER, "Sampling", "Below 1, it leaves out the least typical words."),
    "seed": Parameter(_WHOLE, "Sampling", "With a seed, the same prompt gets the same reply."),
    "num_ctx": Parameter(_WHOLE, "Length", "The context, in tokens. A longer prompt loses its start.", None),
    "num_predict": Parameter(_WHOLE, "Length", "The most tokens in a reply; -1 for no limit.", "max_tokens"),
    "num_keep": Parameter(
        _WHOLE, "Length", "How many of the first tokens stay when the context is full.", None
    ),
    STOP: Parameter(_TEXT, "Length", "A reply ends at any of these texts."),
    "repeat_penalty": Parameter(_NUMBER, "Repetition", "Above 1, it avoids the words that it has just used."),
    "repeat_last_n": Parameter(_WHOLE, "Repetition", "How many tokens back the repeat penalty looks."),
    "presence_penalty": Parameter(_NUMBER, "Repetition", "Above 0, it avoids any word that it has used."),
    "frequency_penalty": Parameter(_NUMBER, "Repetition", "Above 0, it avoids a word more with each use."),
    "num_gpu": Parameter(_WHOLE, "Hardware", "How many layers run on the GPU.", None),
    "main_gpu": Parameter(_WHOLE, "Hardware", "Which GPU comes first.", None),
    "num_thread": Parameter(_WHOLE, "Hardware", "How many CPU threads it uses.", None),
    "num_batch": Parameter(_WHOLE, "Hardware", "How many of the prompt's tokens are read at once.", None),
    "use_mmap": Parameter(
        _SWITCH, "Hardware", "Whether the weights are mapped, not read, into memory.", None
    ),
}


def field_name(parameter: str) -> str:
    return f"parameters.{parameter}"


FIELDS = tuple(
    Field(
        field_name(name),
        name,
        Kind.SENTENCES if name == STOP else Kind.LINE,
        parameter.help,
        "Parameters",
        parameter.group,
        unset="the base model's",
        in_prompt=False,
        aliases=(name,),
    )
    for name, parameter in PARAMETERS.items()
)
