"""What Claude Code tells a subagent: instruction files before the task, and preloaded skills after it."""

from fnmatch import fnmatchcase
from pathlib import Path

from persona_tui.formats.agents.claude.loader import load
from persona_tui.formats.agents.claude.settings import CONFIG_FILES
from persona_tui.formats.context.collector import Collector
from persona_tui.formats.context.inline_imports import enclosed
from persona_tui.formats.context.keys import keys_and_body, texts_in
from persona_tui.formats.context.markdown import code_masked, without_block_comments, without_comments
from persona_tui.formats.context.settings import applied_keys
from persona_tui.formats.context.skills import (
    USER_ONLY,
    omit_absent_skill,
    personal_skill,
    preloaded_skill,
    skill_text,
)
from persona_tui.formats.runtime_files import CLAUDE_COMMANDS, CLAUDE_RULES
from persona_tui.model.omissions import Reason
from persona_tui.model.patterns import lazy_pattern

_SHARED_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
_LOCAL_FILE = "CLAUDE.local.md"
_MANAGED_FILE = Path("/etc/claude-code/CLAUDE.md")
_MAX_HOPS = 4
_IMPORT = lazy_pattern(
    r"(?<!\S)[*_\[]{0,3}"  # An import starts a word, which may be in bold or in a link.
    r"@((?:[^\s\\\0\]]|\\ )+)"  # A backslash lets the path have a space.
)
_PUNCTUATION = ".,;:!?)*_"
_OPENING = (
    "<system-reminder>\nCodebase and user instructions are shown below. Be sure to adhere to these "
    "instructions. IMPORTANT: These instructions OVERRIDE any default behavior and you MUST follow them "
    "exactly as written.\n"
)


def collect(collector: Collector, agent_text: str) -> None:
    agent = load(agent_text)
    files = _InstructionFiles(collector, is_omitted=agent.keys.get("omitClaudeMd") in (True, "true"))
    files.add_all()
    if collector.before_task:
        collector.before_task = enclosed(collector.before_task, _OPENING, "</system-reminder>")
    for name in dict.fromkeys(agent.names("skills") or ()):
        _preload(collector, name)


class _InstructionFiles:
    def __init__(self, collector: Collector, is_omitted: bool) -> None:
        self._collector = collector
        self._is_omitted = is_omitted
        self._seen: set[Path] = set()
        self._excludes: list[str] = []
        if not is_omitted:
            for keys in applied_keys(collector, *CONFIG_FILES):
                self._excludes += texts_in(keys.get("claudeMdExcludes"))

    def add_all(self) -> None:
        collector = self._collector
        if not self._is_omitted:
            self._name_files_outside()
        folders = collector.project.folders
        has_claude_md = any(collector.existing(folder, *_SHARED_FILES, _LOCAL_FILE) for folder in folders)
        for folder in folders:
            self._add_each(folder, *_SHARED_FILES)
            if folder == collector.root:
                self._add_rules()
            self._add_each(folder, _LOCAL_FILE if has_claude_md else "AGENTS.md")
        collector.omit_nested("CLAUDE.md")
        if not has_claude_md:
            collector.omit_nested("AGENTS.md")
            return
        for path in collector.existing(collector.root, "AGENTS.md"):
            if collector.project.real_path(path) not in self._seen:
                collector.omit(path, Reason.UNUSED, "a CLAUDE.md hides it")

    def _add_each(self, folder: Path, *names: str) -> None:
        for path in self._collector.existing(folder, *names):
            self._add(path, folder)

    def _name_files_outside(self) -> None:
        collector = self._collector
        if collector.project.exists(_MANAGED_FILE):
            collector.omit(_MANAGED_FILE, Reason.OUTSIDE)
        collector.omit_personal(".claude/CLAUDE.md")
        collector.omit_personal_folder(CLAUDE_RULES)
        for folder in collector.project.folders[0].parents:
            collector.omit_all(collector.existing(folder, "CLAUDE.md", _LOCAL_FILE), Reason.OUTSIDE)

    def _add_rules(self) -> None:
        collector = self._collector
        for path in collector.files_under(collector.root / CLAUDE_RULES, ".md"):
            globs = keys_and_body(collector.read_locally(path)).limiting_globs("paths")
            if globs and not self._is_excluded(path):
                collector.omit(path, Reason.LATER, f"when it reads {', '.join(globs)}")
            else:
                self._add(path, collector.root)

    def _add(self, path: Path, within: Path, hops: int = 0) -> None:
        """Add a file, and then each file that it imports."""
        collector = self._collector
        target = collector.project.real_path(path)
        if target in self._seen:
            return
        if reason := self._why_unused(path, hops):
            collector.omit(path, Reason.UNUSED, reason)
            return
        source = collector.read(path, within, is_import=hops > 0)
        if source is None:
            return
        self._seen.add(target)
        text = without_block_comments(keys_and_body(source).body).strip()
        if not text:
            return
        heading = f"Contents of {collector.name(path)} (project instructions, checked into the codebase):"
        collector.before_task.append(collector.part(path, f"{heading}\n\n{text}"))
        for written in imports_in(text):
            if imported := collector.find_import(written, target):
                self._add(imported, within, hops + 1)

    def _why_unused(self, path: Path, hops: int) -> str:
        if self._is_omitted:
            return "it has `omitClaudeMd`"
        if self._is_excluded(path):
            return "`claudeMdExcludes` hides it"
        if hops > _MAX_HOPS:
            return f"it is over {_MAX_HOPS} imports deep"
        return ""

    def _is_excluded(self, path: Path) -> bool:
        # In a glob, `/**/` also matches a single slash.
        patterns = self._excludes + [pattern.replace("/**/", "/") for pattern in self._excludes]
        return any(fnmatchcase(path.as_posix(), pattern) for pattern in patterns)


def imports_in(text: str) -> list[str]:
    if "@" not in text:
        return []
    paths = []
    for written in _IMPORT.findall(without_comments(code_masked(text))):
        without_fragment = written.partition("#")[0]
        paths.append(without_fragment.replace("\\ ", " ").rstrip(_PUNCTUATION))
    return paths


def _preload(collector: Collector, name: str) -> None:
    if personal := personal_skill(collector, name, "claude"):  # It hides the project's skill.
        collector.omit(personal, Reason.PERSONAL)
        return
    skill = preloaded_skill(collector, name, "claude")
    path = skill or _command(collector, name)
    if path is None:
        omit_absent_skill(collector, name, "claude")
        return
    text = collector.read(path)
    if text is None:
        return
    content = keys_and_body(text)
    if content.is_true(USER_ONLY):
        collector.omit(path, Reason.UNUSED, f"it has `{USER_ONLY}`")
    elif skill:
        collector.after_task.append(collector.part(path, skill_text(collector, path, text)))
    elif content.body:
        collector.after_task.append(collector.part(path, content.body))


def _command(collector: Collector, name: str) -> Path | None:
    """A command can be preloaded like a skill. Its folders are part of its name, as in `git:push`."""
    folder = collector.root / CLAUDE_COMMANDS
    for path in collector.project.files_under(folder).files:
        if ":".join(path.relative_to(folder).parts) == f"{name}.md":
            return path
    return None
