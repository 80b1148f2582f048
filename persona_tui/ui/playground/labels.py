"""The three labels, each with the words behind it. For an audience they are drawn in large letters."""

from textual.content import Content
from textual.widget import Widget

from persona_tui.model.text import quoted
from persona_tui.render.prompt import CONTEXT_KEYS
from persona_tui.ui.playground.explanations import Analysis
from persona_tui.ui.widgets.text import clipped, plain

NO_RULE = "no rule matched"
_COLOURS = {"tone": "$text-primary", "intent": "$text-success", "urgency": "$text-warning"}
_MUTED = "$foreground 72%"
_NAME_WIDTH = 9
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_LARGE_LETTERS = (
    "┏━┓ ┳━┓ ┏━╸ ┳━┓ ┏━╸ ┏━╸ ┏━╸ ╻.╻ ╺┳╸ ..╻ ╻┏╸ ╻.. ┏┳┓ ┏┓╻ ┏━┓ ┏━┓ ┏━┓ ┏━┓ ┏━╸ ╺┳╸ ╻.╻ ╻.╻ ╻.╻ ╻.╻ ╻.╻ ╺━┓",
    "┣━┫ ┣━┫ ┃.. ┃.┃ ┣╸. ┣╸. ┃╺┓ ┣━┫ .┃. ..┃ ┣┻┓ ┃.. ┃┃┃ ┃┗┫ ┃.┃ ┣━┛ ┃╻┃ ┣┳┛ ┗━┓ .┃. ┃.┃ ┃┏┛ ┃╻┃ ┏╋┛ ┗┳┛ ┏━┛",
    "╹.╹ ┻━┛ ┗━╸ ┻━┛ ┗━╸ ╹.. ┗━┛ ╹.╹ ╺┻╸ ┗━┛ ╹.╹ ┗━╸ ╹.╹ ╹.╹ ┗━┛ ╹.. ┗╋┛ ╹┗╸ ╺━┛ .╹. ┗━┛ ┗┛. ┗┻┛ ╹.╹ .╹. ┗━╸",
)


def _large(word: str) -> list[str]:
    rows = (dict(zip(_ALPHABET, row.split(), strict=True)) for row in _LARGE_LETTERS)
    return [" ".join(row.get(letter, "...") for letter in word).replace(".", " ") for row in rows]


class Label(Widget):
    def __init__(self, kind: str) -> None:
        super().__init__(id=f"label-{kind}")
        self.kind = kind
        self.is_large = False
        self.label = self.words = ""
        self.is_fallback = False

    def show(self, analysis: Analysis) -> None:
        before = self.label, self.words, self.is_fallback
        verdict, key = analysis.labels.get(self.kind), CONTEXT_KEYS[self.kind]
        self.label, self.words, self.is_fallback = str(analysis.context.get(key, "")), "", False
        if key in analysis.conversation.overrides:
            self.words = "set by hand"
        elif verdict and verdict.fallback:
            self.words, self.is_fallback = f"treated as {verdict.label}", True
        elif verdict:
            found = dict.fromkeys(quoted(one.text, 26) for one in verdict.evidence)
            self.words = " ".join(found) or verdict.reason
            if verdict.outranked and verdict.label in ("greeting", "brief"):  # These hide what matters more.
                self.words = f"also {verdict.outranked[0].label}"
        if before != (self.label, self.words, self.is_fallback):
            self.refresh()

    def render(self) -> Content:
        return Content("\n").join(self._large_lines() if self.is_large else self._lines())

    def _lines(self) -> list[Content]:
        width, name = self.size.width, self.kind.upper()
        text, style = f"{name} {self.label}", f"bold reverse {_COLOURS[self.kind]}"
        if self.is_fallback or not self.label:
            text, style = f"{name} {NO_RULE if self.label else ''}", f"italic {_MUTED} on $surface"
        bar, padding = plain(clipped(text, width).center(width), style), plain(" " * width, style)
        words = plain(clipped(self.words, width).center(width), _MUTED)
        return [padding, bar, padding, words] if self.size.height > 3 else [bar, words]

    def _large_lines(self) -> list[Content]:
        colour, room = _COLOURS[self.kind], self.size.width - _NAME_WIDTH
        rows = (
            ["", NO_RULE if self.label else "", ""]
            if self.is_fallback or not self.label
            else _large(self.label)
        )
        style = f"italic {_MUTED}" if self.is_fallback else f"bold {colour}"
        names = ("", self.kind.upper(), "")
        lines = [
            plain(f"{name:<{_NAME_WIDTH}}", "bold") + plain(row, style)
            for name, row in zip(names, rows, strict=True)
        ]
        lines[1] += plain("  " + clipped(self.words, max(1, room - len(rows[1]) - 2)), _MUTED)
        return lines
