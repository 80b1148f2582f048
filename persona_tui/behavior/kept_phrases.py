"""Finding the phrases that an author's `keep` protects from cleaning."""

from collections import deque
from collections.abc import Iterable

from persona_tui.behavior.spans import Span
from persona_tui.behavior.tokens import is_break, is_word, tokens, words_of


def phrase_key(phrase: str) -> tuple[str, ...]:
    """Return what makes two phrases the same: their words, without case, punctuation or emphasis."""
    words = [word for word in words_of(phrase) if _counts(word)]
    if any(is_word(word) for word in words):
        while not is_word(words[-1]):
            words.pop()
        while not is_word(words[0]):
            words.pop(0)
    return tuple(words)


def _counts(token: str) -> bool:
    return not is_break(token) and token[0] not in "*_"


class KeptPhrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._keys = {phrase_key(phrase) for phrase in phrases} - {()}
        self._last_words = {key[-1] for key in self._keys}
        self._lengths = sorted({len(key) for key in self._keys})

    def find(self, text: str) -> list[Span]:
        """Return the span of each kept phrase in a text, in order. They may overlap."""
        if not self._keys:
            return []
        spans = []
        words: deque[str] = deque(maxlen=self._lengths[-1])
        starts: deque[int] = deque(maxlen=self._lengths[-1])
        for word, start, end in tokens(text):
            if not _counts(word):
                continue
            words.append(word)
            starts.append(start)
            if word not in self._last_words:
                continue
            recent = tuple(words)
            for length in self._lengths:
                if length <= len(recent) and recent[-length:] in self._keys:
                    spans.append((starts[-length], end))
        return sorted(spans)
