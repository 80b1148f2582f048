"""Cutting a text or a list into the pieces that a merge keeps, drops, rewords and moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction, Prose, Section
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.sentences import Span, sentence_spans

_INDENT = r"[ \t>]*+"
_NUMBERED_HEADING = r"(?:#{1,6} +|\*\*)(?:[A-Za-z]{1,12} )?\d{1,2}[.:)] +(?=\S)"  # As in "## Step 2: ".
_HEADING = r"#{1,6} +(?=\S)"
_BULLETS = rf"(?:{_INDENT}(?:[-+*]|\d{{1,9}}[.)])[ \t]+(?=\S))+"
_MARKER = lazy_pattern(f"{_INDENT}(?:{_NUMBERED_HEADING}|{_HEADING}|{_BULLETS})?")
_TRIMMED_LINE = lazy_pattern(r"\S(?:[^\n]*\S)?")
_LINE_BREAK = lazy_pattern(rf"\n{_INDENT}")
NUMBER = lazy_pattern(r"\d+")


class PieceForm(Enum):
    SENTENCE = auto()
    ITEM = auto()
    ROW = auto()
    HEADING = auto()
    """Also a label in bold, or an opening tag."""
    CODE = auto()
    """A whole fenced block."""
    OTHER = auto()
    """A comment, a horizontal rule, a closing tag, a table's header, and the like."""


_FORM_OF_INSTRUCTION = {"sentence": PieceForm.SENTENCE, "item": PieceForm.ITEM, "row": PieceForm.ROW}


class ListStyle(NamedTuple):
    """What the items of one list have in common."""

    form: PieceForm
    marker_shape: str


@dataclass(eq=False)
class Piece:
    """A sentence of a paragraph or of a list item, a table row, a heading, a code block or another line."""

    text: str
    key: str
    """Its text on one line, so that it is the same however it is wrapped."""
    form: PieceForm
    index: int
    start: int = 0
    gap: str = ""
    """The space before it. For the first piece of a block, this ends at the start of its line."""
    marker: str = ""
    """The indent and the bullet, number or hashes of its block."""
    block: list["Piece"] = field(default_factory=list, repr=False)
    """The pieces of its paragraph or list item, itself included."""
    parent: "Piece | None" = field(default=None, repr=False)
    """The lead that it is listed under, or else its heading."""
    closing_tag: "Piece | None" = field(default=None, repr=False)
    """For an opening tag, the line that closes it."""
    level: int = 0
    """The level of a heading."""
    force: Force = Force.NONE
    """The force that it has from its lead or heading."""
    is_instruction: bool = False
    id: int = -1
    """The same in each version of the text that has this piece."""

    @property
    def opens_block(self) -> bool:
        return self.block[0] is self

    @property
    def block_gap(self) -> str:
        """The line breaks before its block."""
        return self.block[0].gap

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
        return shape_of(self.marker)

    @property
    def marker_word(self) -> str:
        """The word before the number of a heading, such as `Step`."""
        return "".join(filter(str.isalpha, self.marker))

    @property
    def style(self) -> ListStyle:
        return ListStyle(self.form, self.marker_shape)

    @property
    def number(self) -> int | None:
        match = NUMBER.search(self.marker)
        return int(match[0]) if match else None


class _Cut(NamedTuple):
    """Where a piece is in its text."""

    start: int
    end: int
    form: PieceForm
    instruction: Instruction | None = None


def shape_of(marker: str) -> str:
    """Return a marker with 0 for its number, so that it is the same for each item of a list."""
    return NUMBER.sub("0", marker)


def cut_items(items: Sequence[str]) -> list[Piece]:
    pieces = []
    for index, item in enumerate(items):
        piece = Piece(item, item, PieceForm.ITEM, index, is_instruction=True)
        piece.block = [piece]
        pieces.append(piece)
    return pieces


def cut_prose(text: str) -> list[Piece]:
    """Return pieces that hold all of the text, except for the space at its end."""
    prose = parse_prose(text)
    pieces: list[Piece] = []
    instructions = []
    previous = _Cut(0, 0, PieceForm.OTHER)
    for cut in _cuts(prose):
        body = text[cut.start : cut.end]
        key = body if cut.form is PieceForm.CODE else _on_one_line(body)
        gap = text[previous.end : cut.start]
        piece = Piece(body, key, cut.form, len(pieces), cut.start, gap)
        if pieces and ("\n" not in gap or _share_a_block(previous, cut)):
            piece.block = pieces[-1].block
            piece.marker = pieces[-1].marker
        else:
            line_start = gap.rfind("\n") + 1
            piece.gap = gap[:line_start]
            piece.marker = gap[line_start:]
        piece.block.append(piece)
        pieces.append(piece)
        instructions.append(cut.instruction)
        previous = cut
    _set_parents(prose, pieces, instructions)
    return pieces


def _on_one_line(text: str) -> str:
    return " ".join(_LINE_BREAK.sub(" ", text).split())


def _share_a_block(first: _Cut, second: _Cut) -> bool:
    if not first.instruction or not second.instruction:
        return False
    if first.form is PieceForm.SENTENCE and second.form is PieceForm.SENTENCE:
        return first.instruction.group == second.instruction.group
    return first.instruction is second.instruction


def _cuts(prose: Prose) -> Iterator[_Cut]:
    """Yield the parsed parts of a text without the space around them, and each line between those."""
    position = 0
    for cut in _parsed_cuts(prose):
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


def _parsed_cuts(prose: Prose) -> list[_Cut]:
    """Return the instructions, code, comments and examples, in order. An item is cut into sentences."""
    cuts = []
    for instruction in prose.instructions:
        form = _FORM_OF_INSTRUCTION[instruction.form]
        spans = [Span(instruction.start, instruction.end)]
        if form is PieceForm.ITEM:
            spans = list(sentence_spans(prose.text, instruction.start, instruction.end))
        for span in spans:
            cuts.append(_Cut(span.start, span.end, form, instruction))
    for inert in prose.inert:
        form = PieceForm.CODE if inert.kind == "code" else PieceForm.OTHER
        cuts.append(_Cut(inert.span.start, inert.span.end, form))
    return sorted(cuts, key=lambda cut: cut.start)


def _other_lines(text: str, start: int, end: int) -> Iterator[_Cut]:
    for line in _TRIMMED_LINE.finditer(text, start, end):
        # Read one character more, to tell the bullet of the next piece from a line that is only "-".
        marker = _MARKER.match(text, line.start(), end + 1)
        assert marker
        if marker.end() < line.end():
            yield _Cut(marker.end(), line.end(), PieceForm.OTHER)
        elif end == len(text) or "\n" in text[line.end() : end]:
            yield _Cut(line.start(), line.end(), PieceForm.OTHER)


def _set_parents(prose: Prose, pieces: list[Piece], instructions: list[Instruction | None]) -> None:
    """Link each piece to its lead or heading. `instructions` has each piece's instruction, or None."""
    piece_of: dict[Section | Instruction | None, Piece] = {}
    later_sections = prose.sections[::-1]
    section = None
    for piece, instruction in zip(pieces, instructions, strict=True):
        if later_sections and later_sections[-1].start <= piece.start:
            section = later_sections.pop()
            piece.form = PieceForm.HEADING
            piece.level = section.level
            piece.parent = piece_of.get(section.parent)
            piece_of[section] = piece
            continue
        while section and section.end <= piece.start:
            section = section.parent
        piece.parent = piece_of.get(section)
        if instruction:
            piece_of.setdefault(instruction, piece)
            piece.parent = piece_of.get(instruction.lead, piece.parent)
            piece.force = instruction.inherited_force
            piece.is_instruction = True
        elif section and piece.text.startswith("</"):
            _link_closing_tag(piece, section, piece_of)


def _link_closing_tag(
    piece: Piece, section: Section, piece_of: dict[Section | Instruction | None, Piece]
) -> None:
    for outer in reversed(section.path):
        if outer.form == "tag" and piece.text == f"</{outer.title}>" and outer in piece_of:
            piece_of[outer].closing_tag = piece
            return
