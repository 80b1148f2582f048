"""The status in the bottom border of the editor's frame."""

from collections.abc import Sequence

from textual.content import Content

from persona_tui.model.findings import Finding
from persona_tui.model.text import counted
from persona_tui.store.template_link import Link
from persona_tui.ui.edit.token_count import TokenCount
from persona_tui.ui.keymap import Keymap


def status_line(
    keymap: Keymap,
    findings: Sequence[Finding],
    scenario_statuses: Sequence[str],
    template: Link | None,
    tokens: TokenCount | None,
) -> Content:
    hints = []
    if findings:
        hint = keymap.hint("app.problems", f"⚠ {counted(len(findings), 'problem')}")
        hints.append(hint.stylize_before("$text-warning"))
    if scenario_statuses:
        hints.append(_scenarios_hint(keymap, scenario_statuses))
    if template:
        missing = "" if template.latest else " (missing)"
        hints.append(keymap.hint("edit.templates", f"from {template.name}{missing}"))
    if tokens is not None:
        hints.append(Content(tokens.label()))
    return Content(" · ").join(hints)


def _scenarios_hint(keymap: Keymap, statuses: Sequence[str]) -> Content:
    from persona_tui.scenarios.results import Status

    failed = statuses.count(Status.FAILED)
    if failed:
        hint = keymap.hint("app.scenarios", f"✗ {counted(failed, 'scenario')} failing")
        return hint.stylize_before("$text-error")
    unchecked = len(statuses) - statuses.count(Status.PASSED)
    if unchecked:
        return keymap.hint("app.scenarios", f"{counted(unchecked, 'scenario')} unchecked")
    return keymap.hint("app.scenarios", "no scenario fails")
