"""Finding a boundary in prose by its words, whatever its wrapping, emphasis and punctuation."""

from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.qualifiers import is_qualified
from persona_tui.prose.scope import binds_whole_agent
from persona_tui.prose.sentences import Span, sentence_spans
from persona_tui.prose.wording import words_of

_BULLET = lazy_pattern(r"\A(?:[-*+]|\d{1,3}[.)]) ")


class ItemSentence(NamedTuple):
    """One sentence of a list item that has several."""

    item: Instruction
    span: Span
    earlier_sentences: list[str]
    later_sentences: list[str]


def without_bullet(boundary: str) -> str:
    """Return a boundary as the user typed it, on one line and without a bullet or a number."""
    return _BULLET.sub("", " ".join(boundary.split()))


def instructions_saying(prose: Prose, text: str) -> list[Instruction]:
    words = words_of(text)
    return [instruction for instruction in prose.instructions if instruction.words == words]


def item_sentences_saying(prose: Prose, text: str) -> list[ItemSentence]:
    words = words_of(text)
    places = []
    for item in prose.instructions:
        if item.form != "item" or not set(words) <= set(item.words):
            continue
        spans = list(sentence_spans(prose.text, item.start, item.end))
        sentences = [prose.text[span.start : span.end] for span in spans]
        for index, sentence in enumerate(sentences):
            if len(sentences) > 1 and words_of(sentence) == words:
                places.append(ItemSentence(item, spans[index], sentences[:index], sentences[index + 1 :]))
    return places


def always_binds(prose: Prose, instruction: Instruction) -> bool:
    """Return whether neither its headings nor another sentence limit an instruction."""
    return binds_whole_agent(prose, instruction) and not is_qualified(prose, instruction)
