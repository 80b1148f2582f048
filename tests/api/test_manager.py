import json
import os
import re
import stat

import pytest

import persona_tui
from persona_tui import PersonaConfig, PersonaError, PersonaManager
from tests.support import ADA, missy_folder, revisions, texts


def rename(manager, *names):
    for name in names:
        manager.update(name=name)
        manager.save()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_public_names():
    assert all(getattr(persona_tui, name).__name__ == name for name in persona_tui.__all__)
    assert len(persona_tui.__all__) == 7


def test_a_missing_file_gives_the_defaults_and_saves_as_version_2(home):
    manager = PersonaManager()
    assert manager.get_persona() == PersonaConfig() and not list(home.iterdir())
    assert (manager.rollback(), manager.diff(), manager.list_backups()) == (None, "", [])
    manager.save()
    assert PersonaManager().get_persona() == PersonaConfig(version=2)
    assert (mode(manager.path), mode(manager.path.parent)) == (0o600, 0o700)


def test_missys_own_file_is_the_default_if_it_exists(home):
    (home / ".missy").mkdir()
    (home / ".missy/persona.yaml").write_text(ADA)
    assert PersonaManager().get_persona().name == "Ada"


@pytest.mark.parametrize("field", ["version", "nmae", "self"])
def test_update_lists_the_valid_fields(persona, field):
    with pytest.raises(
        ValueError,
        match=r"name, identity_description, tone.*boundaries, profile, routing, capabilities, presentation$",
    ):
        PersonaManager(persona).update(**{field: 1})


@pytest.mark.parametrize(
    "update",
    [{"tone": "warm"}, {"tone": [1]}, {"tone": None}, {"identity_description": ["x"]}, {"tone": ["\ud800"]}],
)
def test_a_wrong_type_is_refused_and_nothing_is_applied(persona, update):
    manager = PersonaManager(persona)
    with pytest.raises(ValueError, match=next(iter(update))):
        manager.update(name="Bob", **update)
    assert manager.get_persona().name == "Ada"


def test_get_persona_is_a_copy_and_follows_the_file(persona):
    manager = PersonaManager(str(persona))
    manager.get_persona().tone.append("x")
    persona.write_text(ADA.replace("warm", "cool"))
    assert manager.get_persona().tone == ["cool", "direct"]


def test_a_save_keeps_the_rest_backs_up_and_audits(persona):
    manager = PersonaManager(persona_path=persona)
    manager.update(tone=["dry"])
    manager.save()
    assert persona.read_text() == ADA.replace("warm, direct", "dry").replace("version: 4", "version: 5")
    (backup,) = manager.list_backups()
    assert backup.read_text() == ADA and re.fullmatch(r"persona\.yaml\.\d{8}_\d{6}", backup.name)
    assert "-tone: [warm, direct]\n+tone: [dry]\n" in manager.diff()
    log = persona.with_name("persona_audit.jsonl")
    entry = json.loads(log.read_text())
    assert [entry] == manager.get_audit_log()
    assert re.fullmatch(r"[\d-]+T[\d:]+\.\d{6}\+00:00", entry.pop("timestamp"))
    changes = [{"path": "tone", "old": ["warm", "direct"], "new": ["dry"]}]
    assert entry == {"action": "save", "version": 5, "name": "Ada", "details": {"changes": changes}}
    assert [mode(path) for path in (persona, backup, log, manager.backup_dir)] == [0o600, 0o600, 0o600, 0o700]


def test_twelve_saves_keep_five_backups_in_missys_order_and_every_revision(persona):
    manager = PersonaManager(persona)
    rename(manager, *(f"Save{n}" for n in range(1, 13)))
    backups = manager.list_backups()
    assert [re.search(r"Save(\d+)", path.read_text())[1] for path in backups] == ["7", "8", "9", "10", "11"]
    assert backups == sorted(manager.backup_dir.iterdir(), key=os.path.getmtime)
    assert len(revisions(persona)) == 13 and "Save3 " in texts(persona)[3]


def test_rollback_is_verbatim_by_name_and_undoes_itself(persona):
    manager = PersonaManager(persona)
    rename(manager, "One", "Two")
    oldest, newest = manager.list_backups()
    os.utime(oldest, (4e9, 4e9))
    assert (
        manager.rollback() == newest and persona.read_bytes() == newest.read_bytes() and manager.version == 5
    )
    assert manager.get_audit_log()[-1]["details"]["from_backup"] == newest.name
    manager.rollback()
    assert manager.get_persona().name == "Two"


def test_a_backup_from_the_future_does_not_outrank_new_ones(persona):
    manager = PersonaManager(persona)
    manager.backup_dir.mkdir()
    (manager.backup_dir / "persona.yaml.29990101_000000").write_text("name: Future\n")
    rename(manager, "One")
    manager.rollback()
    assert persona.read_text() == ADA


def test_reset_keeps_counting_and_keeps_comments(persona):
    manager = PersonaManager(persona)
    manager.reset()
    assert manager.get_persona() == PersonaConfig(version=5) and "# keep" in persona.read_text()
    assert [entry["action"] for entry in manager.get_audit_log()] == ["save", "reset"]


def test_two_personas_in_one_folder_stay_apart(tmp_path):
    ada, bob = (PersonaManager(tmp_path / name) for name in ("ada.yaml", "bob.yaml"))
    rename(ada, "Ada", "Adele")
    rename(bob, *(f"Bob{n}" for n in range(7)))
    ada.rollback()
    assert (ada.get_persona().name, bob.get_persona().name) == ("Ada", "Bob6")
    assert [entry["name"] for entry in ada.get_audit_log()] == ["Ada", "Adele", "Ada"]


def test_a_link_is_written_through(persona, tmp_path):
    link = tmp_path / "link.yaml"
    link.symlink_to(persona)
    rename(PersonaManager(link), "Bob")
    assert link.is_symlink() and "Bob" in persona.read_text() and len(revisions(persona)) == 2


def test_a_broken_file_raises_and_is_never_overwritten(persona):
    manager = PersonaManager(persona)
    persona.write_text("tone: [warm")
    for attempt in (manager.save, manager.get_persona, lambda: PersonaManager(persona)):
        with pytest.raises(PersonaError, match=re.escape(f"{persona}:1:7: ")):
            attempt()
    assert persona.read_text() == "tone: [warm"


def test_two_managers_merge_or_are_refused_and_can_try_again(persona):
    one, other = PersonaManager(persona), PersonaManager(persona)
    rename(one, "One")
    other.update(tone=["dry"])
    other.save()
    one.update(tone=["calm"], name="Uno")
    with pytest.raises(PersonaError, match="another writer changed tone"):
        one.save()
    one.update(tone=[*one.get_persona().tone, "calm"])
    one.save()
    assert (other.get_persona().name, other.get_persona().tone) == ("Uno", ["dry", "calm"])


def test_a_likely_key_warns(persona):
    with pytest.warns(UserWarning, match="API key"):
        rename(PersonaManager(persona), "sk-" + "aB3" * 9)


def test_a_folder_that_missy_wrote(tmp_path):
    manager = PersonaManager(missy_folder(tmp_path / "missy"))
    before = manager.path.read_text()
    rename(manager, "Ada")
    assert manager.path.read_text() == before.replace("version: 2\nname: Missy", "version: 3\nname: Ada")
    assert [entry["action"] for entry in manager.get_audit_log()] == ["save", "save", "rollback", "save"]
    assert [revision.action for revision in revisions(manager.path)] == ["backup", "backup", "found", "save"]


def test_a_save_never_brings_back_a_boundary_that_another_writer_deleted(persona):
    mover, deleter = PersonaManager(persona), PersonaManager(persona)
    first, *others = mover.get_persona().boundaries
    mover.update(boundaries=[*others, first])
    deleter.update(boundaries=others)
    deleter.save()
    with pytest.raises(PersonaError, match="another writer changed boundaries"):
        mover.save()
    assert deleter.get_persona().boundaries == others
