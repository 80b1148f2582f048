"""Telling whether a message is in English, the only language that the built-in rules cover."""

from persona_tui.behavior.builtin import word_list
from persona_tui.behavior.tokens import words_of

_LANGUAGE_SAMPLE_LENGTH = 2000
_LAST_LATIN_LETTER = "\u024f"
_MIN_FOREIGN_WORDS = 2


def looks_english(text: str) -> bool:
    """Return False if the text is mostly in a non-Latin script, or has another language's common words."""
    sample = text.lstrip()[:_LANGUAGE_SAMPLE_LENGTH]
    words = [word for word in words_of(sample) if word[0].isalpha()]
    non_latin = sum(word[0] > _LAST_LATIN_LETTER for word in words)
    if non_latin > len(words) / 2:
        return False
    english = len(word_list("english").intersection(words))
    foreign = len(word_list("foreign").intersection(words))
    return foreign < _MIN_FOREIGN_WORDS or foreign <= english
