"""Random edits to a prompt whose instructions each hold a marker word, so a test can follow them by search.

Nothing here uses the product's own parser or alignment.
"""

import copy
import re
import textwrap
from dataclasses import dataclass, field
from itertools import chain

MARKER = re.compile(r"\bzq[a-z]{4}\b")
DUPLICATE = "Ask the owner first."
_ITEM = re.compile(r"(?:(?P<bullet>[-*])|\d+\.) (?P<text>\S.*)")
_PREFERENCE = 0.7
_VERBS = ["Check", "Read", "Send", "Keep", "Update", "Sort", "Label", "Archive", "Draft", "Review", "Count"]
_NOUNS = ["invoices", "logs", "branches", "tickets", "recipes", "ledgers", "maps", "photos", "letters"]
_NOUNS += ["orders", "samples", "parcels", "receipts", "keys", "crates", "reports", "shelves", "ovens"]


@dataclass
class Block:
    kind: str
    """"-", "*" or "1." for a list, "paragraph", or "raw" for text that is never edited."""
    texts: list[str]
    width: int = 1000

    def render(self):
        if self.kind == "raw":
            return "\n".join(self.texts)
        if self.kind == "paragraph":
            return self._wrapped(" ".join(self.texts), "")
        lines = []
        for number, text in enumerate(self.texts, 1):
            lines.append(self._wrapped(text, f"{number}. " if self.kind == "1." else f"{self.kind} "))
        return "\n".join(lines)

    def _wrapped(self, text, bullet):
        indents = {"initial_indent": bullet, "subsequent_indent": " " * len(bullet)}
        return textwrap.fill(text, self.width, break_long_words=False, break_on_hyphens=False, **indents)


@dataclass
class Prompt:
    sections: list[list[Block]]
    touched: set[str] = field(default_factory=set)
    """The markers of the instructions that were deleted, reworded, moved or copied."""

    def render(self):
        blocks = chain.from_iterable(self.sections)
        return "\n\n".join(block.render() for block in blocks if block.texts)

    def blocks(self):
        """Return the blocks that may be edited."""
        return [block for block in chain.from_iterable(self.sections) if block.kind != "raw"]

    def instructions(self):
        texts = []
        for block in self.blocks():
            texts += block.texts
        return tuple(texts)


class Editor:
    EDITS = ("delete", "add", "reword", "move", "move_section", "rewrap", "duplicate", "move_and_reword")

    def __init__(self, random):
        self.random = random
        self.markers = set()

    def marker(self):
        while True:
            word = "zq" + "".join(self.random.choices("bcfhjkmnpvwx", k=4))
            if word not in self.markers:
                self.markers.add(word)
                return word

    def sentence(self):
        first, second = self.random.sample(_NOUNS, 2)
        return f"{self.random.choice(_VERBS)} the {self.marker()} {first} before the {second}."

    def prompt(self, text=""):
        """Mark the plain lists of a text, and put in some sections that have each kind of block."""
        sections = [[]]
        for chunk in _chunks(text):
            if chunk.startswith("## "):
                sections.append([])
            sections[-1].append(self._block(chunk))
        for title in ("Mornings", "Deliveries", "Closing up"):
            section = [Block("raw", [f"## {title}"])]
            for kind in self.random.sample(["paragraph", "1.", "-"], 2):
                section.append(Block(kind, [self.sentence() for _ in range(5)]))
            section[1].texts.insert(self.random.randrange(5), DUPLICATE)
            sections.insert(self.random.randint(1, len(sections)), section)
        return Prompt(sections)

    def _block(self, chunk):
        items = [_ITEM.fullmatch(line) for line in chunk.split("\n")]
        if not all(items):
            return Block("raw", [chunk])
        return Block(items[0]["bullet"] or "1.", [f"{item['text']} {self.marker()}" for item in items])

    def edited(self, prompt, count, edits=EDITS, spare=(), prefer=()):
        """Return a copy with some edits, to no instruction in `spare`, and often to those in `prefer`."""
        prompt = Prompt(copy.deepcopy(prompt.sections))
        for _ in range(count):
            block, index = self._place_to_edit(prompt, spare, prefer)
            edit = getattr(self, self.random.choice(edits))
            edit(prompt, block, index)
        return prompt

    def _place_to_edit(self, prompt, spare, prefer):
        places = []
        preferred_places = []
        for block in prompt.blocks():
            for index, text in enumerate(block.texts):
                if not _labels_of(text).isdisjoint(spare):
                    continue
                places.append((block, index))
                if not markers_in(text).isdisjoint(prefer):
                    preferred_places.append((block, index))
        if preferred_places and self.random.random() < _PREFERENCE:
            return self.random.choice(preferred_places)
        return self.random.choice(places)

    def delete(self, prompt, block, index):
        text = block.texts.pop(index)
        prompt.touched.update(_labels_of(text))
        return text

    def add(self, prompt, block, index):
        block.texts.insert(index + self.random.randint(0, 1), self.sentence())

    def reword(self, prompt, block, index):
        text = self.delete(prompt, block, index)
        block.texts.insert(index, self._reworded(text))

    def _reworded(self, text):
        return MARKER.sub(lambda _: self.marker(), text)

    def move(self, prompt, block, index):
        self._insert(prompt, block, self.delete(prompt, block, index))

    def move_and_reword(self, prompt, block, index):
        text = self.delete(prompt, block, index)
        self._insert(prompt, block, MARKER.sub(lambda old: f"{old[0]} {self.marker()}", text, count=1))

    def duplicate(self, prompt, block, index):
        text = block.texts[index]
        prompt.touched.update(_labels_of(text))
        self._insert(prompt, block, text)

    def _insert(self, prompt, origin, text):
        target = self.random.choice([origin, self.random.choice(prompt.blocks())])
        if target.kind == "paragraph" and not text.endswith("."):
            target = origin
        target.texts.insert(self.random.randint(0, len(target.texts)), text)

    def move_section(self, prompt, _block, _index):
        section = prompt.sections.pop(self.random.randrange(1, len(prompt.sections)))
        prompt.sections.insert(self.random.randint(1, len(prompt.sections)), section)

    def rewrap(self, _prompt, block, _index):
        block.width = self.random.choice([30, 50, 72])


def _chunks(text):
    """Cut at the blank lines that are outside fences, and after headings."""
    chunks = []
    for chunk in re.sub(r"(?m)^(## .*)\n(?=[-*\d])", "\\1\n\n", text.strip()).split("\n\n"):
        if chunks and chunks[-1].count("```") % 2:
            chunks[-1] += "\n\n" + chunk
        elif chunk.strip():
            chunks.append(chunk.strip("\n"))
    return chunks


def _labels_of(text):
    """An instruction with no marker is known by its whole text."""
    return markers_in(text) or {text}


def markers_in(text):
    return set(MARKER.findall(text))
