"""A reviewer's notes are private and bounded, and nothing that was stored is overwritten unread."""

import sys

import pytest

from persona_tui.store import review_notes
from persona_tui.store.review_notes import Reason, change_notes, load_notes, notes_path

REASON = Reason("a.md", typed="Needed for", accepted="Needed")


def test_each_change_is_made_to_what_is_stored_for_that_repository(tmp_path):
    change_notes(tmp_path, lambda notes: notes.set_base("release"))
    change_notes(tmp_path, lambda notes: notes.set_reason("id", REASON))
    notes = load_notes(tmp_path)
    assert (notes.base, notes.reasons) == ("release", {"id": REASON})
    assert load_notes(tmp_path / "other").base == ""
    assert sys.platform == "win32" or notes_path(tmp_path).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", ["", "{", "[]", '{"version": 2}', '{"version": 1, "base": "", "seen": 3}'])
def test_notes_that_cannot_be_read_are_set_aside(tmp_path, text):
    path = notes_path(tmp_path)
    path.parent.mkdir(parents=True)
    path.write_text(text)
    assert load_notes(tmp_path).is_damaged
    change_notes(tmp_path, lambda notes: notes.set_base("main"))
    assert load_notes(tmp_path).base == "main"
    assert [damaged.read_text() for damaged in path.parent.glob("*.damaged")] == [text]


def test_the_oldest_go_first(tmp_path, monkeypatch):
    monkeypatch.setattr(review_notes, "MAX_REASONS", 2)
    for risk_id in "abac":
        change_notes(tmp_path, lambda notes, risk_id=risk_id: notes.set_reason(risk_id, REASON))
    assert list(load_notes(tmp_path).reasons) == ["a", "c"]


def test_a_secret_in_a_reason_is_not_stored(tmp_path):
    reason = Reason("a.md", typed="It uses password: hunter2-Xk29fLq8zzP", accepted="")
    change_notes(tmp_path, lambda notes: notes.set_reason("id", reason))
    assert "hunter2" not in notes_path(tmp_path).read_text()
