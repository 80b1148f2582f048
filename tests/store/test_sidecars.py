import pytest

from persona_tui import PersonaError
from persona_tui.store.sidecars import add_filler, add_signal


def test_a_phrase_joins_what_the_author_wrote(tmp_path):
    path = tmp_path / "behavior.yaml"
    path.write_text("Signals:  # ours\n  Urgency:\n    high: code red\n")
    add_signal(path, "urgency", "high", "no")
    add_signal(path, "tone", "casual", "yo")
    assert path.read_text() == (
        'Signals:  # ours\n  Urgency:\n    high:\n      - code red\n      - "no"\n'
        "  tone:\n    casual:\n      - yo\n"
    )


def test_a_new_file_has_a_version_and_a_bad_phrase_changes_nothing(tmp_path):
    path = tmp_path / "behavior.yaml"
    add_filler(path, "Stay  frosty")
    with pytest.raises(PersonaError, match="200"):
        add_filler(path, "x" * 300)
    assert path.read_text() == "version: 1\nstrip:\n  - Stay frosty\n"
