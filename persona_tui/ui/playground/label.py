"""The widget that shows one label: the tone, the intent or the urgency."""

from rich.cells import cell_len
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget

from persona_tui.behavior.labels import Verdict
from persona_tui.model.text import quoted
from persona_tui.ui.playground.analysis import DEFAULT, MAX_QUOTE_CHARACTERS, SET_BY_HAND, MessageAnalysis
from persona_tui.ui.playground.large_letters import large, large_width
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.wrapping import clipped

_COLOURS = {"tone": "$text-primary", "intent": "$text-success", "urgency": "$text-warning"}
_MUTED = "$foreground 72%"
_NAME_WIDTH = 9
_DOUBLED_HEIGHT = 17  # Three labels of five rows, with a row between them.
_MIN_WORDS_WIDTH = 16
_UNPADDED_HEIGHT = 3  # A taller label has room for padding around its bar.
_WEAK_INTENTS = ("greeting", "brief")  # The intent that one of these outranks is usually of more interest.


def _fitted(quotations: str, width: int) -> str:
    """Drop whole quotations from the end until the rest fits. Only a lone one is cut short."""
    while cell_len(quotations) > width and '" "' in quotations:
        quotations = quotations.rpartition('" "')[0] + '"'
    return clipped(quotations, width)


def _explanation(verdict: Verdict) -> str:
    if verdict.fallback:
        return DEFAULT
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
        self.is_doubled = False
        self.label = ""
        self.words = ""
        self.is_fallback = False

    def show(self, analysis: MessageAnalysis) -> None:
        before = (self.label, self.words, self.is_fallback)
        self.label = analysis.label_names.get(self.kind, "")
        self.words = ""
        self.is_fallback = analysis.is_default(self.kind)
        if analysis.is_set_by_hand(self.kind):
            self.words = SET_BY_HAND
        elif verdict := analysis.labels.get(self.kind):
            self.words = _explanation(verdict)
        if before != (self.label, self.words, self.is_fallback):
            self.refresh()

    def render(self) -> Content:
        lines = self._large_lines() if self.is_large else self._lines()
        return Content("\n").join(lines)

    def _lines(self) -> list[Content]:
        width = self.size.width
        if not self.label:
            style = f"{_MUTED} on $surface"
        elif self.is_fallback:
            style = f"{_COLOURS[self.kind]} on $surface"
        else:
            style = f"bold reverse {_COLOURS[self.kind]}"
        bar = plain(clipped(f"{self.kind.upper()} {self.label}", width).center(width), style)
        words = plain(_fitted(self.words, width).center(width), _MUTED)
        if self.size.height <= _UNPADDED_HEIGHT:
            return [bar, words]
        padding = plain(" " * width, style)
        return [padding, bar, padding, words]

    def _large_lines(self) -> list[Content]:
        rows = large(self.label, self.is_doubled)
        style = _MUTED if self.is_fallback else _COLOURS[self.kind]
        lines = [plain(" " * _NAME_WIDTH) + plain(row, style) for row in rows]
        middle = len(rows) // 2
        name = plain(self.kind.upper().ljust(_NAME_WIDTH), "bold")
        gap = "  "
        room = max(1, self.size.width - _NAME_WIDTH - len(rows[middle]) - len(gap))
        lines[middle] = name + plain(rows[middle], style) + plain(gap + _fitted(self.words, room), _MUTED)
        return lines


class LabelGroup(Container):
    """While presenting, it gives all the labels one size of letters and equal gaps."""

    def __init__(self, labels: list[Label]) -> None:
        super().__init__(*labels, id="labels")
        self._labels = labels

    def show(self, analysis: MessageAnalysis) -> None:
        for label in self._labels:
            label.show(analysis)
        self._fit_large_labels()

    def set_large(self, is_large: bool) -> None:
        for label in self._labels:
            label.is_large = is_large
            label.styles.height = None
            label.refresh()
        self._fit_large_labels()

    def on_resize(self) -> None:
        self._fit_large_labels()

    def _fit_large_labels(self) -> None:
        if not self._labels[0].is_large:
            return
        width, height = self.size
        widest = max(large_width(label.label, is_doubled=True) for label in self._labels)
        is_doubled = height >= _DOUBLED_HEIGHT and width >= _NAME_WIDTH + widest + _MIN_WORDS_WIDTH
        letter_height = len(large("", is_doubled))
        # Fractions of the height would be rounded differently for each label. The last needs no gap.
        height_with_gap = max(letter_height, (height + 1) // len(self._labels))
        for label in self._labels:
            label.styles.height = letter_height if label is self._labels[-1] else height_with_gap
            if label.is_doubled != is_doubled:
                label.is_doubled = is_doubled
                label.refresh()
