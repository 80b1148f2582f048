"""Setting aside the text of the sections that neither side touched, so that a long prompt merges quickly."""

import re
from collections import Counter

_MARK = "\ue000"  # A private-use character.
_PLACEHOLDER = re.compile(f"{_MARK}([0-9]+){_MARK}")
_BEFORE_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)
# A fence, a tag or a comment can reach into other sections, so its line stays.
_STRUCTURE_LINE = re.compile(r"^(#.*|.*?(?:```|~~~|<|-->).*)$", re.MULTILINE)


class Folding:
    def __init__(self, *texts: str) -> None:
        self._hidden: list[str] = []
        self.texts = list(texts)
        """The texts, with placeholders for what is set aside."""
        if any(_MARK in text for text in texts):
            return
        chunks = [_BEFORE_HEADING.split(text) for text in texts]
        counts = [Counter(section.rstrip() for section in sections) for sections in chunks]
        folded = {}
        for section, count in counts[0].items():
            if all(other[section] == count for other in counts):
                folded[section] = self._fold(section)
        for index, sections in enumerate(chunks):
            parts = []
            for section in sections:
                body = section.rstrip()
                parts += [folded.get(body, body), section[len(body) :]]
            self.texts[index] = "".join(parts)

    def unfold(self, text: str) -> str:
        if not self._hidden:
            return text
        return _PLACEHOLDER.sub(lambda match: self._hidden[int(match[1])], text)

    def _fold(self, section: str) -> str:
        parts = _STRUCTURE_LINE.split(section)
        for index in range(0, len(parts), 2):
            if content := parts[index].strip():
                parts[index] = parts[index].replace(content, f"{_MARK}{len(self._hidden)}{_MARK}", 1)
                self._hidden.append(content)
        return "".join(parts)
