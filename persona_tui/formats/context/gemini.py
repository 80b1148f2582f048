"""What Gemini CLI tells an agent: GEMINI.md and its imports, before the task."""

from pathlib import PurePath

from persona_tui.formats.agents.gemini.settings import CONFIG_FILE
from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.inline_imports import ImportStyle, InlineImports, enclosed
from persona_tui.formats.context.keys import texts_in
from persona_tui.formats.context.settings import applied_keys
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Part

_IMPORTS = ImportStyle(
    pattern=lazy_pattern(r"(?<!\S)@([./A-Za-z][^\s\0]*)"),
    max_hops=5,
    opening="<!-- Imported from: {written} -->",
    closing="<!-- End of import from: {written} -->",
    repeated="<!-- File already processed: {written} -->",
    missing="<!-- Import failed: {written} -->",
    imports_once=False,
)


def collect(collector: Collector, _agent_text: str) -> None:
    file_names = _file_names(collector)
    parts: list[Part] = []
    for file_name in file_names:
        collector.omit_personal(f".gemini/{file_name}")
        collector.omit_nested(file_name)
    for folder in collector.project.folders:
        for path in collector.existing(folder, *file_names):
            if text := (collector.read(path, folder) or "").strip():
                name = collector.name(path)
                expanded = InlineImports(collector, _IMPORTS, folder).parts(path, text)
                parts += enclosed(
                    expanded, f"--- Context from: {name} ---", f"--- End of Context from: {name} ---"
                )
    if parts:
        opening = "<loaded_context>\n<project_context>"
        collector.before_task = enclosed(parts, opening, "</project_context>\n</loaded_context>")


def _file_names(collector: Collector) -> list[str]:
    names = []
    for keys in applied_keys(collector, CONFIG_FILE):
        names += texts_in(keys.get("context", "fileName"))
    return [name for name in names if PurePath(name).name == name] or ["GEMINI.md"]
