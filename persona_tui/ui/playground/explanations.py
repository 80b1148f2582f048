"""Results as rows that say why: the words of a label, the signal of a guideline, the rule of a removal."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from persona_tui.behavior.labels import TONE_WINDOW, Cleaning, Evidence, Guideline, Verdict
from persona_tui.model.fields import Field
from persona_tui.model.text import quoted, shortened
from persona_tui.render.prompt import CONTEXT_KEYS
from persona_tui.ui.actions import ACTION_WITH_ID
from persona_tui.ui.playground.analysis import Analysis
from persona_tui.ui.widgets.cells import Cell, Piece, joined
from persona_tui.ui.widgets.palette import Mark
from persona_tui.ui.widgets.text_view import Row, note

_WORDS_SHOWN = 4
_REMOVALS_SHOWN = 30
_TURN_CHARACTERS = 400


def label_rows(analysis: Analysis) -> list[Row]:
    """The three labels come first, so that they are in view in the smallest pane."""
    if not analysis.labels:
        sample = f"{ACTION_WITH_ID['playground.sample'].key} fills in a sample."
        return [note(f"Type a message and its labels appear here, with the words behind them. {sample}")]
    rows = [_label_row(kind, verdict, analysis) for kind, verdict in analysis.labels.items()]
    if not analysis.is_english:
        rows.append(note("⚠ The rules are for English.", "warning"))
    rows.append(_heading("Why"))
    last = len(analysis.conversation.messages) - 1
    for kind, verdict in analysis.labels.items():
        rows.append(
            Row(
                [
                    joined(
                        *_why(verdict, kind, last if kind == "tone" else 0), gutter=[(f"{kind:<8}", "muted")]
                    )
                ]
            )
        )
    return [
        *rows,
        _heading("Intent: the first match wins"),
        *_cascade(analysis.labels["intent"], analysis.cascade),
    ]


def _heading(text: str) -> Row:
    return note(f"── {text}", "faint")


def _label_row(kind: str, verdict: Verdict, analysis: Analysis) -> Row:
    remark = ""
    if CONTEXT_KEYS[kind] in analysis.conversation.overrides:
        remark = f"set by hand; the rules say {verdict.label}"
    elif verdict.fallback:
        remark = "(fallback)"
    elif verdict.outranked and kind == "intent":
        remark = f"outranks {', '.join(other.label for other in verdict.outranked)}"
    label = str(analysis.context[CONTEXT_KEYS[kind]])
    return Row([joined((label, kind), (f" {remark}".rstrip(), "muted"), gutter=[(f"{kind:<8}", "strong")])])


def _why(verdict: Verdict, role: str, message: int = 0) -> list[Piece]:
    """Words that are not from `message` say which turn they are from."""
    by_rule: dict[str, dict[str, Evidence]] = {}
    for found in verdict.evidence[:_WORDS_SHOWN]:
        turn = "" if found.message == message else f", turn {found.message + 1}"
        by_rule.setdefault(found.rule + turn, {})[quoted(found.text, 26)] = found
    pieces: list[Piece] = []
    for rule, words in by_rule.items():
        pieces += [
            *(piece for word in words for piece in ((word, role), (" ", ""))),
            (f"({rule})", "muted"),
            (" ", ""),
        ]
    return [*pieces, (verdict.reason, "")] if verdict.reason else pieces[:-1]


def _cascade(winner: Verdict, order: Sequence[str]) -> Iterator[Row]:
    matched = {verdict.label: verdict for verdict in (winner, *winner.outranked)}
    for is_match, labels in groupby(order, matched.__contains__):
        if not is_match:
            yield Row([Cell(", ".join(labels), role="faint", gutter=[("· ", "faint")])])
            continue
        for label in labels:
            if label == winner.label:
                result = " only as the fallback" if winner.fallback else " wins"
                yield Row([joined((label, "intent"), (result, "plus"), gutter=[("✓ ", "plus")])])
            else:
                why = _why(matched[label], "outranked")
                yield Row(
                    [joined((label, ""), (" outranked: ", "warning"), *why, gutter=[("↓ ", "warning")])]
                )


def guideline_rows(
    guidelines: Sequence[Guideline], fresh: Collection[Guideline], fields: Sequence[Field]
) -> list[Row]:
    labels = {field.name: field.label for field in fields}
    rows = []
    for guideline in guidelines:
        is_fresh = guideline in fresh
        signal = f"← {labels.get(guideline.field or '', guideline.signal)}".replace(" ", "\xa0")
        cell = joined(
            (guideline.text + " ", "strong" if is_fresh else ""),
            (signal, "muted" if guideline.field else "number"),
            role="added" if is_fresh else "",
            gutter=[("+ ", "plus") if is_fresh else ("- ", "faint")],
        )
        rows.append(Row([cell]))
    return rows or [
        note("None yet. They come from the labels, then the persona's tendencies and style rules.")
    ]


def turn_rows(analysis: Analysis) -> list[Row]:
    """Turns that have left the tone window fade."""
    first_counted = len(analysis.conversation.messages) - TONE_WINDOW
    rows = []
    for index, turn in enumerate(analysis.conversation.turns):
        counts = index >= first_counted
        gutter = [(f" {index + 1:>2}", "muted"), (" ┃ " if counts else "   ", "key")]
        text = turn[:_TURN_CHARACTERS].replace("\n", " ") + "…" * (len(turn) > _TURN_CHARACTERS)
        rail = [("   ", ""), gutter[1]]
        rows.append(Row([Cell(text, analysis.marks(index), "" if counts else "faint", gutter, rail)], index))
        if reply := analysis.conversation.replies.get(analysis.conversation.turns[: index + 1]):
            rows.append(Row([Cell(shortened(reply, 60), (), "faint", [*rail, ("↳ ", "faint")])], index))
    return rows


def reply_marks(cleaning: Cleaning) -> list[Mark]:
    code = [(start, end, "code") for start, end in cleaning.code]
    return code + [(removal.start, removal.end, "struck") for removal in cleaning.removals]


def cleaned_rows(cleaning: Cleaning) -> list[Row]:
    """The cleaned reply, then each removal with its rule."""
    if not cleaning.text:
        return [note("The reply without its filler appears here. Code is never touched.")]
    rows = [Row([Cell(line)]) for line in cleaning.text.split("\n")]
    for removal in cleaning.removals[:_REMOVALS_SHOWN]:
        words = quoted(removal.text, 100) if removal.text.strip() else ""
        rows.append(Row([joined((f"{removal.rule} ", "muted"), (words, "error"), gutter=[("✂ ", "error")])]))
    return rows
