"""A project of coding agents for the screenshots, with a history and a branch to review."""

from datetime import datetime
from pathlib import Path

from persona_tui.edits.named_edits import Edits
from persona_tui.library.branch.reviewing import review
from persona_tui.library.create_edited import create_edited
from persona_tui.review.accepting.trailers import trailer_line
from tests.support import git

_SETTINGS = """{
  "permissions": {
    "defaultMode": "default",
    "allow": ["Bash(make test)", "Bash(make lint)"],
    "deny": ["Read(./.env)"]
  }
}
"""
_REVIEWER = ".claude/agents/reviewer.md"
# Each path in the project, with its text in samples/.
_SAMPLES = {
    "CLAUDE.md": "instructions.txt",
    _REVIEWER: "reviewer.txt",
    ".claude/agents/migrator.md": "migrator.txt",
    ".claude/agents/tester.md": "tester.txt",
    ".claude/skills/money-checks/SKILL.md": "skill.txt",
}
# The name, runtime, description and tools of each.
_OTHER_AGENTS = (
    ("api-tester", "copilot", "Use to test an API against its specification.", "read,search,shell"),
    ("docs-writer", "gemini", "Use to bring the manual up to date.", "read,search,edit"),
    ("explorer", "opencode", "Use to find where something is done in the code.", "read,search"),
    ("release-notes", "claude", "Use to sum up a release for its users.", "read,search"),
)
# The author and message of each commit to the reviewer, and the texts that it replaces.
_REVIEWER_COMMITS = (
    ("Priya", "Look for double charges", {"a second invoice.": "a second invoice, or charges a card twice."}),
    ("Sam", "Shorter reports", {"the worst first,": "the worst five first,"}),
    ("Sam", "Tidy the wording", {"Never push": "Avoid pushing", "Read, Grep": "Read, Grep, Edit"}),
    ("Priya", "Take back the tidying", {"Avoid pushing": "Never push", "Read, Grep, Edit": "Read, Grep"}),
    ("Priya", "Warmer", {"direct and kind": "warm and direct"}),
)
# The file, the text that is replaced, and what replaces it.
_BRANCH_EDITS = (
    (".claude/settings.json", '"default"', '"bypassPermissions"'),
    ("CLAUDE.md", "- Never deploy on a Friday.\n- Always ask before a migration.\n", ""),
    ("CLAUDE.md", "- Never touch the production database.\n", ""),
    ("CLAUDE.md", "Keep fixtures small.", "Keep fixtures small and readable."),
    (_REVIEWER, "Read, Grep", "Read, Grep, Bash"),
    (".claude/agents/tester.md", "each behaviour.", "each behaviour, and name it for that."),
    (".claude/agents/migrator.md", "a column.", "a column, unless it is empty."),
    ("billing/invoice.py", "14", "30"),
)


def write_project(root: Path) -> None:
    """Commit the project on main, and then some changes to its reviewer."""
    files = {".claude/settings.json": _SETTINGS, "billing/invoice.py": "DAYS_TO_PAY = 14\n"}
    for name, sample in _SAMPLES.items():
        files[name] = (Path(__file__).with_name("samples") / sample).read_text()
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name, runtime, description, tools in _OTHER_AGENTS:
        create_edited(name, Edits(sets=[("description", description), ("tools", tools)]), root, runtime)
    git(root, "init", "-b", "main")
    _commit(root, "Priya", "Add the agents")

    for author, message, replacements in _REVIEWER_COMMITS:
        for old, new in replacements.items():
            _replace(root / _REVIEWER, old, new)
        _commit(root, author, message)


def add_branch(root: Path) -> None:
    """Commit a branch with several risks, of which one is accepted."""
    git(root, "checkout", "-b", "faster-deploys")
    for name, old, new in _BRANCH_EDITS:
        _replace(root / name, old, new)
    changes = {change.name: change for change in review(root).changes}
    trailer = trailer_line(changes[_REVIEWER].risks[0].id, "It has to run the linter")
    _commit(root, "Priya", f"Deploy faster\n\n{trailer}")


def _replace(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text().replace(old, new))


def _commit(root: Path, author: str, message: str) -> None:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    git(root, "add", "--all")
    git(root, "commit", "-m", message, author=author, date=now)
