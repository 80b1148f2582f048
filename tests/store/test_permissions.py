"""A save respects a file's write protection, owner, group and hard links, and any name that it can have."""

import itertools
import os
import shutil
import stat
import struct
import tempfile
from pathlib import Path

import pytest

from persona_tui import PersonaManager
from persona_tui.store import writing
from tests.store.faulty import run_with_fault
from tests.store.samples import SAMPLES, files_in, sample, workspace
from tests.support import ADA, leftovers, revisions, texts

OWNER = 4001
COLLEAGUE = 4002
TEAM = 4100
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act for other users")


def ids(path):
    return path.stat().st_uid, path.stat().st_gid


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def give(folder, uid, gid):
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, uid, gid)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_read_only_file_is_refused(cli, tmp_path, kind):
    path = sample(tmp_path, kind)
    path.chmod(0o444)
    before = files_in(tmp_path)
    result = cli("edit", path, "--identity", "New.")
    assert result.code == 1 and f"{path}: the file is read-only" in result.err and "chmod u+w" in result.err
    assert files_in(tmp_path) == before and len(revisions(path)) == 1


def test_extended_attributes_and_the_access_control_list_are_kept(cli, tmp_path):
    path = sample(tmp_path, "soul")
    anyone = 0xFFFFFFFF
    # Each entry is a tag, permissions and an id: the owner, a named user, the group, the mask, others.
    entries = [(1, 6, anyone), (2, 6, COLLEAGUE), (4, 0, anyone), (16, 6, anyone), (32, 0, anyone)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    attributes = {"user.tag": b"draft", "system.posix_acl_access": acl}
    try:
        for name, value in attributes.items():
            os.setxattr(path, name, value)
    except (AttributeError, OSError):
        pytest.skip("this file system has no access control lists")
    assert cli("edit", path, "--identity", "New.").code == 0
    assert {name: os.getxattr(path, name) for name in attributes} == attributes


def test_only_the_files_that_change_must_be_writable(cli, tmp_path):
    soul = sample(tmp_path, "soul")
    soul.chmod(0o444)
    assert cli("edit", soul, "--name", "Tern").code == 0
    assert cli("edit", soul, "--name", "Gull", "--identity", "New.").code == 1
    assert "Tern" in (tmp_path / "IDENTITY.md").read_text()


def test_a_read_only_roster_is_left_alone_with_a_warning(cli, tmp_path):
    soul = workspace(tmp_path)
    (tmp_path / "USER.md").chmod(0o444)
    before = (tmp_path / "USER.md").read_bytes()
    result = cli("edit", soul, "--set", "routing.base_weight=0.9")
    assert result.code == 0 and "USER.md: the file is read-only" in result.err
    assert (tmp_path / "USER.md").read_bytes() == before


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_hard_link_is_kept(cli, tmp_path, kind):
    path = sample(tmp_path / "one", kind)
    os.link(path, tmp_path / "other")
    assert cli("edit", path, "--identity", "New.").code == 0
    assert path.samefile(tmp_path / "other")
    assert cli("show", path, "--json").json["fields"]["identity_description"].strip() == "New."


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_a_fault_while_writing_through_a_hard_link(cli, tmp_path, monkeypatch, fault):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Tester")
    old = "A long first text, which the next one is shorter than.\n"
    new = "New.\n"
    outcomes = set()
    for step in itertools.count():
        path = tmp_path / str(step) / "wren.txt"
        path.parent.mkdir()
        path.write_text(old)
        os.link(path, path.with_name("other"))
        if run_with_fault(["edit", path, "--identity", "New."], step, fault) is None:
            break
        assert cli("prompt", path).out in (old, new)
        assert texts(path) == ([old, new] if path.read_text() == new else [old])
        assert path.samefile(path.with_name("other")) and not leftovers(path.parent)
        outcomes.add(path.read_text())
    assert outcomes == {old, new}


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_between_writing_in_place_and_truncating(cli, tmp_path):
    path = tmp_path / "wren.txt"
    path.write_text("A long first text.\n")
    os.link(path, tmp_path / "other")

    def edit_and_die():
        def write_without_truncating(path, data):
            with path.open("r+b") as file:
                file.write(data)
            os._exit(9)

        writing._overwrite = write_without_truncating
        cli("edit", path, "--identity", "New.")

    assert run_with_fault(edit_and_die, 10**6, "kill") == 9
    assert path.read_text() == "New.\ng first text.\n"
    assert cli("prompt", path).out == path.read_text() == "New.\n"


@as_root
@pytest.mark.parametrize("kind", ["missy", "soul", "bastion"])
def test_all_that_root_creates_belongs_to_the_owner(cli, tmp_path, home, kind):
    path = workspace(tmp_path) if kind == "bastion" else sample(tmp_path, kind)
    (tmp_path / "IDENTITY.md").unlink(missing_ok=True)
    give(tmp_path, OWNER, TEAM)
    give(home, OWNER, TEAM)
    assert cli("edit", path, "--name", "Tern").code == 0
    assert cli("new", "Gull", "--dir", tmp_path).code == 0
    created = [*tmp_path.rglob("*"), *home.rglob("*")]
    assert {ids(path) for path in created} == {(OWNER, TEAM)}


@as_root
def test_backups_belong_to_the_owner_of_the_file_not_of_its_folder(cli, persona):
    os.chown(persona, OWNER, TEAM)
    cli("edit", persona, "--name", "Bob")
    assert {ids(path) for path in persona.parent.rglob("*")} == {(OWNER, TEAM)}


@as_root
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_colleague_saves_a_file_that_a_group_shares(cli, persona):
    cli("edit", persona, "--name", "Bob")  # Imports all that a save needs, while that is still allowed.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = Path(shutil.copy(persona, folder))
        give(folder, OWNER, TEAM)
        folder.chmod(0o770)
        path.chmod(0o660)

        def save():
            os.setgroups([TEAM])
            os.setgid(COLLEAGUE)
            os.setuid(COLLEAGUE)
            os.environ["PERSONA_TUI_HOME"] = str(folder / "own")
            manager = PersonaManager(path)
            manager.update(name="Eve")
            manager.save()

        assert run_with_fault(save, 10**6, "kill") is None
        assert "Eve" in path.read_text() and (*ids(path), mode(path)) == (OWNER, TEAM, 0o660)
        shared = [folder / "persona.d", *(folder / "persona.d").iterdir(), folder / "persona_audit.jsonl"]
        assert [(ids(path)[1], mode(path)) for path in shared] == [
            (TEAM, 0o770),
            (TEAM, 0o660),
            (TEAM, 0o660),
        ]


@pytest.mark.parametrize("stem", ["龍" * 80, "a" * 250])
def test_the_longest_names_can_be_saved(cli, tmp_path, stem):
    paths = [tmp_path / f"{stem}.yaml", tmp_path / f"{stem[:-1]}b.yaml"]
    for path in paths:
        path.write_text(ADA)
        assert cli("edit", path, "--name", "Bob").code == 0
        assert len(cli("backups", path, "--json").json) == 1
        assert cli("check", path).code == cli("rollback", path).code == 0 and path.read_text() == ADA
