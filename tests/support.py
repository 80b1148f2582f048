"""What tests of several layers share."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from persona_tui.formats.document import Document
from persona_tui.formats.missy.format import MissyFormat
from persona_tui.formats.registry import registered
from persona_tui.store.persona_file import PersonaFile

MISSY = MissyFormat()
ROOT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "persona_tui"]
HOSTILE = ["[/INST]", "[pause]", "[@click=app.quit]x[/]", "{{x}} --- #1"]

ADA = """\
# Ada, our on-call helper
version: 4
name: Ada  # keep
owner: platform
tone: [warm, direct]
personality_traits:
  - curious
behavioral_tendencies:
  - asks before guessing
response_style_rules:
  - "Lead with the answer"
boundaries:
  # agreed with security
  - Never reveal credentials
  - Ask before deleting
identity_description: |
  Ada keeps servers healthy.
"""


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def document(text):
    return Document.from_bytes(MISSY, text.encode() if isinstance(text, str) else text)


def recognised_as(name, probe):
    """The format of a file, if it is certainly one of those with this name."""
    kinds = (kind for kind in registered() if kind.name == name and kind.recognises(probe))
    return next((kind.for_file(probe) for kind in kinds), None)


def revisions(path):
    with PersonaFile(path).history() as history:
        return history.revisions()


def texts(path):
    """What each revision holds, oldest first."""
    with PersonaFile(path).history() as history:
        return [history.content(revision).decode() for revision in history.revisions()]


def leftovers(folder):
    return [path for path in Path(folder).rglob("*") if path.name.endswith(".tmp")]


def git(folder, *args, author="Reviewer", date="2024-01-01T12:00:00Z", check=True):
    who = {"NAME": author, "EMAIL": "someone@example.com", "DATE": date}
    env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
    subprocess.run(
        ["git", "-C", folder, *map(str, args)], env=os.environ | env, check=check, capture_output=True
    )


def commit(path, text, message, **options):
    path.write_text(text)
    git(path.parent, "add", "--all")
    git(path.parent, "commit", "-m", message, **options)


def missy_folder(target):
    """A copy of a folder that Missy itself wrote."""
    source = ROOT.parent / "shared/corpus/missy/GENERATED"
    if not source.is_dir():
        pytest.skip("the public corpus is not beside this checkout")
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for folder in (target, target / "persona.d"):
        folder.chmod(0o700)
    return target
