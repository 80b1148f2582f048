"""What Copilot's CLI tells an agent: instruction files if it opts in, and its preloaded skills."""

from pathlib import Path

from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.inline_imports import ImportStyle, InlineImports, enclosed
from persona_tui.formats.context.keys import keys_and_body
from persona_tui.formats.context.skills import omit_absent_skill, personal_skill, preloaded_skill, skill_text
from persona_tui.formats.runtime_files import CLAUDE_RULES, COPILOT_RULES, COPILOT_USER_RULES
from persona_tui.model.omissions import Reason
from persona_tui.model.patterns import lazy_pattern

_OPT_IN = "include-custom-instructions"
_NOT_OPTED_IN = f"it lacks `{_OPT_IN}: true`"
_AGENT_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_IMPORTS = ImportStyle(
    # An import starts a word or follows a bracket, and does not end in punctuation.
    pattern=lazy_pattern(r"(?<![^\s(])@([^\s\0]*[^\s\0.,;:!?)])"),
    max_hops=8,
    opening='@{written}\n\n<imported_custom_instruction source="{name}">',
    closing="</imported_custom_instruction>",
    repeated='@{written}\n\n<imported_custom_instruction source="{name}" skipped="already-loaded" />',
    missing="@{written}",
    imports_once=True,
)


def collect(collector: Collector, agent_text: str) -> None:
    agent = keys_and_body(agent_text)
    main_files = []
    for folder in collector.project.folders:
        for path in collector.existing(folder, ".github/copilot-instructions.md", *_AGENT_FILES):
            main_files.append((path, folder))
    rules = _rules_for_every_file(collector, COPILOT_RULES, ".instructions.md", "applyTo")
    rules += _rules_for_every_file(collector, CLAUDE_RULES, ".md", "paths")
    if agent.is_true(_OPT_IN):
        collector.omit_personal(".copilot/copilot-instructions.md")
        collector.omit_personal_folder(COPILOT_USER_RULES)
        _add_instructions(collector, main_files, rules)
    elif main_files or rules:
        collector.omit_all([path for path, _ in main_files] + rules, Reason.UNUSED, _NOT_OPTED_IN)
        collector.notes.append(
            "An agent that you pick yourself gets the instruction files without opting in."
        )
    for file_name in _AGENT_FILES:
        collector.omit_nested(file_name)
    for name in dict.fromkeys(agent.items("skills")):
        _preload(collector, name)


def _rules_for_every_file(collector: Collector, folder: str, suffix: str, key: str) -> list[Path]:
    """The other rules are named as coming later, which they do without opting in."""
    rules = []
    for path in collector.files_under(collector.root / folder, suffix):
        if globs := keys_and_body(collector.read_locally(path)).limiting_globs(key):
            collector.omit(path, Reason.LATER, f"when it reads {', '.join(globs)}")
        else:
            rules.append(path)
    return rules


def _add_instructions(collector: Collector, main_files: list[tuple[Path, Path]], rules: list[Path]) -> None:
    texts_sent = {""}
    for path, folder in main_files:
        text = (collector.read(path, folder) or "").rstrip()
        if text in texts_sent:  # Copilot drops identical copies.
            continue
        texts_sent.add(text)
        if path.name == "GEMINI.md":
            parts = [collector.part(path, text)]
        else:
            parts = InlineImports(collector, _IMPORTS, folder).parts(path, text)
        collector.system += enclosed(parts, "<custom_instruction>", "</custom_instruction>")
    for path in rules:
        if text := (collector.read(path) or "").strip():
            collector.system.append(collector.part(path, text))


def _preload(collector: Collector, name: str) -> None:
    if path := preloaded_skill(collector, name, "copilot"):
        text = collector.read(path)
        if text is not None:
            part = collector.part(path, skill_text(collector, path, text))
            collector.before_task += enclosed([part], f'<skill-context name="{name}">', "</skill-context>")
    elif personal := personal_skill(collector, name, "copilot"):
        collector.omit(personal, Reason.PERSONAL)
    else:
        omit_absent_skill(collector, name, "copilot")
