"""What Cursor may tell an agent. Its documentation does not say, so its files are only named."""

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.runtime_files import CURSOR_RULES
from persona_tui.model.omissions import Reason


def collect(collector: Collector, _agent_text: str) -> None:
    paths = collector.existing(collector.root, "AGENTS.md", ".cursorrules")
    paths += collector.files_under(collector.root / CURSOR_RULES, ".mdc")
    collector.omit_all(paths, Reason.UNKNOWN, "it is not known whether Cursor gives it to a subagent")
