"""The analysis of a conversation, and the rows that explain its labels, guidelines, turns and cleaning."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from persona_tui.behavior.classify import looks_english, read_labels
from persona_tui.behavior.guidelines import guidelines
from persona_tui.behavior.labels import TONE_WINDOW, Cleaning, Guideline, Verdict
from persona_tui.behavior.rules import Rules
from persona_tui.model.fields import Field
from persona_tui.model.persona import PersonaConfig
from persona_tui.model.text import quoted, shortened
from persona_tui.render.prompt import CONTEXT_KEYS, Conversation
from persona_tui.ui.widgets.text import Cell, Mark, Piece, joined
from persona_tui.ui.widgets.views import Row, text_row

_MAX_EVIDENCE = 4
_MAX_REMOVALS = 30
_MAX_TURN_CHARACTERS = 400
_NO_GUIDELINES = "None yet. They come from the labels, then the persona's tendencies and style rules."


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


def label_rows(analysis: Analysis, sample_key: str) -> list[Row]:
    """The three labels come first, so that they are visible in the smallest pane."""
    if not analysis.labels:
        text = "Type a message and its labels appear here, with the words behind them."
        return [text_row(f"{text} {sample_key} fills in a sample.")]
    rows = [_label_row(kind, verdict, analysis) for kind, verdict in analysis.labels.items()]
    if not analysis.is_english:
        rows.append(text_row("⚠ The rules are for English.", "warning"))
    rows.append(text_row("── Why", "faint"))
    for kind, verdict in analysis.labels.items():
        last_message = len(analysis.conversation.messages) - 1 if kind == "tone" else 0
        rows.append(Row([joined(*_evidence(verdict, kind, last_message), gutter=[(f"{kind:<8}", "muted")])]))
    rows.append(text_row("── Intent: the first match wins", "faint"))
    return [*rows, *_intent_rows(analysis.labels["intent"], analysis.intent_order)]


def _label_row(kind: str, verdict: Verdict, analysis: Analysis) -> Row:
    remark = ""
    if CONTEXT_KEYS[kind] in analysis.conversation.overrides:
        remark = f" set by hand; the rules say {verdict.label}"
    elif verdict.fallback:
        remark = " (fallback)"
    elif verdict.outranked and kind == "intent":
        remark = f" outranks {', '.join(other.label for other in verdict.outranked)}"
    label = str(analysis.context[CONTEXT_KEYS[kind]])
    return Row([joined((label, kind), (remark, "muted"), gutter=[(f"{kind:<8}", "strong")])])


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


def _intent_rows(winner: Verdict, order: Sequence[str]) -> Iterator[Row]:
    matched = {verdict.label: verdict for verdict in (winner, *winner.outranked)}
    for is_match, labels in groupby(order, lambda label: label in matched):
        if not is_match:
            yield text_row(", ".join(labels), "faint", [("· ", "faint")])
            continue
        for label in labels:
            if label == winner.label:
                result = " only as the fallback" if winner.fallback else " wins"
                yield Row([joined((label, "intent"), (result, "plus"), gutter=[("✓ ", "plus")])])
            else:
                pieces = [(label, ""), (" outranked: ", "warning"), *_evidence(matched[label], "outranked")]
                yield Row([joined(*pieces, gutter=[("↓ ", "warning")])])


def guideline_rows(
    guidelines: Sequence[Guideline], new: Collection[Guideline], fields: Sequence[Field]
) -> list[Row]:
    labels = {field.name: field.label for field in fields}
    rows = []
    for guideline in guidelines:
        cause = f"← {labels.get(guideline.field or '', guideline.signal)}".replace(" ", "\xa0")
        source = cause, "muted" if guideline.field else "number"
        if guideline in new:
            cell = joined((guideline.text + " ", "strong"), source, role="added", gutter=[("+ ", "plus")])
        else:
            cell = joined((guideline.text + " ", ""), source, gutter=[("- ", "faint")])
        rows.append(Row([cell]))
    return rows or [text_row(_NO_GUIDELINES)]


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
            rows.append(Row([Cell(shortened(reply, 60), (), "faint", [*indent, ("↳ ", "faint")])], index))
    return rows


def cleaned_rows(cleaning: Cleaning, problems: Sequence[str]) -> list[Row]:
    """Return any problem with the request, the cleaned reply, then each removal with its rule."""
    rows = [text_row(f"⚠ {problem[0].upper()}{problem[1:]}.", "warning") for problem in problems]
    if not cleaning.text:
        return rows or [text_row("The reply without its filler appears here. Code is never touched.")]
    rows += [Row([Cell(line)]) for line in cleaning.text.split("\n")]
    for removal in cleaning.removals[:_MAX_REMOVALS]:
        words = quoted(removal.text, 100) if removal.text.strip() else ""
        rows.append(Row([joined((f"{removal.rule} ", "muted"), (words, "error"), gutter=[("✂ ", "error")])]))
    return rows
