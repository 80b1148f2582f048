"""The format of instruction files and rules, which a runtime adds to what its agents are told."""

from persona_tui.formats.base import FileKind
from persona_tui.formats.project.base import ProjectFileFormat
from persona_tui.formats.project.keys import ALWAYS_APPLY, APPLY_TO, GLOBS, PATHS, RULE_DESCRIPTION
from persona_tui.formats.project.sources import Source, folders_of
from persona_tui.formats.runtime_files import (
    CLAUDE_RULES,
    CODEX_INSTRUCTION_BYTES,
    COPILOT_RULES,
    COPILOT_USER_RULES,
    CURSOR_RULES,
)

SOURCES = (
    Source("CLAUDE.md", "claude", "CLAUDE.md", reads_yaml=False, has_imports=True),
    Source("CLAUDE.local.md", "claude", "CLAUDE.local.md", reads_yaml=False, has_imports=True),
    Source("GEMINI.md", "gemini", "GEMINI.md", reads_yaml=False, has_imports=True),
    Source(
        "AGENTS.override.md",
        "codex",
        "AGENTS.override.md",
        reads_yaml=False,
        byte_limit=CODEX_INSTRUCTION_BYTES,
    ),
    Source("Copilot instructions", "copilot", "copilot-instructions.md", reads_yaml=False),
    Source(
        "Copilot rule",
        "copilot",
        "*.instructions.md",
        keys=(APPLY_TO,),
        mistaken_keys={"paths": "applyTo", "globs": "applyTo", "applyto": "applyTo", "apply_to": "applyTo"},
    ),
    Source(
        "Claude Code rule",
        "claude",
        "*.md",
        (CLAUDE_RULES,),
        has_imports=True,
        keys=(PATHS,),
        mistaken_keys={"globs": "paths", "applyTo": "paths", "path": "paths"},
    ),
    # Cursor itself writes `globs: *.ts`, which is not YAML.
    Source(
        "Cursor rule",
        "cursor",
        "*.mdc",
        keys=(RULE_DESCRIPTION, ALWAYS_APPLY),
        mistaken_keys={"paths": "globs", "applyTo": "globs", "always_apply": "alwaysApply"},
        reads_yaml=False,
    ),
    Source("Cursor rule", "cursor", "*.md", (CURSOR_RULES,), reads_yaml=False),
    Source("Cursor rule", "cursor", ".cursorrules", reads_yaml=False),
    Source("AGENTS.md", None, "AGENTS.md", reads_yaml=False, byte_limit=CODEX_INSTRUCTION_BYTES),
)


class InstructionsFormat(ProjectFileFormat):
    kind = FileKind.INSTRUCTIONS
    title = "an instruction file"
    label = "Instructions"
    layout = ProjectFileFormat.layout._replace(
        file_name="AGENTS.md",
        patterns=("*.md", "*.mdc", ".cursorrules"),
        loaded_folders=(*folders_of(SOURCES), COPILOT_RULES, COPILOT_USER_RULES),
        project_files=(
            "AGENTS.md",
            "AGENTS.override.md",
            "CLAUDE.md",
            ".claude/CLAUDE.md",
            "GEMINI.md",
            ".github/copilot-instructions.md",
            ".cursorrules",
        ),
    )
    sources = SOURCES
    known = (GLOBS,)
    body_help = "What agents are told, besides their own prompts."
    caveat = "Its runtime adds this to an agent's own prompt, which is not shown."
