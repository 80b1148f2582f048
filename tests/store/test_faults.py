import itertools
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from persona_tui import PersonaManager
from persona_tui.store import locks, save
from persona_tui.store.history import database
from persona_tui.store.locks import locked
from tests.store.faulty import run_with_fault
from tests.support import ADA, leftovers, revisions, texts


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize(
    "command",
    [
        ["edit", "--name", "New"],
        pytest.param(["restore", "--to", "1"], marks=pytest.mark.slow),
        pytest.param(["rollback"], marks=pytest.mark.slow),
    ],
    ids=lambda command: command[0],
)
def test_a_fault_at_any_step_leaves_the_old_or_the_new_state_whole(
    persona, cli, home, tmp_path, command, fault
):
    for number in range(6):
        cli("edit", persona, "--name", f"Ada{number}")
    folders = {persona.parent: tmp_path / "folder", home: tmp_path / "home"}
    for folder, copy in folders.items():
        shutil.copytree(folder, copy)

    def state():
        history = texts(persona)  # The next run, which recovers.
        manager = PersonaManager(persona)
        backups = [path.read_text() for path in manager.list_backups()][-5:]
        actions = (
            [revision.action for revision in revisions(persona)],
            [e["action"] for e in manager.get_audit_log()],
        )
        return persona.read_text(), history, actions, backups

    old = state()
    cli(*command, persona)
    new = state()
    outcomes = set()
    for step in itertools.count():
        for folder, copy in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        code = run_with_fault([*command, persona], step, fault)
        if code is None:
            break
        assert persona.read_text() in (old[0], new[0])
        now = state()
        assert now in {0: [new], 1: [old], -9: [old, new]}[code], step
        assert not leftovers(persona.parent)
        outcomes.add(now == new)
    assert outcomes == {True, False} and step > 20


WRITER = """
import sys
from persona_tui.cli.main import commands
for n in range(100):
    commands.main(["edit", sys.argv[1], "--add", f"boundaries={sys.argv[2]}{n}"], standalone_mode=False)
"""


def test_two_writers_lose_nothing(persona):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, persona, name], stdout=subprocess.DEVNULL)
        for name in "ab"
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    manager = PersonaManager(persona)
    added = {f"{name}{number}" for name, number in itertools.product("ab", range(100))}
    assert set(manager.get_persona().boundaries) > added
    assert (manager.version, len(revisions(persona)), len(manager.get_audit_log())) == (204, 201, 200)


def test_a_writer_without_our_lock_is_not_overwritten(persona, cli, monkeypatch):
    monkeypatch.setattr(save.git, "identity", lambda _: str(persona.write_text("name: Theirs\n")))
    assert "changed while it was being saved" in cli("edit", persona, "--name", "Mine").err
    assert persona.read_text() == "name: Theirs\n" and not PersonaManager(persona).list_backups()


def test_a_held_lock_is_a_clear_refusal(persona, cli, monkeypatch):
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0.05)
    with locked(persona.parent), ThreadPoolExecutor() as other:
        assert "another program is saving" in other.submit(cli, "edit", persona, "--name", "Bob").result().err
    assert cli("edit", persona, "--name", "Bob").code == 0


def test_a_read_only_folder(persona, cli, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("persona_tui.store.history.backups.write_atomically", refuse)
    result = cli("edit", persona, "--name", "Bob")
    assert result.code == 1 and "Permission denied; check the permissions" in result.err
    assert persona.read_text() == ADA and len(revisions(persona)) == 1


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        ("BEGIN EXCLUSIVE", "has locked the history"),
        ("PRAGMA user_version = 99", "a newer persona-tui"),
        ("DROP TABLE blobs", "is damaged"),
    ],
)
def test_trouble_with_the_history_refuses_the_save_and_still_reads(persona, cli, monkeypatch, harm, words):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.05)
    with database.connect():
        pass
    with closing(sqlite3.connect(database.database_path())) as other:
        other.execute(harm)
        result = cli("edit", persona, "--name", "Bob")
        assert result.code == 1 and words in result.err and "history.sqlite3" in result.err
        assert cli("show", persona).code == 0 and persona.read_text() == ADA


def test_a_torn_audit_line_spoils_no_other(persona, cli):
    persona.with_name("persona_audit.jsonl").write_text('[1]\n{"action": "save"}\n{"timestamp": "20')
    cli("edit", persona, "--name", "Bob")
    assert [entry.get("name") for entry in cli("log", persona, "--json").json] == [None, "Bob"]
    assert cli("log", persona).code == 0
