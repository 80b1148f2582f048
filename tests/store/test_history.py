import shutil
import sqlite3
from contextlib import closing

import pytest
import yaml

from persona_tui.store.history.database import database_path
from tests.support import ADA, commit, git, revisions, texts


def story(path):
    return [(revision.action, revision.author, revision.note) for revision in revisions(path)]


def save_as_missy(path, name, stamp):
    path.with_name("persona.d").mkdir(exist_ok=True)
    shutil.copy2(path, path.with_name("persona.d") / f"persona.yaml.29990101_{stamp}")
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | {"name": name}))


@pytest.mark.parametrize("table", ["revisions", "revision_files", "blobs", "audit"])
def test_the_database_refuses_to_change_the_past(persona, cli, table):
    cli("edit", persona, "--name", "Bob")
    with closing(sqlite3.connect(database_path())) as database:
        column = database.execute(f"SELECT * FROM {table}").description[0][0]
        for statement in (
            "DELETE FROM {0}",
            "UPDATE {0} SET {1} = {1}",
            "REPLACE INTO {0} SELECT * FROM {0}",
        ):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                database.execute(statement.format(table, column))


def test_the_author_is_the_git_identity_else_the_login_name(persona, cli, home):
    cli("edit", persona, "--add", "tone=dry")
    (home / ".gitconfig").write_text("[user]\nname = Reviewer\n")
    cli("edit", persona, "--name", "Bob", "--note", "why")
    assert story(persona)[1:] == [("save", "tester", "Tone: +dry"), ("save", "Reviewer", "why")]


def test_taking_turns_with_missy_records_each_state_once(persona, cli):
    cli("edit", persona, "--name", "One")
    save_as_missy(persona, "Two", "000001")
    save_as_missy(persona, "Three", "000002")
    assert "dropped 3 comments" in cli("edit", persona, "--name", "Four").err
    assert [yaml.safe_load(text)["name"] for text in texts(persona)] == ["Ada", "One", "Two", "Three", "Four"]
    assert [action for action, *_ in story(persona)] == ["found", "save", "backup", "outside", "save"]


def test_a_clone_shows_its_commits_through_a_rename(persona, tmp_path):
    folder = persona.parent
    git(folder, "init")
    commit(persona, ADA, "Add Ada\n\nAt last.", author="Ödön", date="2020-01-01T00:00:00Z")
    (folder / "sub dir").mkdir()
    persona.unlink()
    moved = folder / "sub dir/ådå*.yaml"
    moved.write_text(ADA)
    commit(folder / "other.txt", "x", "Move", date="2021-01-01T00:00:00Z")
    commit(moved, ADA.replace("warm", "cool"), "", date="2019-01-01T00:00:00Z", check=False)
    git(folder, "commit", "--allow-empty-message", "-m", "", date="2019-01-01T00:00:00Z")
    git(tmp_path, "clone", folder, "clone")
    clone = tmp_path / "clone" / moved.relative_to(folder)
    expected = [
        ("commit", "Ödön", "Add Ada\n\nAt last."),
        ("commit", "Reviewer", "Move"),
        ("commit", "Reviewer", ""),
    ]
    assert story(clone) == story(clone) == expected
    assert revisions(clone)[0].iso_time.startswith("2020-01-01") and "cool" in texts(clone)[-1]


def test_a_commit_found_late_is_listed_by_its_time(persona, cli):
    cli("edit", persona, "--name", "Bob")
    git(persona.parent, "init")
    commit(persona, ADA.replace("warm", "cool"), "Long ago")
    assert [(revision.number, revision.action) for revision in revisions(persona)] == [
        (3, "commit"),
        (1, "found"),
        (2, "save"),
        (4, "outside"),
    ]


def test_a_merge_that_resolves_a_conflict_is_a_revision(persona):
    folder = persona.parent
    git(folder, "init", "--initial-branch", "main")
    commit(persona, ADA, "Start")
    git(folder, "checkout", "-b", "side")
    commit(persona, ADA.replace("warm", "cool"), "Side", date="2024-01-02T00:00:00Z")
    git(folder, "checkout", "main")
    commit(persona, ADA.replace("warm", "hot"), "Main", date="2024-01-03T00:00:00Z")
    git(folder, "merge", "side", check=False)
    commit(persona, ADA.replace("warm", "mild"), "Merge", date="2024-01-04T00:00:00Z")
    assert [note for *_, note in story(persona)] == ["Start", "Side", "Main", "Merge"]


def test_a_moved_file_keeps_its_history_and_a_copy_starts_afresh(persona, cli, tmp_path):
    cli("edit", persona, "--name", "Bob")
    shutil.copy(persona, tmp_path / "copy.yaml")
    assert len(revisions(tmp_path / "copy.yaml")) == 1
    moved = persona.rename(tmp_path / "moved.yaml")
    assert len(revisions(moved)) == 2 and len(cli("log", moved, "--json").json) == 1


def test_a_deleted_or_broken_file_can_be_restored(persona, cli):
    cli("edit", persona, "--name", "Bob")
    persona.unlink()
    assert cli("restore", persona, "--to", "1").code == 0
    persona.write_text("tone: [")
    assert cli("restore", persona, "--to", "r1").code == 0
    assert persona.read_text() == ADA.replace("version: 4", "version: 7") and texts(persona)[3] == "tone: ["
    assert "r4 is broken" in cli("restore", persona, "--to", "4").err


@pytest.mark.parametrize("options", [[], ["--json"], ["--fields"]])
def test_diff_without_a_default_persona_does_not_claim_that_nothing_differs(cli, options):
    result = cli("diff", *options)
    assert result.code == 0
    assert result.err.splitlines()[-1] == "There is no file to compare."
    assert "differ" not in result.err
