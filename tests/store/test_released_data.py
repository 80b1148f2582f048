"""What the first release stored still opens whole.

Commit f20074e wrote everything in `released/`, with the folder at WRITTEN_AT: `home` is its
PERSONA_TUI_HOME, `work` holds the personas, and `answers` is what its commands printed.
`history.sql` is a dump of its database. Never edit them.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from persona_tui import IntentInterpreter, ResponseShaper
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.recent import recent_paths
from persona_tui.store.settings import load_settings
from tests.support import texts

WRITTEN_AT = "/tmp/fixture"
ADA = "work/personas/ada"

pytestmark = pytest.mark.filterwarnings("ignore::persona_tui.formats.text.GuessedEncodingWarning")


@pytest.fixture(autouse=True)
def root(home, tmp_path, monkeypatch):
    """A copy, with the stored paths changed to where it now is."""
    root = shutil.copytree(Path(__file__).with_name("released"), tmp_path / "copy", symlinks=True)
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
    return [{key: entry[key] for key in entry if key not in ("labels", "flags", "path")} for entry in entries]


def answer(name):
    return json.loads(Path("answers", f"{name}.json").read_text())


@pytest.mark.parametrize("command", ["history", "proposals", "test"])
def test_commands_answer_as_they_did(cli, command):
    assert released_keys(cli(command, ADA, "--json").json) == answer(command)


def test_the_audit_log(cli):
    # The template's entry names its persona by the old path, so it is not among this copy's.
    entries = [entry for entry in answer("log") if entry["action"] != "template.create"]
    assert cli("log", ADA, "--json").json == entries


@pytest.mark.parametrize("name", ["wren", "bob"])
def test_a_history_of_several_files_even_with_a_linked_one(cli, name):
    assert released_keys(cli("history", f"work/{name}", "--json").json) == answer(f"{name}-history")
    assert cli("restore", f"work/{name}", "--to", "1").code == 0
    assert not Path("work", name, "IDENTITY.md").exists()
    assert len(cli("history", f"work/{name}", "--json").json) == 3


def test_a_named_revision_and_a_template(cli):
    assert cli("restore", ADA, "--to", "shipped").code == 0
    assert texts(ADA)[-1] == texts(ADA)[1].replace("version: 3", "version: 5")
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
    assert settings.keys == {"app.save": "ctrl+w", "app.convert": "f11,ctrl+b"}
    assert recent_paths() == [root / ADA / "persona.yaml", root / "work/wren/SOUL.md"]


def test_behavior_rules():
    rules = f"{ADA}/behavior.yaml"
    assert IntentInterpreter(rules=rules).extract_urgency("code amber") == "high"
    assert ResponseShaper(rules=rules).shape_response("Long story short, it works.") == "It works."
