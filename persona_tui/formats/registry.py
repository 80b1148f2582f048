"""The list of formats. To add one, subclass `Format` and list it here."""

from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from persona_tui.formats.base import FileKind, Format

if TYPE_CHECKING:
    from persona_tui.formats.settings.syntax import SettingsSyntax

REGISTRY = [
    "persona_tui.formats.missy.format:MissyFormat",
    "persona_tui.formats.bastion.format:BastionFormat",
    "persona_tui.formats.ethos.format:EthosFormat",
    "persona_tui.formats.soul.format:SoulFormat",
    "persona_tui.formats.project.skill:SkillFormat",
    "persona_tui.formats.project.instructions:InstructionsFormat",
    "persona_tui.formats.project.command:CommandFormat",
    "persona_tui.formats.project.gemini_command:GeminiCommandFormat",
    "persona_tui.formats.agents.copilot.format:CopilotFormat",
    "persona_tui.formats.agents.opencode.format:OpenCodeFormat",
    "persona_tui.formats.agents.cursor:CursorFormat",
    "persona_tui.formats.agents.gemini.format:GeminiFormat",
    "persona_tui.formats.agents.claude.format:AgentFormat",
    "persona_tui.formats.agents.claude.format:OutputStyleFormat",
    "persona_tui.formats.agents.claude.format:UnknownAgentFormat",
    "persona_tui.formats.agents.codex.format:CodexFormat",
    "persona_tui.formats.card.format:CardFormat",
    "persona_tui.formats.card.format:PictureFormat",
    "persona_tui.formats.card.format:ArchiveFormat",
    "persona_tui.formats.noema.format:NoemaFormat",
    "persona_tui.formats.modelfile.format:ModelfileFormat",
    "persona_tui.formats.markdown.format:MarkdownFormat",
]
"""The format classes, in the order in which they are asked about a file. The first is the default.

They are listed by name and imported on first use, so that opening a file need not import them all.
"""


def registered() -> Iterator[type[Format]]:
    """Yield the format classes, importing each only when it is reached."""
    for class_name in REGISTRY:
        yield _import_class(class_name)


def persona_formats() -> Iterator[type[Format]]:
    """Yield the format classes without those of instruction files, skills and commands."""
    for format_class in registered():
        if format_class.kind is FileKind.PERSONA:
            yield format_class


def default_format() -> Format:
    """Return the format of templates, and of a new file whose name suggests no other."""
    return _import_class(REGISTRY[0])()


def plain_prompt_format() -> Format:
    """Return the format of a Markdown prompt that belongs to no runtime."""
    return _import_class(REGISTRY[-1])()


def settings_syntax(name: str) -> "SettingsSyntax | None":
    """Return how to read the settings file at a path, or None if it has no keys, as a script has none."""
    from persona_tui.formats.settings.syntax import BY_PATTERN

    for pattern, syntax in BY_PATTERN.items():
        if PurePosixPath(name).match(pattern):
            return syntax
    return None


def format_names() -> list[str]:
    """Return the names that `--format` takes."""
    names = set()
    for format_class in persona_formats():
        names.add(format_class.name)
        if format_class.runtime:
            names.add(format_class.runtime)
    return sorted(names)


def all_named(name: str) -> Iterator[type[Format]]:
    """Yield the classes that a `--format` name can mean."""
    for format_class in registered():
        if name in (format_class.name, format_class.runtime):
            yield format_class


def first_named(name: str) -> type[Format]:
    """Return the class that a `--format` name means when there is no file to go by."""
    for format_class in all_named(name):
        if format_class.kind is FileKind.PERSONA:
            return format_class
    raise LookupError(name)


@cache
def _import_class(class_name: str) -> type[Format]:
    format_class: type[Format] = resolve_name(class_name)
    return format_class
