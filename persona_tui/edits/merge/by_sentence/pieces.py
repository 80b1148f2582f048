"""Cutting a text or a list into the pieces that a merge keeps, drops, rewords and moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.sentences import Span, sentence_spans

_MARKER = re.compile(
    r"[ \t>]*+(?:"
    r"(?:#{1,6} +|\*\*)(?:[A-Za-z]{1,12} )?\d{1,2}[.:)] +(?=\S)"  # As in "## Step 2: ".
    r"|#{1,6} +(?=\S)"
    r"|(?:[ \t>]*+(?:[-+*]|\d{1,9}[.)])[ \t]+(?=\S))+"
    r")?"
)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_QUOTED_BREAK = re.compile(r"\n[ \t>]*+")
NUMBER = re.compile(r"\d+")


class Form(Enum):
    SENTENCE = auto()
    ITEM = auto()
    ROW = auto()
    HEADING = auto()
    CODE = auto()
    """A whole fenced block."""
    OTHER = auto()
    """A comment, a rule, a closing tag, a table's header, and the like."""


@dataclass(eq=False)
class Piece:
    """A sentence of a paragraph or of a list item, a table row, a heading, a code block or another line."""

    text: str
    key: str
    """Its text without what wrapping changes."""
    form: Form
    index: int
    start: int = 0
    gap: str = ""
    """The space before it. For the first piece of a block, up to the start of its line."""
    marker: str = ""
    """The indent and the bullet, number or hashes of its block."""
    block: list["Piece"] = field(default_factory=list, repr=False)
    """The pieces of its paragraph or list item, itself included."""
    parent: "Piece | None" = field(default=None, repr=False)
    """The lead that it is listed under, or else its heading."""
    level: int = 0
    """The level of a heading."""
    force: Force = Force.NONE
    """The force that it has from what it stands under."""
    is_instruction: bool = False
    id: int = -1
    """The same in each version of the text that has it."""

    @property
    def opens_block(self) -> bool:
        return self.block[0] is self

    @property
    def ancestors(self) -> list["Piece"]:
        ancestors = []
        parent = self.parent
        while parent:
            ancestors.append(parent)
            parent = parent.parent
        return ancestors

    @property
    def parent_id(self) -> int | None:
        return self.parent.id if self.parent else None

    @property
    def marker_shape(self) -> str:
        return NUMBER.sub("0", self.marker)

    @property
    def marker_word(self) -> str:
        """The word before the number of a heading, such as `Step`."""
        return "".join(filter(str.isalpha, self.marker))

    @property
    def style(self) -> tuple[Form, str]:
        """What the items of one list have in common."""
        return self.form, self.marker_shape

    @property
    def number(self) -> int | None:
        match = NUMBER.search(self.marker)
        return int(match[0]) if match else None


class _Cut(NamedTuple):
    start: int
    end: int
    form: Form
    instruction: Instruction | None = None


def cut_items(items: Sequence[str]) -> list[Piece]:
    pieces = []
    for index, item in enumerate(items):
        piece = Piece(item, item, Form.ITEM, index, is_instruction=True)
        piece.block = [piece]
        pieces.append(piece)
    return pieces


def cut_prose(text: str) -> list[Piece]:
    """Return pieces that hold all of the text, except for the space at its end."""
    prose = parse_prose(text)
    pieces: list[Piece] = []
    instructions = []
    previous = _Cut(0, 0, Form.OTHER)
    for cut in _cuts(prose):
        body = text[cut.start : cut.end]
        key = body if cut.form is Form.CODE else " ".join(_QUOTED_BREAK.sub(" ", body).split())
        piece = Piece(body, key, cut.form, len(pieces), cut.start, gap=text[previous.end : cut.start])
        if pieces and ("\n" not in piece.gap or _share_a_block(previous, cut)):
            piece.block, piece.marker = pieces[-1].block, pieces[-1].marker
        else:
            line_start = piece.gap.rfind("\n") + 1
            piece.gap, piece.marker = piece.gap[:line_start], piece.gap[line_start:]
        piece.block.append(piece)
        pieces.append(piece)
        instructions.append(cut.instruction)
        previous = cut
    _set_parents(prose, pieces, instructions)
    return pieces


def _share_a_block(first: _Cut, second: _Cut) -> bool:
    if not first.instruction or not second.instruction:
        return False
    if first.form is Form.SENTENCE and second.form is Form.SENTENCE:
        return first.instruction.group == second.instruction.group
    return first.instruction is second.instruction


def _cuts(prose: Prose) -> Iterator[_Cut]:
    """Yield the instructions, the code, comments and examples, and each line that is left between them."""
    known = []
    for instruction in prose.instructions:
        form = Form[instruction.form.upper()]
        spans = [Span(instruction.start, instruction.end)]
        if form is Form.ITEM:
            spans = list(sentence_spans(prose.text, instruction.start, instruction.end))
        known += [_Cut(start, end, form, instruction) for start, end in spans]
    for kind, span in prose.inert:
        known.append(_Cut(span.start, span.end, Form.CODE if kind == "code" else Form.OTHER))
    known.sort(key=lambda cut: cut.start)
    position = 0
    for cut in known:
        if cut.end <= position:  # A comment inside a sentence.
            continue
        start = max(cut.start, position)
        body = prose.text[start : cut.end]
        if not body.strip():
            continue
        yield from _other_lines(prose.text, position, start)
        position = start + len(body.rstrip())
        yield cut._replace(start=cut.end - len(body.lstrip()), end=position)
    yield from _other_lines(prose.text, position, len(prose.text))


def _other_lines(text: str, start: int, end: int) -> Iterator[_Cut]:
    for line in _LINE.finditer(text, start, end):
        # One character more is read, to tell the bullet of the next piece from a line that is only "-".
        marker = _MARKER.match(text, line.start(), end + 1)
        assert marker
        if marker.end() < line.end():
            yield _Cut(marker.end(), line.end(), Form.OTHER)
        elif end == len(text) or "\n" in text[line.end() : end]:
            yield _Cut(line.start(), line.end(), Form.OTHER)


def _set_parents(prose: Prose, pieces: list[Piece], instructions: list[Instruction | None]) -> None:
    piece_of: dict[Section | Instruction | None, Piece] = {}
    upcoming = prose.sections[::-1]
    section = None
    for piece, instruction in zip(pieces, instructions, strict=True):
        if upcoming and upcoming[-1].start <= piece.start:
            section = upcoming.pop()
            piece.form, piece.level = Form.HEADING, section.level
            piece.parent = piece_of.get(section.parent)
            piece_of[section] = piece
            continue
        while section and section.end <= piece.start:
            section = section.parent
        piece.parent = piece_of.get(section)
        if instruction:
            piece_of.setdefault(instruction, piece)
            piece.parent = piece_of.get(instruction.lead, piece.parent)
            piece.force, piece.is_instruction = instruction.inherited_force, True
