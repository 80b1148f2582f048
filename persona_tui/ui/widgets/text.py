"""Styled text: cells and their roles, labels for Textual's widgets, wrapping, painting and syntax colour.

Users' text reaches the screen through `plain` or a `Cell`, so it is never read as markup.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color, ColorParseError
from textual.content import Content
from textual.strip import Strip
from textual.style import Style as ContentStyle
from textual.widget import Widget

from persona_tui.model.unsafe_characters import visible
from persona_tui.review.diff import CHECKS

if TYPE_CHECKING:
    from persona_tui.behavior.labels import Cleaning

AnyWidget = TypeVar("AnyWidget", bound=Widget)
Mark = tuple[int, int, str]  # The start, end and role of a span.
Piece = tuple[str, str]  # Some text and its role.
MARGIN = [(" ", "")]

# Each role lists text styles and theme variables. `:0.5` is an opacity, and `on:` tints the background.
_ROLES = {
    "muted": "foreground:0.72",
    "faint": "foreground:0.6",
    "placeholder": "foreground:0.6 italic",
    "strong": "bold",
    "heading": "text-primary bold",
    "key": "text-primary",
    "string": "text-success",
    "number": "text-accent",
    "comment": "foreground:0.72 italic",
    "code": "text-secondary on:foreground:0.1",
    "accent": "text-accent bold",
    "warning": "text-warning",
    "error": "text-error",
    "plus": "text-success bold",
    "minus": "text-error bold",
    "added": "on:success:0.13",
    "removed": "on:error:0.13",
    "added-word": "foreground bold underline on:success:0.36",
    "removed-word": "foreground bold underline on:error:0.36",
    "moved": "on:primary:0.1",
    "absent": "on:foreground:0.03",
    "cursor": "on:primary:0.22",
    "unfocused-cursor": "on:foreground:0.08",
    "match": "reverse",
    "caret": "foreground reverse",
    "selection": "text-primary reverse",
    "found": "bold underline on:warning:0.3",
    "code-block": "text-secondary",
    "struck": "text-error strike",
    "cut": "foreground:0.6 strike",
    "tone": "text-primary bold underline",
    "intent": "text-success bold underline",
    "urgency": "text-warning bold underline",
    "keyword": "text-accent bold reverse",
    "outranked": "underline",
}
_TEXT_STYLES = {"bold", "italic", "underline", "strike", "reverse"}
_UP_TO_LAST_CJK = re.compile(r".+[\u3041-\u9fff]")


@dataclass(frozen=True, slots=True)
class Cell:
    """A paragraph that wraps within its column."""

    text: str = ""
    marks: Sequence[Mark] | Callable[[], Sequence[Mark]] = ()  # A function is called only when drawn.
    role: str = ""
    gutter: Sequence[Piece] = ()  # Drawn before the first line.
    wrap_gutter: Sequence[Piece] = ()  # Drawn before the other lines.
    width: int = 0  # Cells with no width share the rest of the row.

    @property
    def gutter_width(self) -> int:
        return sum(cell_len(text) for text, _ in self.gutter)


def joined(*pieces: Piece, **options: Any) -> Cell:
    """Return one cell in which each piece keeps its role."""
    marks, start = [], 0
    for text, role in pieces:
        marks.append((start, start + len(text), role))
        start += len(text)
    return Cell("".join(text for text, _ in pieces), marks, **options)


# Labels and frames


def plain(text: str, style: str = "") -> Content:
    """Make any text safe to pass to Textual's own widgets."""
    return Content.styled(visible(text), style) if style else Content(visible(text))


def clickable(content: Content, **meta: str | int) -> Content:
    """Attach values that an `on_click` handler finds in `event.style.meta`."""
    return content.stylize(ContentStyle.from_meta(meta))


def view_tabs(labels: Sequence[str], current: int, width: int = 0) -> Content:
    """Return a border title with a clickable word for each view. In a tight `width`, others are clipped."""
    tabs, gap, longest = [], " · ", max(map(len, labels))
    if width and len(gap.join(labels)) > width:
        gap = " "
        while (
            longest > 3
            and sum(min(len(label), longest) + 1 for label in labels) + len(labels[current][longest:])
            > width + 1
        ):
            longest -= 1
    for index, whole in enumerate(labels):
        label = whole if index == current else clipped(whole, longest)
        style = "bold underline $text-primary" if index == current else "not bold $foreground 72%"
        tabs.append(clickable(plain(label, style), view=index))
    return plain(gap).join(tabs)


def framed(widget: AnyWidget, title: str) -> AnyWidget:
    widget.add_class("frame")
    widget.border_title = title
    return widget


def set_subtitle(widget: Widget, text: str | Content) -> None:
    """Skip an unchanged subtitle, because setting one redraws the whole widget."""
    content = plain(text) if isinstance(text, str) else text
    if (widget.border_subtitle or "") != content.markup:
        widget.border_subtitle = content


# Wrapping and painting


def clipped(text: str, width: int) -> str:
    """Shorten the text to one line of at most `width` columns."""
    text = visible(text[: max(width, 0) * 2 + 1]).replace("\n", " ")
    if cell_len(text) <= width:
        return text
    return text[: _end_of_fit(text, 0, width - 1)] + "…"


def wrap(text: str, width: int) -> list[tuple[int, int]]:
    """Return the span of each line. Lines break at spaces, or anywhere in Chinese and Japanese."""
    text, width = _printable(text), max(width, 2)
    lines: list[tuple[int, int]] = []
    start = 0
    while True:
        end = _end_of_fit(text, start, width)
        newline = text.find("\n", start, end + 1)
        if newline < 0 and end >= len(text):
            return [*lines, (start, len(text))]
        space = text.rfind(" ", start + 2, end + 1)
        if newline >= 0:
            end, next_start = newline, newline + 1
        elif cjk := _UP_TO_LAST_CJK.match(text, max(space, start) + 1, end + 1):
            end = next_start = cjk.end() - 1
        elif space >= 0:
            end, next_start = space, space + 1
        else:
            next_start = end
        lines.append((start, end))
        start = next_start


def paint(app: App[Any], cell: Cell, span: tuple[int, int] | None, width: int, row_role: str = "") -> Strip:
    """Draw one line of a cell, exactly `width` columns wide. `span` is None below the cell's last line."""
    start, end = span or (0, 0)
    gutter = cell.gutter
    if span is None or start > 0:
        gutter = cell.wrap_gutter or [(" " * cell.gutter_width, "")]
    all_marks = cell.marks() if callable(cell.marks) else cell.marks
    marks = [mark for mark in all_marks if mark[0] < end and mark[1] > start]
    edges = {edge for mark in marks for edge in mark[:2] if start < edge < end}
    pieces = [(text, [role]) for text, role in gutter]
    for left, right in pairwise(sorted({start, end, *edges})):
        pieces.append((cell.text[left:right], [role for first, last, role in marks if first <= left < last]))
    segments = [
        Segment(_printable(text).replace("\n", " "), style_of(app, row_role, cell.role, *roles))
        for text, roles in pieces
    ]
    return Strip(segments).adjust_cell_length(width, style_of(app, row_role, cell.role).background_style)


def _printable(text: str) -> str:
    return visible(text).replace("\t", " ")


def _end_of_fit(text: str, start: int, width: int) -> int:
    """Return the end of the longest slice from `start` that fits in `width` columns."""
    piece = text[start : start + max(width, 0)]
    while not piece.isascii() and (excess := cell_len(piece) - width) > 0:
        piece = piece[: -((excess + 1) // 2)]
    return start + len(piece)


def style_of(app: App[Any], *roles: str) -> Style:
    """Return the style of these roles combined, in the current theme."""
    return _cached_style(app, app.theme, roles)


@lru_cache(maxsize=512)
def _cached_style(app: App[Any], theme: str, roles: tuple[str, ...]) -> Style:
    variables = _theme_variables(app, theme)
    background = _colour(variables, "background")
    style = Style()
    for word in " ".join(_ROLES[role] for role in roles if role).split():
        if word in _TEXT_STYLES:
            style += Style.parse(word)
        elif not word.startswith("on:"):
            variable, _, opacity = word.partition(":")
            colour = _colour(variables, variable)
            if colour.ansi is None:
                style += Style(color=(background + colour.multiply_alpha(float(opacity or 1))).rich_color)
            else:
                style += Style(color=colour.rich_color, dim=bool(opacity))
        elif background.ansi is None:  # The terminal's own colours cannot be blended.
            _, variable, opacity = word.split(":")
            style += Style(bgcolor=background.blend(_colour(variables, variable), float(opacity)).rich_color)
    return style


@lru_cache(maxsize=4)
def _theme_variables(app: App[Any], _theme: str) -> dict[str, str]:
    return app.get_css_variables()


def _colour(variables: dict[str, str], name: str) -> Color:
    try:
        return Color.parse(variables[name].split(" ")[0])
    except (KeyError, ColorParseError):
        return Color.parse("ansi_default")


# Syntax colour

_MAX_LEXED_CHARACTERS = 20_000
_TOKEN_ROLES = (
    ("Token.Comment", "comment"),
    ("Token.Name.Tag", "key"),
    ("Token.Name.Label", "number"),
    ("Token.Name.Variable", ""),
    ("Token.Literal.String", "string"),
    ("Token.Literal.Number", "number"),
    ("Token.Keyword", "number"),
    ("Token.Punctuation", "muted"),
)
# Prompts need no more than this, and Pygments' Markdown lexer is slow to load.
_MARKDOWN = re.compile(
    r"(?P<heading>^#{1,6} .*|^\*\*[^*]{1,100}\*\*:?$)|(?P<muted>^[ \t>]*(?:[-*+]|\d{1,3}[.)]) )"
    r"|(?P<code>`[^`\n]{1,200}`)|(?P<strong>\*\*[^*]{1,200}\*\*)|(?P<key></?[A-Za-z][\w-]{0,40}>)"
)
_TOP_LEVEL_KEY = re.compile(r"[A-Za-z_]")


class Highlighter:
    """Lexes one top-level entry at a time, so typing in a long file lexes only the entry that changed."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language

    def marks(self, line: int) -> Sequence[Mark]:
        if line >= len(self._lines) or self.language == "text":
            return ()
        if self.language in ("markdown", CHECKS):
            return markdown_marks(self._lines[line])
        entry = bisect_right(self._entry_starts, line) - 1
        first, end = self._entry_starts[entry : entry + 2]
        lexed = _lex("\n".join(self._lines[first:end])[:_MAX_LEXED_CHARACTERS], self.language)
        return lexed[line - first] if line - first < len(lexed) else ()

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _entry_starts(self) -> list[int]:
        starts = [number for number, line in enumerate(self._lines) if number and _TOP_LEVEL_KEY.match(line)]
        return [0, *starts, len(self._lines)]


@lru_cache(maxsize=256)
def _lex(text: str, language: str) -> list[list[Mark]]:
    from pygments.lexers import get_lexer_by_name

    starts = line_starts(text)
    lines: list[list[Mark]] = [[] for _ in starts]
    for offset, token, value in get_lexer_by_name(language).get_tokens_unprocessed(text + "\n"):
        role = next((role for prefix, role in _TOKEN_ROLES if str(token).startswith(prefix)), "")
        if role:
            line = bisect_right(starts, offset) - 1
            lines[line].append((offset - starts[line], offset - starts[line] + len(value), role))
    return lines


def line_starts(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]


@lru_cache(maxsize=256)
def markdown_marks(line: str) -> list[Mark]:
    matches = _MARKDOWN.finditer(line[:_MAX_LEXED_CHARACTERS])
    return [(*match.span(), match.lastgroup or "") for match in matches]


def reply_marks(cleaning: "Cleaning") -> list[Mark]:
    """Shade the protected code in a reply, and strike through what cleaning removes."""
    code = [(start, end, "code") for start, end in cleaning.code]
    return code + [(removal.start, removal.end, "struck") for removal in cleaning.removals]


def prompt_line(line: str, gutter: Sequence[Piece] = MARGIN) -> Cell:
    """Return a cell for one line of a prompt. A bullet gets a hanging indent."""
    if not line.startswith("- "):
        return Cell(line, _LazyMarkdownMarks(line), "", gutter, gutter)
    text = line.removeprefix("- ")
    return Cell(text, _LazyMarkdownMarks(text), "", [*gutter, ("- ", "muted")], [*gutter, ("  ", "")])


@dataclass(frozen=True, slots=True)
class _LazyMarkdownMarks:
    """Unlike a closure, this compares equal for equal lines, so unchanged rows are not redrawn."""

    line: str

    def __call__(self) -> list[Mark]:
        return markdown_marks(self.line)
