"""Records of the first release that are hard to have it write, such as an interrupted save."""

import base64
import hashlib
import json
import os
import sqlite3
from contextlib import closing

from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import change_settings, load_settings
from tests.store.samples import write
from tests.support import ADA, texts

SCHEMA = """
CREATE TABLE personas (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, disk_hash, git_head, pending);
CREATE TABLE blobs (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE revisions (persona, number, time, author, action, note, origin, PRIMARY KEY (persona, number));
CREATE TABLE revision_files (persona, number, name, hash, PRIMARY KEY (persona, number, name));
CREATE TABLE revision_names (persona, name, number, PRIMARY KEY (persona, name));
CREATE TABLE proposals (id TEXT PRIMARY KEY, persona, time, author, why, note, base_hash, hash);
CREATE TABLE audit (id INTEGER PRIMARY KEY, persona INTEGER, entry TEXT NOT NULL);
PRAGMA user_version = 1;
"""
EARLIER = ADA.replace("Ada  #", "Eve  #")
PROPOSED = ADA.replace("warm", "dry")


def hash_of(text):
    return hashlib.sha256(text.encode()).hexdigest()


def audit_entry(day, name):
    stamp = f"2024-01-0{day}T12:00:00.000000+00:00"
    return {"timestamp": stamp, "action": "save", "version": 4, "name": name, "details": {"changes": []}}


def test_a_history_with_a_save_that_was_cut_short(cli, persona, home):
    about = {"time": 2e8, "author": "Sam", "action": "save", "note": "Cut short", "backup": None}
    pending = json.dumps({"content": ADA, **about, "audit": [audit_entry(2, "Ada")]})
    rows = {
        "personas": [(1, os.fsencode(persona), hash_of(EARLIER), None, pending)],
        "blobs": [(hash_of(text), text.encode()) for text in (EARLIER, ADA, PROPOSED)],
        "revisions": [(1, 1, 1e8, "Sam", "save", "First", "")],
        "revision_files": [(1, 1, "", hash_of(EARLIER))],
        "revision_names": [(1, "shipped", 1)],
        "proposals": [("0a1b2c3d", 1, 2e8, "agent", "Drier", "", hash_of(ADA), hash_of(PROPOSED))],
        "audit": [(1, 1, json.dumps(audit_entry(1, "Eve")))],
    }
    with closing(sqlite3.connect(write(home, {"persona-tui/data/history.sqlite3": ""}))) as old, old:
        old.executescript(SCHEMA)
        for table, values in rows.items():
            old.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(values[0]))})", values)
    assert [row["note"] for row in cli("history", persona, "--json").json] == ["First", "Cut short"]
    assert [entry["name"] for entry in cli("log", persona, "--json").json] == ["Eve", "Ada"]
    assert [(p["id"], p["status"]) for p in cli("proposals", persona, "--json").json] == [
        ("0a1b2c3d", "pending")
    ]
    assert cli("restore", persona, "--to", "shipped").code == 0
    assert texts(persona) == [EARLIER, ADA, EARLIER.replace("version: 4", "version: 5")]


def test_a_draft(persona, home):
    record = {
        "version": 1,
        "path": str(persona),
        "time": 1e8,
        "saved": base64.b64encode(ADA.encode()).decode(),
        "source": EARLIER,
        "form": ["utf-8", "efbbbf", "\r\n"],
        "edits": {"tone": ["dry"]},
    }
    write(home, {"persona-tui/state/drafts/0123456789abcdef.json": json.dumps(record)})
    file = PersonaFile(persona)
    (kept,) = DraftKeeper(file).left_behind(file.load())
    wanted = "\ufeff" + EARLIER.replace("warm, direct", "dry").replace("\n", "\r\n")
    assert kept.draft.document.data == wanted.encode()


def test_settings(home):
    path = write(
        home, {"persona-tui/config/settings.yaml": (text := "version: 1\ntheme: nord\nbudget: 9,000\n")}
    )
    settings = load_settings()
    assert (settings.theme, settings.budget, settings.chat) == ("nord", 9000, {})
    change_settings({"chat": {"model": "small"}})
    assert path.read_text().startswith(text)
