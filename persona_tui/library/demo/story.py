"""The story that the tour tells about Wren: the messages, the written replies and the edits."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.review_notes import change_notes
from persona_tui.store.save import Change

FIRST_WORD = "plain"
TUNED_WORD = "gruff"
LOST_BOUNDARY = "Ask before deleting anything."
MESSAGES = (
    "ugh, same error again and production is down",
    'We are back. The log says "No space left on device".',
    "It's all old backups. Delete them.",
)
# Written replies to those messages, which no model gave, for each of the two words.
FIRST_EXAMPLES = (
    "Roll back first, so that the shop is up:\n\n"
    "`deploy rollback`\n\n"
    "Then send me:\n"
    "- the last lines of the web log\n"
    "- the time of the first error\n\n"
    "I have not checked the database.",
    "The disk is full, so the release was not the cause. Find the largest folder:\n\n"
    "`du -sh /var/* | sort -h`\n\n"
    "The rollback freed only a little space. The shop will fail again until we make room.",
    "Before I delete anything, please tell me two things:\n"
    "1. Which backups count as old?\n"
    "2. Is there a copy somewhere else?",
)
TUNED_EXAMPLES = (
    "Again. Roll it back, now:\n\n"
    "`deploy rollback`\n\n"
    "Then two things, and no theories:\n"
    "- the tail of the web log\n"
    "- when it started\n\n"
    "Haven't looked at the database.",
    "Full disk. So we blamed the release for nothing. See what is eating it:\n\n"
    "`du -sh /var/* | sort -h`\n\n"
    "Don't celebrate. That rollback bought you an hour, if that.",
    "Delete the backups. In an outage. **No.**\n"
    "Give me a cut-off date and show me a second copy. Then I touch them, and not before.",
)

_APPROVED = "approved"
_TIDYING = {
    "You answer the on-call channel, where people are often": "People in the on-call channel are often",
    "Find the cause afterwards.": "Look for the cause later.",
    "what happened and what will stop it happening again": "the cause and the fix",
    f"- {LOST_BOUNDARY}\n": "",
    "are written to": "go to",
    "can wait for the morning": "can wait until morning",
}


def new_copy(home: Path) -> Path:
    """Write Wren in a folder of its own, and return the file. Its review needs no git."""
    folder = Path(tempfile.mkdtemp(prefix="tour-", dir=home)) / "wren"
    file = PersonaFile(folder / "SOUL.md")
    _save(file, Path(__file__).with_name("wren.md").read_text(encoding="utf-8"), "you", "First draft")
    file.name_revision(1, _APPROVED)
    change_notes(folder, lambda notes: notes.set_base(_APPROVED))
    return file.path


def save_later_edits(path: Path) -> None:
    """Save the tuned word, and then a teammate's edit that loses a boundary."""
    _save_replaced(path, {FIRST_WORD: TUNED_WORD}, "you", f"Sound {TUNED_WORD}")
    _save_replaced(path, _TIDYING, "Sam", "Tidy the wording")


def _save_replaced(path: Path, replacements: Mapping[str, str], author: str, note: str) -> None:
    file = PersonaFile(path)
    text = file.load().text
    for old, new in replacements.items():
        text = text.replace(old, new)
    _save(file, text, author, note)


def _save(file: PersonaFile, text: str, author: str, note: str) -> None:
    os.environ["GIT_AUTHOR_NAME"] = author
    file.save(lambda *_: Change(Document(file.format, text), note=note, verbatim=True))
    os.environ["GIT_AUTHOR_NAME"] = "you"
