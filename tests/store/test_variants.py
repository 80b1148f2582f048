"""Each draft that got a reply is kept once, and can be read back whole."""

import base64
import json

from persona_tui.edits.variants import changes_since, matching_variant, with_changes
from persona_tui.model import markers
from persona_tui.store import variants
from persona_tui.store.variants import clear_variants, keep_variant, load_variants
from tests.support import ADA, document

SAVED = document(ADA)


def test_each_text_is_kept_once(persona):
    gruff = document(ADA.replace("warm", "gruff"))
    for draft in (SAVED, gruff, SAVED, gruff):
        keep_variant(persona, draft, SAVED)
    first, second = load_variants(persona, SAVED)
    assert (first.number, first.name, first.document) == (1, "starting text", SAVED)
    assert (second.number, second.document) == (2, gruff) and "gruff" in second.name
    assert load_variants(persona.with_name("other.yaml"), SAVED) == []


def test_the_oldest_go_first(persona, monkeypatch):
    monkeypatch.setattr(variants, "MAX_VARIANTS", 2)
    for tone in ("dry", "calm", "gruff"):
        keep_variant(persona, document(ADA.replace("warm", tone)), SAVED)
    assert [variant.number for variant in load_variants(persona, SAVED)] == [2, 3]


def test_clearing_leaves_none(persona):
    keep_variant(persona, SAVED, SAVED)
    clear_variants(persona)
    assert load_variants(persona, SAVED) == []


def test_a_key_is_not_stored_and_comes_back_in_the_next_run(persona, monkeypatch):
    key = "sk-ant-api03-" + "Zq7xW2mK9pL4vB8n" * 4
    saved = document(f"{ADA}# {key}\n")
    gruff = document(saved.text.replace("warm", "gruff"))
    keep_variant(persona, gruff, saved)
    record = json.loads((variants.folder_of(persona) / "1.json").read_text())
    assert key.encode() not in base64.b64decode(record["data"]) + base64.b64decode(record["base"])
    monkeypatch.setattr(markers, "UNSAVED_SALT", b"another run".ljust(32))
    [variant] = load_variants(persona, saved)
    assert (variant.document, variant.base) == (gruff, saved)


def test_saving_a_variant_is_not_a_later_change(persona):
    dry = document(ADA.replace("warm", "dry"))
    gruff = document(ADA.replace("warm", "gruff"))
    keep_variant(persona, dry, SAVED)
    kept = keep_variant(persona, gruff, SAVED)
    saved = gruff.with_values({"version": gruff.version + 1})
    assert matching_variant(kept, saved) == kept[1]
    assert changes_since(kept[0], kept, saved) == []


def test_an_outside_edit_is_found_and_merged_even_after_later_variants(persona):
    dry = document(ADA.replace("warm", "dry"))
    renamed = SAVED.with_values({"name": "Grace"})
    gruff = document(renamed.text.replace("warm", "gruff"))
    keep_variant(persona, dry, SAVED)
    kept = keep_variant(persona, gruff, renamed)
    changes = changes_since(kept[0], kept, saved=gruff)
    assert changes == [(SAVED, renamed)]
    assert with_changes(dry, changes) == dry.with_values({"name": "Grace"})
