"""The format of a skill's SKILL.md."""

from collections.abc import Iterator

from persona_tui.formats.base import FileKind
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.project.base import ProjectFileFormat
from persona_tui.formats.project.keys import ALLOWED_TOOLS, ARGUMENT_HINT, SKILL_DESCRIPTION, SKILL_NAME
from persona_tui.formats.project.parsing import ParsedProjectFile
from persona_tui.formats.project.sources import Source, folders_of
from persona_tui.formats.runtime_files import SHARED_SKILLS, SKILL_FILE, own_skill_folders
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.slugs import slug_of

_LONGEST_DESCRIPTION = 1024
_LONGEST_CLAUDE_DESCRIPTION = 1536
_KEYS = (SKILL_NAME, SKILL_DESCRIPTION)
MISTAKEN_TOOL_KEYS = {"allowedTools": "allowed-tools", "allowed_tools": "allowed-tools"}

SOURCES = (
    Source(
        "Claude Code skill",
        "claude",
        SKILL_FILE,
        own_skill_folders("claude"),
        (*_KEYS, ARGUMENT_HINT, ALLOWED_TOOLS),
        MISTAKEN_TOOL_KEYS,
    ),
    Source("Codex skill", "codex", SKILL_FILE, own_skill_folders("codex"), _KEYS),
    Source("Copilot skill", "copilot", SKILL_FILE, own_skill_folders("copilot"), _KEYS),
    Source("Cursor skill", "cursor", SKILL_FILE, own_skill_folders("cursor"), _KEYS),
    Source("Gemini CLI skill", "gemini", SKILL_FILE, own_skill_folders("gemini"), _KEYS),
    Source("OpenCode skill", "opencode", SKILL_FILE, own_skill_folders("opencode"), _KEYS),
    Source("Skill", None, SKILL_FILE, keys=_KEYS),
)


class _SkillLayout(FileLayout):
    def default_slug(self, file_name: str, folder_name: str) -> str:
        return slug_of(folder_name)


class SkillFormat(ProjectFileFormat):
    kind = FileKind.SKILL
    title = "a skill"
    label = "Skill"
    layout = _SkillLayout(
        SKILL_FILE,
        ("*.md",),
        is_listed_by_name=False,
        stands_for_folder=False,
        hidden_folders=(".agents",),
        loaded_folders=(*folders_of(SOURCES), SHARED_SKILLS),
        project_files=(SKILL_FILE, f"skills/*/{SKILL_FILE}"),
    )
    sources = SOURCES
    known = (ALLOWED_TOOLS,)
    body_help = "What an agent is told once it uses the skill."
    caveat = "An agent is sent this only when it uses the skill."

    def own_findings(self, parsed: ParsedProjectFile) -> Iterator[Finding]:
        if self.runtime == "claude":  # It requires no key.
            yield from _long_description_findings(parsed, _LONGEST_CLAUDE_DESCRIPTION, "Claude Code cuts it")
            return
        yield from _long_description_findings(parsed, _LONGEST_DESCRIPTION, "some runtimes skip the skill")
        if parsed.is_unclosed:
            return
        for key, rule in MISSING_RULES.items():
            if not parsed.values[key]:
                message = f"the skill has no {key}, so some runtimes skip it; add one"
                yield parsed.field_finding(key, rule, message, severity=Severity.WARNING)


def _long_description_findings(parsed: ParsedProjectFile, limit: int, effect: str) -> Iterator[Finding]:
    length = len(str(parsed.values["description"] or "").strip())
    if length > limit:
        message = f"the description has {length:,} characters, and over {limit:,} {effect}; shorten it"
        yield parsed.field_finding("description", LintRule.TOO_LONG, message)
