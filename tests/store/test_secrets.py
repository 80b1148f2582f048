"""Keys stay out of all that is stored or reported, and stay in the user's file."""

import itertools
import json
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from persona_tui.formats.registry import registered
from persona_tui.library import proposals
from persona_tui.library.watching import Watch
from persona_tui.model.errors import PersonaError
from persona_tui.model.markers import MARKER, marker_for
from persona_tui.store.history import database, masking
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from tests.fake_keys import OPAQUE, PRIVATE_KEY, PRIVATE_KEY_LINE, TOKEN, TOKEN_2
from tests.store.faulty import run_with_fault
from tests.support import ADA, commit, git, leftovers, revisions, texts

AGENT = f"""\
---
name: helper
description: Helps with pull requests
mcpServers:
  - github:
      command: github-server
      env:
        GITHUB_TOKEN: {TOKEN}
        api_key: {OPAQUE}
---
Review the diff.

- Never push to main.
"""
PIECES = (TOKEN[4:16], TOKEN_2[4:16], OPAQUE[:12], PRIVATE_KEY_LINE[:16])


def assert_no_key(data):
    data = data.encode() if isinstance(data, str) else data.replace(b"\0", b"")
    assert [piece for piece in PIECES if piece.encode() in data] == []


def assert_nothing_stored(home):
    for path in home.rglob("*"):
        if path.is_file():
            assert_no_key(path.read_bytes())


def reports(cli, path):
    """Return all that the reporting commands print."""
    printed = ""
    commands = (["history"], ["blame"], ["log"], ["check"], ["proposals"], ["diff"])
    for command in (*commands, ["diff", "--from", "1"], ["diff", "--from", "1", "--fields"]):
        for form in ([], ["--json"]):
            result = cli(*command, path, *form)
            assert result.code == 0 or "secret" in result.out, result.err  # `check` fails a bad encoding.
            printed += result.out + result.err
    return printed


@pytest.fixture
def agent(tmp_path):
    path = tmp_path / "project/.claude/agents/helper.md"
    path.parent.mkdir(parents=True)
    path.write_text(AGENT)
    return path


@pytest.mark.filterwarnings("ignore::persona_tui.syntax.decoding.GuessedEncodingWarning")
@pytest.mark.parametrize(
    ("codec", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_a_restore_gives_back_every_byte(cli, agent, home, codec, newline):
    original = f"{AGENT}\nLe café est prêt.\n\n{PRIVATE_KEY}\n\nBe brief.\n".replace("\n", newline).encode(
        codec
    )
    agent.write_bytes(original)
    assert cli("edit", agent, "--add", "boundaries=Never merge.").code == 0
    assert_no_key(reports(cli, agent))
    assert cli("restore", agent, "--to", "1").code == 0
    assert agent.read_bytes() == original and len(revisions(agent)) == 3
    last = cli("blame", agent, "--json").json[-1]
    assert (last["text"], last["line"]) == ("Be brief.", len(original.decode(codec).splitlines()))
    assert_nothing_stored(home)


@pytest.mark.parametrize("data", [AGENT.encode("utf-16") + b"\xd8", AGENT.encode() + b"\xff\0"])
def test_a_file_that_is_not_valid_text(data):
    stored = masking.masked_data(data)
    assert_no_key(stored)
    assert stored[-1:] == data[-1:]


@pytest.mark.parametrize("name", ["card.json", "card.png", "card.charx"])
def test_a_card(cli, tmp_path, home, name):
    path = tmp_path / name
    formats = {format_class.layout.file_name: format_class for format_class in registered()}
    container = formats[name].container
    data = {"name": "Ada", "description": f"Use\n{TOKEN}", "extensions": {"api_key": OPAQUE}}
    card = json.dumps({"spec": "chara_card_v3", "spec_version": "3.0", "data": data}).encode()
    path.write_bytes(container.wrap(card, None) if container else card)
    original = PersonaFile(path).load().data
    assert cli("edit", path, "--name", "Bob").code == 0
    assert cli("restore", path, "--to", "1").code == 0
    assert PersonaFile(path).load().data == original
    assert_no_key(cli("diff", path, "--from", "2").out + cli("log", path, "--json").out)
    assert_nothing_stored(home)


def test_a_rotated_key_is_a_change_and_a_restore_keeps_the_new_one(cli, agent, home):
    cli("history", agent)
    agent.write_text(AGENT.replace(TOKEN, TOKEN_2).replace("the diff", "everything"))
    assert_no_key(reports(cli, agent))
    assert len(revisions(agent)) == 2
    assert f"+        GITHUB_TOKEN: {marker_for(TOKEN_2)}" in cli("diff", agent).out
    assert "1 secret changed since" in cli("restore", agent, "--to", "1").err
    assert agent.read_text() == AGENT.replace(TOKEN, TOKEN_2)
    assert_nothing_stored(home)


def test_a_key_is_not_given_to_another_server_or_replaced_by_a_marker(cli, agent):
    cli("history", agent)
    agent.write_text(other := AGENT.replace(TOKEN, TOKEN_2).replace("- github:", "- other:"))
    result = cli("restore", agent, "--to", "1")
    assert result.code == 1 and "would lose a secret" in result.err and agent.read_text() == other


def test_a_save_that_drops_a_key_says_so(cli, agent):
    agent.write_text(AGENT.replace(TOKEN, "${GITHUB_TOKEN}"))
    cli("history", agent)
    agent.write_text(AGENT)
    assert "no longer has 1 secret" in cli("restore", agent, "--to", "1").err


def test_undeleting_names_the_markers(cli, agent):
    cli("history", agent)
    agent.unlink()
    result = cli("restore", agent, "--to", "1")
    assert result.code == 0 and marker_for(TOKEN) in result.err and marker_for(OPAQUE) in result.err
    assert MARKER.findall(agent.read_text()) == [marker_for(TOKEN), marker_for(OPAQUE)]
    assert "put the key in its place" in cli("check", agent).out


def test_a_revert_keeps_the_keys_and_cannot_undo_a_rotation(cli, agent):
    cli("edit", agent, "--add", "boundaries=Never merge.")
    assert cli("revert", agent, "--revision", "2").code == 0 and agent.read_text() == AGENT
    agent.write_text(rotated := AGENT.replace(TOKEN, TOKEN_2))
    result = cli("revert", agent, "--revision", "4")
    assert result.code == 1 and "changed only a secret" in result.err and agent.read_text() == rotated


def test_a_repeated_or_shortened_key_is_restored_too(cli, agent):
    agent.write_text(original := f"{AGENT}\nThe key is {OPAQUE}, or {OPAQUE[:12]}… for short.\n")
    assert cli("edit", agent, "--replace", "the diff", "it all").code == 0
    assert cli("restore", agent, "--to", "1").code == 0 and agent.read_text() == original


def test_a_moved_file_keeps_its_history(cli, agent):
    cli("edit", agent, "--add", "boundaries=Never merge.")
    assert len(revisions(agent.rename(agent.with_name("moved.md")))) == 2


def test_commits_reviews_and_watching(cli, agent, home):
    git(agent.parents[2], "init")
    commit(agent, AGENT, f"Add {TOKEN} and {OPAQUE}")
    watch = Watch(None, PersonaFile(agent))
    list(watch.start())
    agent.write_text(AGENT.replace(TOKEN, TOKEN_2).replace("to main.", f"to main, except with {OPAQUE}."))
    (event,) = [*watch.poll(), *watch.poll()]
    assert event.flags
    assert_no_key(repr(event) + reports(cli, agent))
    for form in ([], ["--json"], ["--markdown"], ["--html"], ["--github"]):
        result = cli("review", agent.parents[2], *form)
        assert marker_for(OPAQUE) in result.out
        assert_no_key(result.out + result.err)
    assert_nothing_stored(home)


def test_notes_names_backups_and_the_audit_file(cli, persona, home):
    persona.with_name("persona.d").mkdir()
    persona.with_name("persona.d").joinpath("persona.yaml.20240101_120000").write_text(f"{ADA}# {TOKEN_2}\n")
    edit = ("edit", persona, "--force", "--add", f"boundaries=Never show api_key={OPAQUE}")
    printed = cli(*edit, "--dry-run").out + cli(*edit, "--note", f"{OPAQUE}, not {TOKEN}").out
    assert OPAQUE in persona.read_text() and cli("edit", persona, "--name", "Bob").code == 0
    with pytest.raises(PersonaError, match="looks like an API key"):
        PersonaFile(persona).name_revision(1, TOKEN)
    assert_no_key(printed + reports(cli, persona) + persona.with_name("persona_audit.jsonl").read_text())
    assert [revision.action for revision in revisions(persona)] == ["backup", "found", "save", "save"]
    assert cli("rollback", persona).code == 0 and OPAQUE in persona.read_text()
    assert_nothing_stored(home)


def test_a_proposal_is_stored_masked_and_applied_whole(cli, agent, home):
    why = f"It leaked {TOKEN} and {OPAQUE}"
    assert cli("propose", agent, "--force", "--why", why, "--replace", "the diff", "it all").code == 0
    assert_no_key(reports(cli, agent))
    file = PersonaFile(agent)
    with file.history() as history:
        (proposal,) = proposals.proposals(file, history)
    assert proposals.pending_ids(file, file.load()) == [proposal.id]
    proposals.apply(file, proposal, "helper")
    assert agent.read_text() == AGENT.replace("the diff", "it all")
    assert_nothing_stored(home)


def test_the_reports_of_scenarios(cli, agent, tmp_path):
    cli("history", agent)
    agent.write_text(f"{AGENT}\nUse {TOKEN_2}\n\n{PRIVATE_KEY}\n")
    scenario = {"name": "keys", "messages": ["Hello"], "expect": {"prompt_contains": [f"Use {TOKEN}"]}}
    agent.with_name("helper.scenarios.yaml").write_text(json.dumps([scenario]))
    junit = tmp_path / "junit.xml"
    for form in ([], ["--json"]):
        result = cli("test", agent, "--against", "1", "--junit", junit, *form)
        assert result.code == 1 and marker_for(TOKEN_2) in result.out
        assert_no_key(result.out + result.err + junit.read_text())


@contextmanager
def storing_keys(monkeypatch):
    """Write the database as version 1 did."""
    with monkeypatch.context() as patch:
        patch.setattr(masking, "masked", lambda text, source="": text)
        patch.setattr("persona_tui.store.history.revisions.masked", lambda text, source="": text)
        masking._masked_data.cache_clear()
        yield
    masking._masked_data.cache_clear()
    with closing(sqlite3.connect(database.database_path())) as connection:
        connection.execute("PRAGMA user_version = 1")


def test_older_revisions_stay_as_they_are_and_are_shown_masked(cli, agent, monkeypatch):
    with storing_keys(monkeypatch):
        cli("edit", agent, "--force", "--add", "boundaries=Never merge.", "--note", f"Use {TOKEN}")
    assert_no_key(reports(cli, agent))
    assert texts(agent) == [AGENT, agent.read_text()] and TOKEN in revisions(agent)[1].note
    with database.connect() as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (2,)
    agent.unlink()
    assert cli("restore", agent, "--to", "1").code == 0 and agent.read_text() == AGENT


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("names", [["SOUL.md"], ["SOUL.md", "IDENTITY.md"]], ids=["one file", "two files"])
def test_a_kill_while_keys_are_saved_loses_none_and_stores_none(tmp_path, home, names):
    folder = tmp_path / "wren"
    folder.mkdir()
    for name in names:
        (folder / name).write_text(f"Use {TOKEN} for {name}.\n")
    revisions(folder)
    copies = {folder: tmp_path / "folder", home: tmp_path / "home"}
    for source, copy in copies.items():
        shutil.copytree(source, copy)
    old = PersonaFile(folder).load().text
    new = old.replace(f"{TOKEN} for SOUL", f"{TOKEN_2} for SOUL").replace("for IDENTITY", "in IDENTITY")

    def save():
        PersonaFile(folder).save(lambda current, _: Change(current.with_text(new)))

    outcomes = set()
    for step in itertools.count():
        for source, copy in copies.items():
            shutil.rmtree(source)
            shutil.copytree(copy, source)
        if run_with_fault(save, step, "kill") is None:
            break
        assert_nothing_stored(home)
        assert all(path.stat().st_mode & 0o077 == 0 for path in leftovers(folder) if "saving" in path.name)
        actions = tuple(revision.action for revision in revisions(folder))
        outcomes.add((PersonaFile(folder).load().text, actions))
        assert not leftovers(folder)
    assert outcomes == {(old, ("found",)), (new, ("found", "save"))}
