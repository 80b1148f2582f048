"""The preview of an edit to many personas: one diff of all their files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from persona_tui.library.edit import Planned
from persona_tui.model.text import counted
from persona_tui.review.diffs.diff import diff_rows
from persona_tui.review.diffs.sides import View, side
from persona_tui.store.locations import abbreviated
from persona_tui.ui.widgets.cells import Cell
from persona_tui.ui.widgets.rows import Row, text_row


def preview_title(title: str, planned: Sequence[Planned]) -> str:
    """Add to a title how many personas change, and with how many risks."""
    changes = [change for change in planned if change.is_change]
    title += f" · changes {len(changes)} of {len(planned)}"
    risk_count = sum(len(_risks(change)) for change in changes)
    if risk_count:
        title += f" · ⚠ {counted(risk_count, 'risk')}"
    return title


def preview_rows(planned: Sequence[Planned]) -> list[Row]:
    """The files with a risk come first, and those that do not change come last."""

    def sort_key(change: Planned) -> tuple[bool, bool]:
        return not _risks(change), not change.is_change

    rows = []
    for change in sorted(planned, key=sort_key):
        rows.append(text_row(_short_path(change.file.path), "strong"))
        for message in [*_risks(change), *change.warnings]:
            rows.append(text_row(message, "warning", [("⚠ ", "warning")]))
        for reason in change.skipped:
            rows.append(text_row(reason, "muted"))
        rows += _changed_lines(change)
        rows.append(text_row(""))
    return rows


def _risks(change: Planned) -> list[str]:
    risks = [flag.message for flag in change.flags if flag.is_risk]
    if change.generated:
        risks.insert(0, change.generated.warning)
    return risks


def _short_path(path: Path) -> str:
    if path.is_relative_to(Path.cwd()):
        return str(path.relative_to(Path.cwd()))
    return abbreviated(path)


def _changed_lines(change: Planned) -> Iterator[Row]:
    """Yield the removed and added lines, under the Markdown heading of their section."""
    old_text = side(change.before, View.SOURCE).text
    new_text = side(change.after, View.SOURCE).text
    unshown_heading = None
    for row in diff_rows(old_text, new_text):
        if not row.changed:
            if row.new and row.new.text.startswith("#"):
                unshown_heading = row.new
            continue
        if unshown_heading:
            yield text_row(unshown_heading.text, "muted", [(f"{unshown_heading.number:>4}   ", "faint")])
            unshown_heading = None
        for line, sign, role in ((row.old, "-", "minus"), (row.new, "+", "plus")):
            if line:
                marks = [(start, end, "strong") for start, end in line.highlights]
                yield Row([Cell(line.text, marks, gutter=[(f"{line.number:>4} {sign} ", role)])])
