"""Hiding the sections that neither side changed behind placeholders, so that a long prompt merges fast."""

import re
from collections import Counter

from persona_tui.model.patterns import lazy_pattern

_MARK = "\ue000"  # A private-use character.
_PLACEHOLDER = lazy_pattern(f"{_MARK}([0-9]+){_MARK}")
_BEFORE_HEADING = lazy_pattern(r"^(?=#{1,6} )", re.MULTILINE)
# A heading's line is never hidden. Nor is that of a fence, a tag or a comment, which can span sections.
_STRUCTURE_LINE = lazy_pattern(r"^(#.*|.*?(?:```|~~~|<|-->).*)$", re.MULTILINE)


class Placeholders:
    def __init__(self, *texts: str) -> None:
        self._hidden: list[str] = []
        self.short_texts = list(texts)
        """The texts, with placeholders for what they all share."""
        if not any(_MARK in text for text in texts):
            short_sections = self._hide_shared_sections(texts)
            self.short_texts = [_with_short_sections(text, short_sections) for text in texts]

    def expanded(self, text: str) -> str:
        """Put the hidden text back in place of each placeholder."""
        if not self._hidden:
            return text
        return _PLACEHOLDER.sub(lambda match: self._hidden[int(match[1])], text)

    def _hide_shared_sections(self, texts: tuple[str, ...]) -> dict[str, str]:
        """Return the short form of each section that all the texts have equally often."""
        counts_by_text = [_section_counts(text) for text in texts]
        short_sections = {}
        for section, count in counts_by_text[0].items():
            if all(counts[section] == count for counts in counts_by_text):
                short_sections[section] = self._hide(section)
        return short_sections

    def _hide(self, section: str) -> str:
        parts = _STRUCTURE_LINE.split(section)
        for index in range(0, len(parts), 2):  # The odd parts are the structure lines.
            content = parts[index].strip()
            if content:
                placeholder = f"{_MARK}{len(self._hidden)}{_MARK}"
                parts[index] = parts[index].replace(content, placeholder, 1)
                self._hidden.append(content)
        return "".join(parts)


def _section_counts(text: str) -> Counter[str]:
    return Counter(section.rstrip() for section in _BEFORE_HEADING.split(text))


def _with_short_sections(text: str, short_sections: dict[str, str]) -> str:
    parts = []
    for section in _BEFORE_HEADING.split(text):
        body = section.rstrip()
        final_space = section[len(body) :]
        parts += [short_sections.get(body, body), final_space]
    return "".join(parts)
