"""Every format through the commands and the API."""

import json
import os
import shutil

import pytest

from persona_tui import PersonaError, PersonaManager
from persona_tui.formats.card.png import packed, plain_picture, unwrap_png, wrap_png
from persona_tui.library import discovery, proposals
from persona_tui.library.entry import LibraryEntry
from persona_tui.library.origin import Origin
from persona_tui.store.persona_file import PersonaFile
from tests.store.samples import CARD, PROSE, SAMPLES, files_in, sample, workspace, write
from tests.support import ROOT, git, revisions

CORPUS = ROOT.parent / "shared/corpus"
OTHERS = [kind for kind in SAMPLES if kind != "missy"]
IDENTITY = "identity_description"
NOT_PERSONAS = {
    "package.json": '{"name": "app", "version": "1.0.0", "description": "An app"}',
    "empty.json": "{}",
    "nothing.json": "",
    "list.json": "[1, 2]",
    "photo.png": plain_picture(),
    "photo.jpg": b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01",
    "data.bin": b"\0\1\2\3\4",
    "binary.txt": b"\x7fELF\2\1\1\0\0\0\0\0",
    "compose.yaml": "version: '3'\nname: app\nservices:\n  web:\n    image: nginx\n",
    "pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n---\napiVersion: v1\nkind: Service\n",
    "chart.yaml": "apiVersion: v1\nmetadata:\n  name: {{ .Values.name }}\n",
    "playbook.yml": "- name: Install\n  hosts: all\n",
    "job.yml": "name: CI\non: push\ntemplate:\n  name: build\njobs: {}\n",
    "config.yaml": "name: app\nport: 80\n",
    "Dockerfile": "FROM python:3.12\nRUN pip install x\n",
    "script.py": "from a import b\n",
    "notes.sh": "#!/bin/sh\n# Nothing yet.\n",
}


@pytest.mark.parametrize("name", NOT_PERSONAS)
def test_a_file_that_is_no_persona_is_refused_with_what_can_be_opened(cli, tmp_path, name):
    path = write(tmp_path, {name: NOT_PERSONAS[name]})
    before = files_in(tmp_path)
    for command in ([], ["show"], ["edit", "--name", "Ada"], ["history"], ["reset"], ["check", "--fix"]):
        result = cli(*command, path)
        assert result.code == 1 and all(
            word in result.out + result.err for word in (name, "SOUL.md", "Modelfile")
        )
    with pytest.raises(PersonaError, match="not a persona"):
        PersonaManager(path)
    assert files_in(tmp_path) == before and cli("list", "--dir", tmp_path, "--json").json == []


def test_json_too_broken_to_be_told_is_refused_with_its_fault(cli, tmp_path):
    path = write(tmp_path, {"wren.json": '{"identity": {"name": "Wren"},\n"traits": {"humour": 1,}}'})
    error = cli("show", path).err
    assert f"{path}:2:23: " in error and "comma" in error


def test_format_overrides_what_is_found(cli, tmp_path):
    path = write(tmp_path, {"rules.prompt": "Be brief.\n"})
    assert cli("edit", path, "--format", "markdown", "--identity", "Be kind.").code == 0
    assert cli("--format", "markdown", "prompt", path).out == "Be kind.\n" == path.read_text()
    assert (
        cli("show", sample(tmp_path, "bastion"), "--format", "markdown", "--json").json["format"]
        == "markdown"
    )
    assert cli("show", path, "--format", "card").code == 1


@pytest.mark.parametrize("kind", ["missy", "bastion", "ethos", "soul", "modelfile"])
def test_its_folder_or_any_of_its_files_names_a_persona(cli, tmp_path, kind):
    shown = cli("show", sample(tmp_path, kind), "--json").json
    assert shown["format"] == SAMPLES[kind][0]
    assert all(cli("show", tmp_path / name, "--json").json == shown for name in [".", *SAMPLES[kind][1]])


@pytest.mark.parametrize("config", ["name: app\nversion: 2\n", "providers:\n  a: b\n"])
def test_anothers_config_does_not_stand_for_its_folder(cli, tmp_path, config):
    path = write(tmp_path, {"config.yaml": config})
    assert cli("edit", tmp_path, "--name", "Ada", "--json").json["path"] == str(tmp_path / "persona.yaml")
    assert path.read_text() == config


def test_an_ethos_config_alone_does(cli, tmp_path):
    path = write(tmp_path, {"personalities/owl/config.yaml": "name: Owl\n"})
    assert cli("show", path.parent, "--json").json["fields"]["name"] == "Owl"
    assert cli("edit", path.parent, "--name", "Tern").code == 0
    assert files_in(path.parent) == {"config.yaml": b"name: Tern\n"}


def assert_edits_in_place(cli, path):
    """No change, one change and a restore."""
    file = PersonaFile(path)
    for own in filter(os.path.exists, file.paths.values()):
        own.chmod(0o640)
    before = files_in(path.parent)
    first = file.load()
    PersonaManager(path).save()
    assert files_in(path.parent) == before and len(revisions(path)) == 1
    assert cli("edit", path, "--identity", "Zoë says: olá.").code == 0
    edited = dict(PersonaFile(path).load().values)
    assert (
        edited[IDENTITY].strip() == "Zoë says: olá."
        and edited | {IDENTITY: first.values[IDENTITY]} == first.values
    )
    assert [change["path"] for change in cli("diff", path, "--fields", "--json").json] == [IDENTITY]
    assert cli("restore", path, "--to", "1").code == 0 and file.load().data == first.data
    after = files_in(path.parent)
    assert after.keys() == before.keys() if path.suffix == ".png" else after == before
    assert path.stat().st_mode & 0o777 == 0o640


FORMS = {
    "as it is": lambda data: data,
    "BOM, CRLF and accents": lambda data: (
        b"\xef\xbb\xbf"
        + data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n").replace(b" the ", " thé ".encode())
    ),
}


def reform(folder, encoding):
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix != ".png":
            path.write_bytes(FORMS[encoding](path.read_bytes().removeprefix(b"\xef\xbb\xbf")))


@pytest.mark.parametrize("encoding", FORMS)
@pytest.mark.parametrize("kind", OTHERS)
def test_each_kind_is_edited_in_place(cli, tmp_path, kind, encoding):
    path = sample(tmp_path, kind)
    reform(tmp_path, encoding)
    assert_edits_in_place(cli, path)
    assert all("restore" in cli(command, path).err for command in ("reset", "rollback", "backups"))


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the public corpus is not beside this checkout")
@pytest.mark.parametrize("encoding", FORMS)
def test_every_public_persona_is_edited_in_place(cli, tmp_path, encoding):
    root = shutil.copytree(CORPUS, tmp_path / "corpus", ignore=shutil.ignore_patterns("missy", "*.tsv"))
    for path in root.rglob("*"):
        path.chmod(0o700)
    reform(root, encoding)
    files = [path for path in root.rglob("*") if path.is_file()]
    personas = list(discovery.read_all(LibraryEntry(path, Origin.RECENT) for path in files))
    persona_files = set()
    for persona in personas:
        persona_files.update(persona.file.paths.values())
    assert set(files) <= persona_files
    for persona in personas:
        assert_edits_in_place(cli, persona.path)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_deleted_persona_is_restored_in_its_format(cli, tmp_path, kind):
    path = sample(tmp_path, kind)
    shown = cli("show", path, "--json").json
    cli("history", path)
    for name in SAMPLES[kind][1]:
        (tmp_path / name).unlink()
    assert cli("show", path).code == 1
    assert cli("restore", tmp_path if path.name in ("SOUL.md", "Modelfile") else path, "--to", "1").code == 0
    assert cli("show", path, "--json").json["fields"] | {"version": 0} == shown["fields"] | {"version": 0}


def test_several_files_are_one_revision(cli, tmp_path):
    path = sample(tmp_path, "ethos")
    before = files_in(tmp_path)
    cli("edit", path, "--name", "Tern", "--identity", "New.", "--remove", "toolset=read_file")
    assert (tmp_path / "toolset.yaml").read_text().startswith("#") and len(revisions(path)) == 2
    assert all(line in cli("diff", path).out for line in ("+name: Tern", "+New.", "-- read_file"))
    (tmp_path / "toolset.yaml").unlink()
    assert "every tool" in cli("history", path).out.splitlines()[-1]
    cli("restore", path, "--to", "1")
    assert files_in(tmp_path) == before


def commit_all(folder, files, message, day):
    write(folder, files)
    git(folder, "add", "--all")
    git(folder, "commit", "-m", message, date=f"2024-01-0{day}T12:00:00Z")


def test_git_history_of_several_files(cli, tmp_path):
    git(tmp_path, "init")
    files = SAMPLES["ethos"][1]
    commit_all(tmp_path / "other", files, "Another", 1)
    commit_all(old := tmp_path / "wren", files | {"SOUL.md": "Wren's own words.\n"}, "First", 2)
    commit_all(old, {"toolset.yaml": "- read_file\n- bash\n"}, "More tools", 3)
    commit_all(old, {"notes.txt": "Unrelated"}, "Notes", 4)
    commit_all(old, {"config.yaml": files["config.yaml"].replace("Wren", "Tern")}, "Rename", 5)
    folder = old.rename(tmp_path / "tern")
    commit_all(folder, {"notes.txt": "Moved"}, "Move", 6)
    assert [revision.note for revision in revisions(folder)] == ["First", "More tools", "Rename", "Move"]
    changes = cli("diff", folder, "--from", "1", "--to", "2", "--fields", "--json").json
    assert [change["path"] for change in changes] == ["capabilities.toolset"]
    cli("restore", folder, "--to", "1")
    assert all((folder / name).read_text() == files[name] for name in ("config.yaml", "toolset.yaml"))


def test_git_history_of_a_picture_holds_its_card(cli, tmp_path):
    git(tmp_path, "init")
    bare = plain_picture()
    painted = bare[:-12] + packed(b"tEXt", b"Author\0Someone") + bare[-12:]
    commit_all(tmp_path, {"wren.png": bare}, "No card yet", 1)
    commit_all(tmp_path, {"wren.png": wrap_png(CARD.encode(), bare)}, "First", 2)
    commit_all(tmp_path, {"wren.png": wrap_png(CARD.replace("Wren", "Tern").encode(), painted)}, "Second", 3)
    path = tmp_path / "wren.png"
    assert [revision.note for revision in revisions(path)] == ["First", "Second"]
    cli("restore", path, "--to", "1")
    assert unwrap_png(path.read_bytes()) == CARD.encode() and b"Author\0Someone" in path.read_bytes()


@pytest.mark.parametrize("kind", OTHERS)
def test_the_manager_proposals_and_templates_take_any_format(cli, tmp_path, kind):
    path = sample(tmp_path, kind)
    manager = PersonaManager(path)
    names = files_in(tmp_path).keys()
    persona = manager.get_persona()
    assert (persona.identity_description.strip(), persona.boundaries) == (
        PROSE,
        [],
    ) and persona.name != "Missy"
    manager.update(identity_description="Second.")
    manager.save()
    assert "Second." in manager.get_system_prompt_prefix() and manager.is_definition_file(path)
    assert ([e["action"] for e in manager.get_audit_log()], manager.list_backups()) == (["save"], [])
    with pytest.raises(ValueError, match="boundaries"):
        manager.update(boundaries=["No"])

    proposal_id = cli("propose", path, "--why", "Better", "--identity", "Third.").out.strip()
    file = PersonaFile(path)
    with file.history() as history:
        proposal = proposals.find_proposal(file, history, proposal_id)
    assert "Second." in cli("prompt", path).out
    proposals.apply(file, proposal, file.slug(proposal.base.values))
    assert "Third." in cli("prompt", path).out

    assert cli("template", "save", "keeper", path).code == 0
    prompt = cli("prompt", cli("new", "Gull", "--template", "keeper").out.strip()).out
    assert "Third." in prompt and "# Boundaries" not in prompt
    assert "for Missy files" in cli("template", "apply", "keeper", path).err
    assert files_in(tmp_path).keys() == names


def test_a_proposed_rename_moves_nothing_until_it_is_applied(cli, tmp_path):
    soul = workspace(tmp_path)
    file = PersonaFile(soul)
    proposal_id = cli("propose", soul, "--why", "Better", "--name", "Tern").out.strip()
    with file.history() as history:
        proposal = proposals.find_proposal(file, history, proposal_id)
    assert soul.exists()
    proposals.apply(file, proposal, "wren")
    assert json.loads(cli("proposals", tmp_path / "personas/tern", "--json").out)[0]["status"] == "applied"
    assert "slug: tern" in (tmp_path / "USER.md").read_text()
