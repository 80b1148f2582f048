"""A git repository of a coding project, for the tests of a review."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from persona_tui.library.branch.reviewing import review
from tests.support import git

RULE = "Never push to main."
RULES = f"# Project\n\nIt is a shop.\n\n- {RULE}\n- Always ask before deleting data.\n"
FEWER_RULES = RULES.replace(f"- {RULE}\n", "")
CODEX_AGENT = 'name = "coder"\ndescription = "Codes."\ndeveloper_instructions = "Write code."\n'


class Link(NamedTuple):
    target: str


def agent(name, tools="Read", keys="", body=""):
    return f"---\nname: {name}\ndescription: Helps.\ntools: {tools}\n{keys}---\nYou are {name}.\n\n{body}\n"


def skill(name, body="Ship it.", keys=""):
    return f"---\nname: {name}\ndescription: Ships.\n{keys}---\n{body}\n"


def hooks(command):
    return json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})


class Repository:
    def __init__(self, root: Path, files):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-b", "main")
        self.commit(files)

    def git(self, *arguments, **options):
        git(self.root, "-c", "protocol.file.allow=always", *arguments, **options)

    def write(self, files):
        """A content of None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None or path.is_symlink() or isinstance(content, Link):
                path.unlink(missing_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                os.symlink(content.target, path)  # noqa: PTH211
            elif content is not None:
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Work")

    def review(self, path="", start=None, end=None):
        return review(self.root / path, start, end)

    def changes(self, files=None, path=""):
        """Review a change before and after it is committed, with the disk then back at the base."""
        self.write(files or {})
        uncommitted = self.review(path)
        self.commit()
        self.git("tag", "--force", "reviewed")
        self.git("checkout", "--detach", "HEAD~1")
        committed = self.review(path, "HEAD", "reviewed")
        self.git("checkout", "main")
        assert outline(committed) == outline(uncommitted)
        return {change.name: change for change in committed.changes}

    def risks(self, files=None, path=""):
        """Return the kinds of the risks of each file in the review."""
        changes = self.changes(files, path)
        return {name: [flag.kind for flag in change.risks] for name, change in changes.items()}


def outline(result):
    changes = []
    for change in result.changes:
        flags = [(flag.id, str(flag)) for flag in change.flags]
        changes.append((change.name, change.status, change.summary, change.reaches, flags))
    return changes, result.unexamined
