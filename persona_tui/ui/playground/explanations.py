"""The analysis of a conversation, and how its labels, guidelines, turns and cleaning are shown."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.guidelines import guidelines
from persona_tui.behavior.labels import TONE_WINDOW, Cleaning, Guideline, Verdict
from persona_tui.behavior.language import looks_english
from persona_tui.behavior.rules import Rules
from persona_tui.model.fields import Field
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import quoted, shortened
from persona_tui.render.conversation import CONTEXT_KEYS, Conversation
from persona_tui.ui.widgets.cells import Cell, Mark, Piece, joined
from persona_tui.ui.widgets.labels import plain
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.wrapping import clipped

_MAX_EVIDENCE = 4
_MAX_REMOVALS = 30
_MAX_TURN_CHARACTERS = 400
_CAUSE_WIDTH = 25


@dataclass(frozen=True)
class Analysis:
    conversation: Conversation
    labels: Mapping[str, Verdict]
    context: Mapping[str, object]
    guidelines: Sequence[Guideline]
    intent_order: Sequence[str]
    is_english: bool

    @classmethod
    def of(cls, conversation: Conversation, persona: PersonaConfig | None, rules: Rules) -> "Analysis":
        messages = conversation.messages
        labels = read_labels(messages, rules)
        context = conversation.context(labels)
        is_english = not messages or looks_english(messages[-1])
        applicable = guidelines(context, persona, rules)
        return cls(conversation, labels, context, applicable, rules.cascade, is_english)

    def marks(self, message: int) -> list[Mark]:
        """Return the words in one message that caused a label. Only the tone looks at earlier messages."""
        is_last = message == len(self.conversation.messages) - 1
        marks = []
        for kind, verdict in self.labels.items():
            if kind == "intent" and is_last:
                for other in verdict.outranked:
                    marks += [(found.start, found.end, "outranked") for found in other.evidence]
            for found in verdict.evidence:
                is_in_message = (found.message == message) if kind == "tone" else is_last
                if is_in_message:
                    marks.append((found.start, found.end, kind))
        return marks


def reason_rows(analysis: Analysis, cleaning: Cleaning | None) -> list[Row]:
    """Return the rule behind each label and each removal from the reply."""
    rows = []
    for kind, verdict in analysis.labels.items():
        last_message = len(analysis.conversation.messages) - 1 if kind == "tone" else 0
        pieces = [(f"{verdict.label}: ", "strong"), *_evidence(verdict, kind, last_message)]
        rows.append(Row([joined(*pieces, gutter=[(f"{kind:<9}", "muted")])]))
        for other in verdict.outranked if kind == "intent" else ():
            pieces = [(f"outranks {other.label}: ", ""), *_evidence(other, "outranked")]
            rows.append(Row([joined(*pieces, gutter=[(" " * 9, "")])]))
    for removal in cleaning.removals[:_MAX_REMOVALS] if cleaning else ():
        words = f"{quoted(removal.text, 60)} " if removal.text.strip() else ""
        pieces = [(words, "error"), (f"({removal.rule})", "muted")]
        rows.append(Row([joined(*pieces, gutter=[("removed  ", "muted")])]))
    if analysis.labels:
        order = ", ".join(analysis.intent_order)
        rows.append(text_row(f"Of several intents, the first of these wins: {order}.", "faint"))
    return rows or [text_row("The rules behind each label, and each removal from the reply, appear here.")]


def _evidence(verdict: Verdict, role: str, last_message: int = 0) -> list[Piece]:
    """Group the words by rule. Those from an earlier message also name their turn."""
    words_by_rule: dict[str, list[str]] = {}
    for found in verdict.evidence[:_MAX_EVIDENCE]:
        turn = "" if found.message == last_message else f", turn {found.message + 1}"
        words_by_rule.setdefault(found.rule + turn, []).append(quoted(found.text, 26))
    pieces: list[Piece] = []
    for rule, words in words_by_rule.items():
        for word in dict.fromkeys(words):
            pieces += [(word, role), (" ", "")]
        pieces += [(f"({rule})", "muted"), (" ", "")]
    return [*pieces, (verdict.reason, "")] if verdict.reason else pieces[:-1]


def guideline_rows(
    guidelines: Sequence[Guideline], new: Collection[Guideline], fields: Sequence[Field]
) -> list[Row]:
    labels = {field.name: field.label for field in fields}
    rows = []
    for guideline in guidelines:
        cause = labels.get(guideline.field or "", guideline.signal)
        text = Cell(guideline.text, gutter=[("• ", "faint")])
        if guideline in new:
            text = Cell(guideline.text, role="added", gutter=[("+ ", "plus")])
        role = "muted" if guideline.field else "number"
        rows.append(Row([text, Cell(cause, role=role, gutter=[("  ", "")], width=_CAUSE_WIDTH)]))
    return rows


def turn_rows(analysis: Analysis) -> list[Row]:
    """Turns that are too old to count for the tone are dimmed."""
    conversation, rows = analysis.conversation, []
    for index, turn in enumerate(conversation.turns):
        counts = index >= len(conversation.messages) - TONE_WINDOW
        bar = " ┃ " if counts else "   ", "key"
        gutter, indent = [(f" {index + 1:>2}", "muted"), bar], [("   ", ""), bar]
        text = turn[:_MAX_TURN_CHARACTERS].replace("\n", " ")
        if len(turn) > _MAX_TURN_CHARACTERS:
            text += "…"
        cell = Cell(text, analysis.marks(index), "" if counts else "faint", gutter, indent)
        rows.append(Row([cell], index))
        if reply := conversation.replies.get(conversation.turns[: index + 1]):
            rows.append(Row([Cell(shortened(reply, 200), (), "faint", [*indent, ("↳ ", "faint")])], index))
    return rows


def cleaned_rows(cleaning: Cleaning, problems: Sequence[str]) -> list[Row]:
    """Return any problem with the request, then the cleaned reply."""
    rows = [text_row(f"⚠ {problem[0].upper()}{problem[1:]}.", "warning") for problem in problems]
    if not cleaning.text:
        return rows or [text_row("The reply without its filler appears here. Code is never touched.")]
    return rows + [Row([Cell(line)]) for line in cleaning.text.split("\n")]


# The three labels. For an audience they are drawn in large letters.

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


def _fitted(quotations: str, width: int) -> str:
    """Leave out whole quotations from the end, sooner than cut one short."""
    while cell_len(quotations) > width and '" "' in quotations:
        quotations = quotations.rpartition('" "')[0] + '"'
    return clipped(quotations, width)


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
        words = plain(_fitted(self.words, width).center(width), _MUTED)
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
        lines[1] += plain("  " + _fitted(self.words, max(1, room - len(rows[1]) - 2)), _MUTED)
        return lines
