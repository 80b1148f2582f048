"""Collecting a stream's events into a `Reply`."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from persona_tui.chat import failures
from persona_tui.chat.events import DONE
from persona_tui.chat.key import ApiKey, StreamMasker
from persona_tui.model.blocks import look_up
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.text import shortened
from persona_tui.model.unsafe_characters import visible

_MAX_REASONING_CHARACTERS = 100_000
_MAX_MODEL_LENGTH = 120
_OLLAMA_FINGERPRINT = "fp_ollama"
_ERRORS_BY_FINISH_REASON: dict[str, Callable[[], PersonaError]] = {
    "length": failures.LengthLimitError,
    "content_filter": failures.ContentFilterError,
    "error": failures.CutShortError,
}


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """All that arrived, even after a failure. It is untrusted, and may hold control characters."""
    first_token_seconds: float | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    problem: PersonaError | None = None
    """Why the reply is missing or incomplete. The classes are in `failures`."""
    reasoning: str = ""
    """Reasoning that the server sent in a separate field. Reasoning in tags stays in `text`."""
    warnings: tuple[str, ...] = ()
    """How the reply differs from the one that was asked for."""
    model: str = ""
    """The model that answered, as the server names it, or else the one that was asked. Safe to show."""

    @property
    def has_failed(self) -> bool:
        """Whether it is worth asking again. A reply that the user's own limit cut would be cut again."""
        return self.problem is not None and not isinstance(self.problem, failures.SettingsLimitError)

    @property
    def messages(self) -> list[str]:
        """The problem, if any, and then the warnings."""
        if self.problem:
            return [self.problem.message, *self.warnings]
        return list(self.warnings)

    @property
    def figures(self) -> str:
        """The timing and token counts that are known, on one line."""
        parts = []
        if self.first_token_seconds is not None:
            parts.append(f"first token {self.first_token_seconds:.2f} s")
        if self.prompt_tokens is not None:
            parts.append(f"{self.prompt_tokens:,} in")
        if self.reply_tokens is not None:
            parts.append(f"{self.reply_tokens:,} out")
        return " · ".join(parts)


class ReplyBuilder:
    """Takes events one by one, and calls `on_text` with each new piece of the reply."""

    def __init__(self, key: ApiKey, on_text: Callable[[str], object], model: str) -> None:
        self.is_done = False
        self.is_from_ollama = False
        self._model = model
        self.first_token_seconds: float | None = None
        self._key = key
        self._masker = StreamMasker(key)
        self._on_text = on_text
        self._started = time.perf_counter()
        self._pieces: list[str] = []
        self._reasoning = ""
        self._bytes_left = MAX_FILE_BYTES
        self._finish_reason = ""
        self._usage: object = None

    def add_event(self, event: object) -> bool:
        """Record an event. Return whether it held output from the model, including hidden reasoning."""
        if event == DONE:
            self.is_done = True
            return False
        if look_up(event, "error") or look_up(event, "object") == "error":
            raise failures.stream_error(event, self._key)
        if not isinstance(event, dict):
            raise failures.ProtocolError
        self._usage = event.get("usage") or self._usage
        model = event.get("model")
        if model and isinstance(model, str):
            self._model = model
        if event.get("system_fingerprint") == _OLLAMA_FINGERPRINT:
            self.is_from_ollama = True
        choices = event.get("choices")
        if isinstance(choices, list) and choices:
            return self._add_choice(choices[0])
        return False

    def finish(self, error_if_incomplete: PersonaError) -> Reply:
        self._add_text(self._masker.flush())
        text = "".join(self._pieces)
        problem: PersonaError | None = None
        if self._bytes_left < 0:
            problem = failures.ReplyTooLargeError()
        elif self._finish_reason in _ERRORS_BY_FINISH_REASON:
            problem = _ERRORS_BY_FINISH_REASON[self._finish_reason]()
        elif not (self._finish_reason or self.is_done):
            problem = error_if_incomplete
        elif not text.strip():
            problem = failures.EmptyReplyError()
        return Reply(
            text=text,
            first_token_seconds=self.first_token_seconds,
            prompt_tokens=self._token_count("prompt_tokens"),
            reply_tokens=self._token_count("completion_tokens"),
            problem=problem,
            reasoning=self._key.mask(self._reasoning),
            model=visible(shortened(self._key.mask(self._model), _MAX_MODEL_LENGTH)),
        )

    def _add_choice(self, choice: object) -> bool:
        self._finish_reason = str(look_up(choice, "finish_reason") or self._finish_reason)
        delta = look_up(choice, "delta") or look_up(choice, "message")
        text = _content_text(look_up(delta, "content") or look_up(delta, "refusal"))
        reasoning = look_up(delta, "reasoning_content") or look_up(delta, "reasoning")
        has_output = bool(text or reasoning)
        self._reasoning = (self._reasoning + _content_text(reasoning))[:_MAX_REASONING_CHARACTERS]
        if has_output and self.first_token_seconds is None:
            self.first_token_seconds = time.perf_counter() - self._started
        self._add_text(self._masker.feed(text))
        return has_output

    def _add_text(self, piece: str) -> None:
        """Keep as much of the piece as the size limit allows."""
        data = piece.encode()
        kept = data[: max(0, self._bytes_left)].decode(errors="ignore")
        if kept:
            self._pieces.append(kept)
            self._on_text(kept)
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            self.is_done = True

    def _token_count(self, name: str) -> int | None:
        count = look_up(self._usage, name)
        if type(count) is int and count >= 0:
            return count
        return None


def _content_text(content: object) -> str:
    """Return a message's text. Some servers send it as a list of parts."""
    parts = [content]
    if isinstance(content, list):
        parts = [look_up(part, "text") for part in content]
    return "".join(part for part in parts if isinstance(part, str))
