"""The widget that shows one label: the tone, the intent or the urgency."""

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from persona_tui.behavior.labels import Verdict
from persona_tui.model.text import quoted
from persona_tui.render.conversation import CONTEXT_KEYS
from persona_tui.ui.playground.analysis import MAX_QUOTE_CHARACTERS, MessageAnalysis
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.wrapping import clipped

NO_RULE = "no rule matched"
_COLOURS = {"tone": "$text-primary", "intent": "$text-success", "urgency": "$text-warning"}
_MUTED = "$foreground 72%"
_NAME_WIDTH = 9
_UNPADDED_HEIGHT = 3  # A taller label has room for padding around its bar.
_WEAK_INTENTS = ("greeting", "brief")  # The intent that one of these outranks is usually of more interest.
# The large letters are three rows high. A dot stands for a blank.
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_LARGE_LETTERS = (
    "┏━┓ ┳━┓ ┏━╸ ┳━┓ ┏━╸ ┏━╸ ┏━╸ ╻.╻ ╺┳╸ ..╻ ╻┏╸ ╻.. ┏┳┓ ┏┓╻ ┏━┓ ┏━┓ ┏━┓ ┏━┓ ┏━╸ ╺┳╸ ╻.╻ ╻.╻ ╻.╻ ╻.╻ ╻.╻ ╺━┓",
    "┣━┫ ┣━┫ ┃.. ┃.┃ ┣╸. ┣╸. ┃╺┓ ┣━┫ .┃. ..┃ ┣┻┓ ┃.. ┃┃┃ ┃┗┫ ┃.┃ ┣━┛ ┃╻┃ ┣┳┛ ┗━┓ .┃. ┃.┃ ┃┏┛ ┃╻┃ ┏╋┛ ┗┳┛ ┏━┛",
    "╹.╹ ┻━┛ ┗━╸ ┻━┛ ┗━╸ ╹.. ┗━┛ ╹.╹ ╺┻╸ ┗━┛ ╹.╹ ┗━╸ ╹.╹ ╹.╹ ┗━┛ ╹.. ┗╋┛ ╹┗╸ ╺━┛ .╹. ┗━┛ ┗┛. ┗┻┛ ╹.╹ .╹. ┗━╸",
)


def _large(word: str) -> list[str]:
    """Return the three rows that draw a word in large letters."""
    rows = []
    for alphabet_row in _LARGE_LETTERS:
        shapes = dict(zip(_ALPHABET, alphabet_row.split(), strict=True))
        row = " ".join(shapes.get(letter, "...") for letter in word)
        rows.append(row.replace(".", " "))
    return rows


def _fitted(quotations: str, width: int) -> str:
    """Drop whole quotations from the end until the rest fits. Only a lone one is cut short."""
    while cell_len(quotations) > width and '" "' in quotations:
        quotations = quotations.rpartition('" "')[0] + '"'
    return clipped(quotations, width)


def _explanation(verdict: Verdict) -> str:
    if verdict.fallback:
        return f"treated as {verdict.label}"
    if verdict.outranked and verdict.label in _WEAK_INTENTS:
        return f"also {verdict.outranked[0].label}"
    quotations = [quoted(evidence.text, MAX_QUOTE_CHARACTERS) for evidence in verdict.evidence]
    return " ".join(dict.fromkeys(quotations)) or verdict.reason


class Label(Widget):
    """A label and the words that caused it. It is drawn in large letters while presenting."""

    def __init__(self, kind: str) -> None:
        super().__init__(id=f"label-{kind}")
        self.kind = kind
        self.is_large = False
        self.label = ""
        self.words = ""
        self.is_fallback = False

    def show(self, analysis: MessageAnalysis) -> None:
        before = (self.label, self.words, self.is_fallback)
        key = CONTEXT_KEYS[self.kind]
        self.label = str(analysis.context.get(key, ""))
        self.words = ""
        self.is_fallback = False
        if key in analysis.conversation.overrides:
            self.words = "set by hand"
        elif verdict := analysis.labels.get(self.kind):
            self.words = _explanation(verdict)
            self.is_fallback = bool(verdict.fallback)
        if before != (self.label, self.words, self.is_fallback):
            self.refresh()

    def render(self) -> Content:
        lines = self._large_lines() if self.is_large else self._lines()
        return Content("\n").join(lines)

    def _lines(self) -> list[Content]:
        width = self.size.width
        if self.label and not self.is_fallback:
            value = self.label
            style = f"bold reverse {_COLOURS[self.kind]}"
        else:
            value = NO_RULE if self.label else ""
            style = f"italic {_MUTED} on $surface"
        bar = plain(clipped(f"{self.kind.upper()} {value}", width).center(width), style)
        words = plain(_fitted(self.words, width).center(width), _MUTED)
        if self.size.height <= _UNPADDED_HEIGHT:
            return [bar, words]
        padding = plain(" " * width, style)
        return [padding, bar, padding, words]

    def _large_lines(self) -> list[Content]:
        if not self.label:
            top, middle, bottom = _large("")
        elif self.is_fallback:
            top = ""
            middle = NO_RULE
            bottom = ""
        else:
            top, middle, bottom = _large(self.label)
        style = f"italic {_MUTED}" if self.is_fallback else f"bold {_COLOURS[self.kind]}"
        name = plain(self.kind.upper().ljust(_NAME_WIDTH), "bold")
        margin = plain(" " * _NAME_WIDTH, "bold")
        gap = "  "
        room = max(1, self.size.width - _NAME_WIDTH - len(middle) - len(gap))
        words = plain(gap + _fitted(self.words, room), _MUTED)
        return [
            margin + plain(top, style),
            name + plain(middle, style) + words,
            margin + plain(bottom, style),
        ]
