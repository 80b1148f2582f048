"""What each release stored still opens whole.

Commit f20074e wrote `released/`, and commit 440022f wrote `released/440022f/`, each with the folder at
WRITTEN_AT: `home` is its PERSONA_TUI_HOME, `work` holds the personas, and `answers` is what its commands
printed. `history.sql` is a dump of its database. Never edit them.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from persona_tui import IntentInterpreter, ResponseShaper
from persona_tui.library import archive
from persona_tui.store.history.database import SCHEMA_VERSION, connect
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.recent import recent_paths
from persona_tui.store.settings import load_settings
from tests.support import texts

WRITTEN_AT = "/tmp/fixture"
ADA = "work/personas/ada"
REVIEWER = "work/project/.claude/agents/reviewer.md"
RETIRED = "work/project/.claude/agents/.archive/retired.md"
TESTER = "work/project/.codex/agents/tester.toml"
RELEASED = Path(__file__).with_name("released")
FOLDERS = {"f20074e": RELEASED, "440022f": RELEASED / "440022f"}

with_coding_agents = pytest.mark.parametrize("release", ["440022f"])

pytestmark = pytest.mark.filterwarnings("ignore::persona_tui.syntax.decoding.GuessedEncodingWarning")


@pytest.fixture(params=FOLDERS)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def root(release, home, tmp_path, monkeypatch):
    """A copy, with the stored paths changed to where it now is."""
    root = shutil.copytree(FOLDERS[release], tmp_path / "copy", symlinks=True)
    with closing(sqlite3.connect(root / "home/data/history.sqlite3")) as database, database:
        database.executescript((root / "history.sql").read_text("utf-8"))
        query = "UPDATE personas SET path = CAST(replace(CAST(path AS TEXT), ?, ?) AS BLOB)"
        database.execute(query, (WRITTEN_AT, os.fspath(root)))
    for record in (root / "home/state").rglob("*.json"):
        record.write_text(record.read_text().replace(WRITTEN_AT, os.fspath(root)))
    monkeypatch.setenv("PERSONA_TUI_HOME", os.fspath(root / "home"))
    monkeypatch.chdir(root)
    return root


def released_keys(entries):
    result = []
    for entry in entries:
        result.append({key: entry[key] for key in entry if key not in ("labels", "flags", "path")})
    return result


def answer(name):
    return json.loads(Path("answers", f"{name}.json").read_text())


@pytest.mark.parametrize("command", ["history", "proposals", "test"])
def test_commands_answer_as_they_did(cli, command):
    assert released_keys(cli(command, ADA, "--json").json) == released_keys(answer(command))


def test_the_audit_log(cli):
    # The template's entry names its persona by the old path, so it is not among this copy's.
    entries = [entry for entry in answer("log") if entry["action"] != "template.create"]
    assert cli("log", ADA, "--json").json == entries


@pytest.mark.parametrize("name", ["wren", "bob"])
def test_a_history_of_several_files_even_with_a_linked_one(cli, name):
    assert released_keys(cli("history", f"work/{name}", "--json").json) == released_keys(
        answer(f"{name}-history")
    )
    assert cli("restore", f"work/{name}", "--to", "1").code == 0
    assert not Path("work", name, "IDENTITY.md").exists()
    assert len(cli("history", f"work/{name}", "--json").json) == 3


def test_a_named_revision_and_a_template(cli):
    next_version = PersonaFile(ADA).load().version + 1
    assert cli("restore", ADA, "--to", "shipped").code == 0
    assert texts(ADA)[-1] == texts(ADA)[1].replace("version: 3", f"version: {next_version}")
    assert "on-call" in [template["name"] for template in cli("template", "list", "--json").json]


@pytest.mark.parametrize(
    ("path", "field", "value"),
    [
        (ADA, "identity_description", "Ada is halfway through a sent"),
        ("work/wren", "name", "Tern"),
        ("work/bob", "name", "Bobby"),
    ],
)
def test_drafts(path, field, value):
    file = PersonaFile(path)
    (kept,) = DraftKeeper(file).left_behind(file.load())
    assert kept.draft.saved == file.load()
    assert kept.draft.document.values == {**file.load().values, field: value}


def test_settings_and_recent_files(root):
    settings = load_settings()
    assert (settings.theme, settings.budget, settings.chat["model"]) == ("nord", 9000, "small")
    assert settings.keys == {"app.save": "ctrl+w", "app.export": "f11,ctrl+b"}
    assert recent_paths() == [root / ADA / "persona.yaml", root / "work/wren/SOUL.md"]


def test_behavior_rules():
    rules = f"{ADA}/behavior.yaml"
    assert IntentInterpreter(rules=rules).extract_urgency("code amber") == "high"
    assert ResponseShaper(rules=rules).shape_response("Long story short, it works.") == "It works."


def test_the_database_is_migrated_with_every_row_as_it_was(root):
    with closing(sqlite3.connect(root / "home/data/history.sqlite3")) as database:
        before = list(database.iterdump())
    with connect() as database:
        assert list(database.iterdump()) == before
        assert database.execute("PRAGMA user_version").fetchone() == (SCHEMA_VERSION,)


@with_coding_agents
@pytest.mark.parametrize("path", [REVIEWER, RETIRED, TESTER])
def test_the_history_of_a_coding_agent(cli, path):
    expected = released_keys(answer(f"{Path(path).stem}-history"))
    assert released_keys(cli("history", path, "--json").json) == expected
    first, last = texts(path)
    assert Path(path).read_text() == last != first
    assert cli("restore", path, "--to", "1").code == 0
    assert Path(path).read_text() == first


@with_coding_agents
def test_the_draft_of_a_coding_agent():
    file = PersonaFile(REVIEWER)
    (kept,) = DraftKeeper(file).left_behind(file.load())
    assert kept.draft.document.text == file.load().text.replace("Reviews diffs", "Reviews every diff")


@with_coding_agents
def test_an_archived_agent_comes_back_with_its_history():
    before = texts(RETIRED)
    file = PersonaFile(RETIRED)
    assert archive.is_archived(file)
    archive.toggle(file)
    live = Path(REVIEWER).with_name("retired.md")
    assert live.read_text() == before[-1] and texts(live) == before and not Path(RETIRED).exists()
