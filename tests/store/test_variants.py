"""Each draft that got a reply is kept once, and can be read back whole."""

from persona_tui.store import variants
from persona_tui.store.variants import keep_variant, load_variants
from tests.support import ADA, document

SAVED = document(ADA)


def test_each_text_is_kept_once(persona):
    gruff = document(ADA.replace("warm", "gruff"))
    for draft in (SAVED, gruff, SAVED, gruff):
        keep_variant(persona, draft, SAVED)
    first, second = load_variants(persona, SAVED)
    assert (first.number, first.name, first.document) == (1, "as saved", SAVED)
    assert (second.number, second.document) == (2, gruff) and "gruff" in second.name
    assert load_variants(persona.with_name("other.yaml"), SAVED) == []


def test_the_oldest_go_first(persona, monkeypatch):
    monkeypatch.setattr(variants, "MAX_VARIANTS", 2)
    for tone in ("dry", "calm", "gruff"):
        keep_variant(persona, document(ADA.replace("warm", tone)), SAVED)
    assert [variant.number for variant in load_variants(persona, SAVED)] == [2, 3]
