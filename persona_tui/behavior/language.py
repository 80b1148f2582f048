"""Whether the built-in rules, which are written for English, can read a text."""

from persona_tui.behavior import builtin
from persona_tui.behavior.words import words_of

_SAMPLE = 2000
_LAST_LATIN = "\u024f"
_FOREIGN_WORDS = 2


def looks_english(text: str) -> bool:
    """False for mostly non-Latin script, or for the small words of another language. Else True."""
    sample = text.lstrip()[:_SAMPLE]
    words = [word for word in words_of(sample) if word[0].isalpha()]
    if sum(word[0] > _LAST_LATIN for word in words) * 2 > len(words):
        return False
    vocabulary = builtin.vocabulary()
    english = len(vocabulary.named("english").intersection(words))
    foreign = len(vocabulary.named("foreign").intersection(words))
    return foreign < _FOREIGN_WORDS or foreign <= english
