"""A marker gives no way to guess its password, and stays the same for one user."""

import stat
import subprocess
import sys

import pytest

from persona_tui.model.markers import MARKER, marker_for, salt_path
from tests.support import ADA, revisions

PASSWORD = "hunter22"
WITH_PASSWORD = f"{ADA}# DB_PASSWORD={PASSWORD}\n"


def run_apart(*arguments):
    """Run a command in a new process, which has an unsaved salt of its own. Return what it prints."""
    command = [sys.executable, "-m", "persona_tui", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return result.stdout


def test_another_user_gets_another_marker_and_a_dry_run_saves_no_salt(cli, persona, home):
    dry_run = ("edit", persona, "--force", "--dry-run", "--add", f"boundaries=Use DB_PASSWORD={PASSWORD}")
    (their_marker,) = set(MARKER.findall(run_apart(*dry_run)))
    (our_marker,) = set(MARKER.findall(cli(*dry_run).out))
    assert our_marker == marker_for(PASSWORD) != their_marker
    assert not list(home.iterdir())


def test_the_salt_that_another_process_saved_is_used_from_then_on(cli, persona, home):
    persona.write_text(WITH_PASSWORD)
    unsaved_marker = marker_for(PASSWORD)
    run_apart("edit", persona, "--name", "Bob")
    assert marker_for(PASSWORD) != unsaved_marker
    assert len(revisions(persona)) == 2
    restored = cli("restore", persona, "--to", "1")
    assert restored.code == 0 and "secret" not in restored.err and PASSWORD in persona.read_text()
    assert stat.S_IMODE(salt_path().stat().st_mode) == 0o600
    assert salt_path().read_bytes() not in salt_path().with_name("history.sqlite3").read_bytes()


@pytest.mark.parametrize("damaged_salt", [None, b"short"])
def test_a_lost_salt_loses_no_password(cli, persona, damaged_salt):
    persona.write_text(WITH_PASSWORD)
    run_apart("edit", persona, "--name", "Bob")
    salt_path().unlink()
    if damaged_salt:
        salt_path().write_bytes(damaged_salt)
    assert cli("restore", persona, "--to", "1").code == 0
    assert "name: Ada" in persona.read_text() and f"DB_PASSWORD={PASSWORD}" in persona.read_text()
    assert len(salt_path().read_bytes()) == 32
