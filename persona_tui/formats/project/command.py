"""The format of commands and prompt files in Markdown, which are sent when the user invokes them."""

from persona_tui.formats.base import FileKind
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.project.base import ProjectFileFormat
from persona_tui.formats.project.keys import ALLOWED_TOOLS, ARGUMENT_HINT, COMMAND_DESCRIPTION
from persona_tui.formats.project.skill import MISTAKEN_TOOL_KEYS
from persona_tui.formats.project.sources import Source, folders_of
from persona_tui.formats.runtime_files import CLAUDE_COMMANDS
from persona_tui.syntax.front_matter_layout import Dialect, find_layout

COMMANDS_FOLDER = "commands"
CAVEAT = "This is sent as the user's message when the command is invoked."

_COMMAND_KEYS = {"allowed-tools", "argument-hint", "disable-model-invocation"}
_CLAUDE_COMMAND = Source(
    "Claude Code command",
    "claude",
    "*.md",
    (CLAUDE_COMMANDS,),
    (COMMAND_DESCRIPTION, ARGUMENT_HINT, ALLOWED_TOOLS),
    MISTAKEN_TOOL_KEYS,
)

SOURCES = (
    Source("Copilot prompt", "copilot", "*.prompt.md", (".github/prompts",), (COMMAND_DESCRIPTION,)),
    Source(
        "OpenCode command",
        "opencode",
        "*.md",
        (".opencode/commands", ".opencode/command", ".config/opencode/commands", ".config/opencode/command"),
        (COMMAND_DESCRIPTION,),
    ),
    Source("Cursor command", "cursor", "*.md", (".cursor/commands",), reads_yaml=False),
    Source("Codex prompt", "codex", "*.md", (".codex/prompts",), (COMMAND_DESCRIPTION, ARGUMENT_HINT)),
    _CLAUDE_COMMAND,
)


class CommandFormat(ProjectFileFormat):
    kind = FileKind.COMMAND
    title = "a command"
    label = "Command"
    layout = ProjectFileFormat.layout._replace(
        file_name="command.md", patterns=("*.md",), loaded_folders=folders_of(SOURCES)
    )
    sources = SOURCES
    known = (ALLOWED_TOOLS,)
    body_help = "What is sent when the command is invoked."
    caveat = CAVEAT

    @classmethod
    def source_of(cls, probe: FileProbe) -> Source | None:
        source = super().source_of(probe)
        if source is None and _is_plugin_command(probe):
            return _CLAUDE_COMMAND
        return source


def _is_plugin_command(probe: FileProbe) -> bool:
    """A plugin's folder can have any name, and a manual can have a `commands` folder. So the text decides."""
    if probe.suffix != ".md" or COMMANDS_FOLDER not in probe.path.parent.parts[-2:]:
        return False
    if probe.path.parent.name == "agents" or probe.path.stem.upper() == "README":
        return False
    keys = find_layout(probe.text, Dialect.USUAL).top_keys
    return bool(keys & _COMMAND_KEYS) or keys == {"description"} or "$ARGUMENTS" in probe.text
