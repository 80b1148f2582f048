"""The rows that explain an analysis: the guidelines that it adds, and the rule behind each label."""

from collections.abc import Collection, Sequence

from persona_tui.behavior.labels import (
    DEFAULT_INTENT,
    INTENTS,
    TONES,
    URGENCIES,
    Cleaning,
    Guideline,
    Verdict,
)
from persona_tui.model.fields import Field
from persona_tui.model.text import quoted
from persona_tui.ui.playground.analysis import DEFAULT, MAX_QUOTE_CHARACTERS, SET_BY_HAND, MessageAnalysis
from persona_tui.ui.playground.large_letters import large, large_width
from persona_tui.ui.widgets.cells import MARGIN, Cell, Piece, joined
from persona_tui.ui.widgets.rows import Row, text_row

_MAX_EVIDENCE = 4
_MAX_REMOVALS = 30
_MAX_REMOVAL_CHARACTERS = 60
_GUTTER_WIDTH = 9
_CAUSE_WIDTH = 25
_SCROLLBAR_WIDTH = 2


def reason_rows(analysis: MessageAnalysis, cleaning: Cleaning | None) -> list[Row]:
    """Return the rule behind each label and each removal from the reply."""
    rows = []
    for kind, verdict in analysis.labels.items():
        last_message = len(analysis.conversation.messages) - 1 if kind == "tone" else 0
        evidence = _evidence(verdict, kind, last_message)
        rows.append(_reason_row(kind, [(f"{verdict.label}: ", "strong"), *evidence]))
        if kind == "intent":
            for loser in verdict.outranked:
                evidence = _evidence(loser, "outranked")
                rows.append(_reason_row("", [(f"outranks {loser.label}: ", ""), *evidence]))
    if cleaning:
        for removal in cleaning.removals[:_MAX_REMOVALS]:
            words = f"{quoted(removal.text, _MAX_REMOVAL_CHARACTERS)} " if removal.text.strip() else ""
            rows.append(_reason_row("removed", [(words, "error"), (f"({removal.rule})", "muted")]))
        if cleaning.kept:
            text = "The underlined phrases of the reply are under keep in behavior.yaml."
            rows.append(_reason_row("kept", [(text, "")]))
    if analysis.labels:
        order = ", ".join(analysis.intent_order)
        rows.append(text_row(f"Of several intents, the first of these wins: {order}.", "faint"))
    return rows or [text_row("The rules behind each label, and each removal from the reply, appear here.")]


def _reason_row(heading: str, pieces: Sequence[Piece]) -> Row:
    role = "muted" if heading else ""
    return Row([joined(*pieces, gutter=[(heading.ljust(_GUTTER_WIDTH), role)])])


def _evidence(verdict: Verdict, role: str, last_message: int = 0) -> list[Piece]:
    """Group the words by rule. Those from an earlier message also name their turn."""
    if verdict.fallback:
        return [(DEFAULT, "muted")]
    words_by_rule: dict[str, list[str]] = {}
    for evidence in verdict.evidence[:_MAX_EVIDENCE]:
        rule = evidence.rule
        if evidence.message != last_message:
            rule += f", turn {evidence.message + 1}"
        words_by_rule.setdefault(rule, []).append(quoted(evidence.text, MAX_QUOTE_CHARACTERS))
    pieces: list[Piece] = []
    for rule, words in words_by_rule.items():
        for word in dict.fromkeys(words):
            pieces += [(word, role), (" ", "")]
        pieces += [(f"({rule})", "muted"), (" ", "")]
    if verdict.reason:
        return [*pieces, (verdict.reason, "")]
    return pieces[:-1]  # Without the last space.


def possible_label_rows() -> list[Row]:
    intents = dict.fromkeys([*INTENTS, DEFAULT_INTENT])
    rows = []
    for kind, labels in (("tone", TONES), ("intent", intents), ("urgency", URGENCIES)):
        rows.append(_reason_row(kind, [(" · ".join(labels), "faint")]))
    return rows


def labels_row(analysis: MessageAnalysis) -> Row:
    """Return the three labels on one line."""
    pieces: list[Piece] = []
    for kind, label in analysis.label_names.items():
        if analysis.is_default(kind):
            value = [(label, ""), (f" ({DEFAULT})", "muted")]
        elif analysis.is_set_by_hand(kind):
            value = [(label, kind), (f" ({SET_BY_HAND})", "muted")]
        else:
            value = [(label, kind)]
        pieces += [(f"{kind.upper()} ", "muted"), *value, ("   ", "")]
    return Row([joined(*pieces[:-1], gutter=MARGIN)])


def large_labels_width(analysis: MessageAnalysis, is_doubled: bool = False) -> int:
    """Return the width that `large_label_rows` needs so that no row wraps."""
    widest = 0
    for kind, label in analysis.label_names.items():
        remark = f"  {DEFAULT}" if analysis.is_default(kind) else ""
        widest = max(widest, large_width(label, is_doubled) + len(remark))
    return _CAUSE_WIDTH + widest + _SCROLLBAR_WIDTH


def large_label_rows(analysis: MessageAnalysis, is_doubled: bool = False) -> list[Row]:
    """Return each label in plain letters, and beside that in large ones."""
    rows = []
    for kind, label in analysis.label_names.items():
        is_default = analysis.is_default(kind)
        lines = large(label, is_doubled)
        middle = len(lines) // 2
        if is_default:
            lines[middle] += f"  {DEFAULT}"
        if is_doubled:
            lines.append("")
        name = [(f"{kind.upper()} ", "muted"), (label, "" if is_default else kind)]
        for index, line in enumerate(lines):
            pieces = name if index == middle else []
            letters = Cell(line, role="muted" if is_default else "heading")
            rows.append(Row([joined(*pieces, gutter=MARGIN, width=_CAUSE_WIDTH), letters]))
    return rows


def guideline_rows(
    guidelines: Sequence[Guideline], new: Collection[Guideline], fields: Sequence[Field]
) -> list[Row]:
    labels = {field.name: field.label for field in fields}
    rows = []
    for guideline in guidelines:
        cause = labels.get(guideline.field or "", guideline.signal)
        if guideline in new:
            text = Cell(guideline.text, role="added", gutter=[("+ ", "plus")])
        else:
            text = Cell(guideline.text, gutter=[("• ", "faint")])
        role = "muted" if guideline.field else "number"
        rows.append(Row([text, Cell(cause, role=role, gutter=[("  ", "")], width=_CAUSE_WIDTH)]))
    return rows
