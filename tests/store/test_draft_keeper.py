import json

from persona_tui.edits.draft import Draft
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.reader import PersonaReader
from tests.support import ADA, document

DRAFT = Draft.of(document(ADA))


def test_two_apps_keep_a_draft_each_and_a_moved_file_finds_them(persona):
    for name in ("One", "Two"):
        DraftKeeper(PersonaReader(persona)).keep(DRAFT.with_value("name", name))
    moved = persona.rename(persona.with_name("moved.yaml"))
    kept = DraftKeeper(PersonaReader(moved)).left_behind(DRAFT.saved)
    assert [entry.draft.values["name"] for entry in kept] == ["Two", "One"]


def test_a_broken_source_is_kept_as_it_is(persona):
    draft = DRAFT.with_document(DRAFT.source.with_text("tone: [\x1b"))
    DraftKeeper(PersonaReader(persona)).keep(draft)
    kept = DraftKeeper(PersonaReader(persona)).left_behind(DRAFT.saved)
    assert [entry.draft for entry in kept] == [draft]


def test_a_newer_or_damaged_draft_file_is_left_where_it_is(persona):
    keeper = DraftKeeper(PersonaReader(persona))
    keeper.keep(DRAFT.with_value("name", "One"))
    keeper.path.write_text(json.dumps(json.loads(keeper.path.read_text()) | {"version": 2}))
    keeper.path.with_name("torn.json").write_text("{")
    assert DraftKeeper(PersonaReader(persona)).left_behind(DRAFT.saved) == []
    assert len(list(keeper.path.parent.iterdir())) == 2
