"""A reviewer's notes are private and bounded, and nothing that was stored is overwritten unread."""

import json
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


def stored_with(root, accepted):
    change_notes(root, lambda notes: notes.set_reason("id", REASON))
    path = notes_path(root)
    path.write_text(path.read_text().replace('"Needed"', json.dumps(accepted)))
    return load_notes(root)


@pytest.mark.parametrize("accepted", [None, False, 0, []])
def test_a_reason_that_is_no_text_accepts_nothing(tmp_path, accepted):
    notes = stored_with(tmp_path, accepted)
    assert notes.is_damaged and not notes.reasons


@pytest.mark.parametrize(("stored", "reason"), [("a\r\nb", "a b"), (" \t", ""), ("a\0", "a␀")])
def test_a_stored_reason_is_read_as_one_line_that_is_safe_to_paste(tmp_path, stored, reason):
    assert stored_with(tmp_path, stored).reasons["id"].accepted == reason


def test_the_oldest_go_first(tmp_path, monkeypatch):
    monkeypatch.setattr(review_notes, "MAX_REASONS", 2)
    for risk_id in "abac":
        change_notes(tmp_path, lambda notes, risk_id=risk_id: notes.set_reason(risk_id, REASON))
    assert list(load_notes(tmp_path).reasons) == ["a", "c"]


def test_a_secret_in_a_reason_is_not_stored(tmp_path):
    reason = Reason("a.md", typed="It uses password: hunter2-Xk29fLq8zzP", accepted="")
    change_notes(tmp_path, lambda notes: notes.set_reason("id", reason))
    assert "hunter2" not in notes_path(tmp_path).read_text()
