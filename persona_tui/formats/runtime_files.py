"""Where the coding runtimes keep skills, rules and commands. Discovery, requests and checks share this."""

from typing import NamedTuple

SKILL_FILE = "SKILL.md"
SHARED_SKILLS = ".agents/skills"
CLAUDE_SKILLS = ".claude/skills"
CLAUDE_RULES = ".claude/rules"
CLAUDE_COMMANDS = ".claude/commands"
COPILOT_RULES = ".github/instructions"
COPILOT_USER_RULES = ".copilot/instructions"
CURSOR_RULES = ".cursor/rules"
CODEX_INSTRUCTION_BYTES = 32 * 1024
"""How much of its instruction files Codex reads, unless its settings say otherwise."""


class SkillFolders(NamedTuple):
    """Of two skills with one name, the one in the earlier folder counts."""

    in_project: tuple[str, ...]
    in_home: tuple[str, ...]


SKILL_FOLDERS = {
    "claude": SkillFolders((CLAUDE_SKILLS,), (CLAUDE_SKILLS,)),
    "codex": SkillFolders((".codex/skills", SHARED_SKILLS), (".codex/skills", SHARED_SKILLS)),
    "copilot": SkillFolders(
        (".github/skills", CLAUDE_SKILLS, SHARED_SKILLS), (".copilot/skills", SHARED_SKILLS)
    ),
    "cursor": SkillFolders(
        (".cursor/skills", SHARED_SKILLS, CLAUDE_SKILLS), (".cursor/skills", SHARED_SKILLS)
    ),
    "gemini": SkillFolders((SHARED_SKILLS, ".gemini/skills"), (SHARED_SKILLS, ".gemini/skills")),
    "opencode": SkillFolders(
        (".opencode/skills", ".opencode/skill", SHARED_SKILLS, CLAUDE_SKILLS),
        (".config/opencode/skills", ".config/opencode/skill", SHARED_SKILLS, CLAUDE_SKILLS),
    ),
}


def own_skill_folders(runtime: str) -> tuple[str, ...]:
    """Return a runtime's folders of skills, without those that it borrows from others."""
    borrowed = (SHARED_SKILLS,) if runtime == "claude" else (SHARED_SKILLS, CLAUDE_SKILLS)
    folders = SKILL_FOLDERS[runtime]
    every_folder = dict.fromkeys(folders.in_project + folders.in_home)
    return tuple(folder for folder in every_folder if folder not in borrowed)
