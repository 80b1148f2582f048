from persona_tui.edits.draft import Draft
from persona_tui.edits.undo import UndoStack
from tests.support import ADA, document

DRAFT = Draft.of(document(ADA))


def test_a_draft_over_the_size_limit_keeps_its_text_and_cannot_be_saved():
    draft = DRAFT.with_value("name", "🦉" * 300_000)
    assert "limit of 1 MB" in draft.document.error.problem and len(draft.values["name"]) == 300_000


def test_undo_keeps_an_outside_edit_that_came_after_the_step():
    stack = UndoStack()
    renamed = DRAFT.with_value("name", "Bob")
    stack.record(DRAFT, renamed, "name", is_typing=False)
    on_disk = DRAFT.saved.with_values({"tone": ("dry",)})
    undone = stack.undo(renamed.onto(on_disk, lambda _: "mine"))
    assert (undone.draft.document, undone.place) == (on_disk, "name")
    assert stack.redo(undone.draft).draft.document == on_disk.with_values({"name": "Bob"})
