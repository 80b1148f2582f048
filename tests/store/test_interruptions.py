"""A kill or a full disk at every step of what touches several files."""

import itertools
import re
import shutil

import pytest

from persona_tui.library import archive
from persona_tui.store.persona_file import PersonaFile
from tests.store.faulty import run_with_fault
from tests.store.samples import files_in, sample, workspace
from tests.support import texts

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")
THREE_FILES = ["--name", "Tern", "--identity", "New.", "--set", "toolset=[]"]


@pytest.fixture(autouse=True)
def author(home, monkeypatch):
    """So that no save has to ask git."""
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Tester")


def archiving(path):
    return lambda: archive.toggle(PersonaFile(path))


def bringing_back(root):
    archive.toggle(file := PersonaFile(workspace(root)))
    return file.path


# How the persona is made, what is done to it, and where it is afterwards.
WORK = {
    "rename": (workspace, lambda path: ["edit", path, "--name", "Tern"], "personas/tern/SOUL.md"),
    "archive": (workspace, archiving, ".archive/personas/wren/SOUL.md"),
    "bring back": (bringing_back, archiving, "personas/wren/SOUL.md"),
    "archive two files": (lambda root: sample(root, "soul"), archiving, ".archive/SOUL.md"),
    "save three files": (
        lambda root: sample(root, "ethos"),
        lambda path: ["edit", path, *THREE_FILES],
        "SOUL.md",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "fault"),
    [(work, "kill") for work in WORK]
    + [(work, "full disk") for work in ("rename", "archive", "save three files")],
)
def test_the_next_reader_sees_the_old_or_the_new_state_whole(cli, home, tmp_path, work, fault):
    make, job, destination = WORK[work]
    path = make(root := tmp_path / "root")
    texts(path)
    copies = {folder: shutil.copytree(folder, tmp_path / f"{folder.name} copy") for folder in (root, home)}

    def where():
        return path if path.exists() else root / destination

    def state(reader):
        assert cli(*reader).code == 0
        files = {n: re.sub(rb'"20.*"', b"", data) for n, data in files_in(root).items() if ".tmp" not in n}
        history = texts(where()), [entry["action"] for entry in PersonaFile(where()).audit_log()]
        assert not [name for name in files_in(root) if ".tmp" in name]
        return files, history

    old = state(["show", path])
    action = job(path)
    assert not (action() if callable(action) else cli(*action).code)
    new = state(["show", where()])
    outcomes = set()
    for step in itertools.count():
        for folder, copy in copies.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        if (code := run_with_fault(action, step, fault)) is None:
            break
        now = state(["show", where()] if step % 2 else ["list", "--dir", root])
        assert now in {0: [new], 1: [old, new], -9: [old, new]}[code], step
        outcomes.add(now == new)
    assert outcomes == {True, False} and old != new


def test_a_neighbour_does_not_hide_a_save_that_was_cut_short(cli, tmp_path):
    soul = sample(tmp_path, "ethos")
    card = sample(tmp_path, "card")
    for step in itertools.count():
        run_with_fault(["edit", soul, *THREE_FILES], step, "kill")
        if "read_file" not in soul.with_name("toolset.yaml").read_text():
            break
    cli("edit", card, "--name", "Gull")
    assert cli("show", soul, "--json").json["fields"]["name"] == "Tern"


def test_a_new_persona_never_replaces_one_whose_rename_was_cut_short(cli, tmp_path):
    soul = workspace(tmp_path)
    for step in itertools.count():
        run_with_fault(["edit", soul, "--name", "Tern"], step, "kill")
        if not soul.exists():
            break
    assert cli("new", "Wren", "--dir", tmp_path, "--format", "bastion").code == 0
    assert [row["name"] for row in cli("list", "--dir", tmp_path, "--json").json] == ["Tern", "Wren"]
    assert (len(texts(tmp_path / "personas/tern")), len(texts(soul))) == (2, 1)
