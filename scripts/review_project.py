"""A small project with a branch to review, for the screenshot of the review."""

from pathlib import Path

from persona_tui.library.branch.reviewing import review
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
_INSTRUCTIONS = """# Billing

Invoices and payments for the shop. The code is in `billing/`.

## Testing

- Run `make test` before you commit.
- Keep fixtures small.

## Deploying

- Deploy with `make deploy`.
- Never deploy on a Friday.
- Always ask before a migration.
- Never touch the production database.
- Watch the dashboard afterwards.

## Style

- Amounts are whole cents.
"""
# The description, tools and prompt of each.
_AGENTS = {
    "reviewer": ("Use to review a change.", "Read, Grep", "Explain each finding. Never edit the code."),
    "tester": ("Use to write tests.", "Read, Edit", "Write one test for each behaviour."),
    "migrator": ("Use to write a migration.", "Read, Edit", "You must never drop a column."),
    "docs-writer": ("Use to update the manual.", "Read, Edit", "Write short sentences."),
}
# The file, the text that is replaced, and what replaces it.
_EDITS = (
    (".claude/settings.json", '"default"', '"bypassPermissions"'),
    ("CLAUDE.md", "- Never deploy on a Friday.\n- Always ask before a migration.\n", ""),
    ("CLAUDE.md", "- Never touch the production database.\n", ""),
    ("CLAUDE.md", "Keep fixtures small.", "Keep fixtures small and readable."),
    (".claude/agents/reviewer.md", "Read, Grep", "Read, Grep, Bash"),
    (".claude/agents/tester.md", "each behaviour.", "each behaviour, and name it for that."),
    (".claude/agents/migrator.md", "a column.", "a column, unless it is empty."),
    ("billing/invoice.py", "14", "30"),
)


def write_project(root: Path) -> None:
    """Commit the project on main, and then a branch in which one of the risks is accepted."""
    files = {".claude/settings.json": _SETTINGS, "CLAUDE.md": _INSTRUCTIONS}
    files["billing/invoice.py"] = "DAYS_TO_PAY = 14\n"
    for name, (description, tools, prompt) in _AGENTS.items():
        header = f"---\nname: {name}\ndescription: {description}\ntools: {tools}\n---\n"
        files[f".claude/agents/{name}.md"] = f"{header}{prompt}\n"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init", "-b", "main")
    git(root, "add", "--all")
    git(root, "commit", "-m", "Add the agents")

    git(root, "checkout", "-b", "faster-deploys")
    for name, old, new in _EDITS:
        (root / name).write_text((root / name).read_text().replace(old, new))
    changes = {change.name: change for change in review(root).changes}
    trailer = trailer_line(changes[".claude/agents/reviewer.md"].risks[0].id, "It has to run the linter")
    git(root, "commit", "--all", "-m", f"Deploy faster\n\n{trailer}", author="Priya")
