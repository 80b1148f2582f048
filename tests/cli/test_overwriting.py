"""No command creates what nobody asked for, or overwrites what cannot be brought back."""

import itertools

import pytest

from persona_tui import PersonaError, PersonaManager
from persona_tui.formats.card.png import wrap_png
from tests.store.samples import CARD, SAMPLES, files_in, sample, write
from tests.support import ADA, revisions


@pytest.mark.parametrize("options", [[], ["--format", "markdown"]])
def test_editing_a_folder_of_personas_is_refused(cli, tmp_path, monkeypatch, options):
    write(tmp_path, {f"agents/{name}.md": f"---\nname: {name}\ndescription: x\n---\nHi\n" for name in "ab"})
    before = files_in(tmp_path)
    monkeypatch.chdir(tmp_path / "agents")
    result = cli("edit", ".", "--identity", "x", *options)
    assert result.code == 1 and "a.md, b.md" in result.err
    for command in (
        ["reset"],
        ["check", "--fix"],
        ["template", "apply", "engineer"],
        ["restore", "--to", "1"],
    ):
        cli(*command, ".")
    for method in (PersonaManager.save, PersonaManager.reset):
        with pytest.raises(PersonaError, match=r"a\.md"):
            method(PersonaManager(tmp_path))
    assert files_in(tmp_path) == before
    assert cli("edit", "new.yaml", "--name", "New").code == 0 and (tmp_path / "agents/new.yaml").exists()


@pytest.mark.parametrize(("options", "name"), [([], "persona.yaml"), (["--format", "bastion"], "SOUL.md")])
def test_an_empty_folder_gets_a_persona(cli, tmp_path, options, name):
    assert cli("edit", tmp_path, "--name", "Ada", *options).code == 0 and (tmp_path / name).exists()


def test_a_card_that_is_overwritten_keeps_its_picture(cli, tmp_path):
    plain = wrap_png(CARD.encode(), None)
    theirs = wrap_png(CARD.replace("Wren", "Tern").encode(), plain + b"only in b")
    a, b = write(tmp_path, {"a.png": plain}), write(tmp_path, {"b.png": theirs})
    assert b"only in b" in theirs
    assert "b.png keeps its own" in cli("convert", a, b, "--to", "card", "--force").err
    assert cli("show", b, "--json").json["fields"]["name"] == "Wren"
    assert cli("restore", b, "--to", "1").code == 0 and b.read_bytes() == theirs


def test_a_picture_is_not_overwritten_with_text(cli, persona, tmp_path):
    path = write(tmp_path, {"b.png": (picture := wrap_png(CARD.encode(), None))})
    result = cli("convert", persona, path, "--to", "markdown", "--force")
    assert result.code == 1 and "would replace its picture" in result.err and path.read_bytes() == picture


def test_a_picture_that_was_stored_whole_is_restored_as_a_card(cli, tmp_path):
    path = write(tmp_path, {"b.png": (picture := wrap_png(CARD.encode(), None))})
    cli("history", path, "--format", "markdown")
    cli("edit", path, "--name", "Tern")
    assert cli("restore", path, "--to", "1").code == 0 and path.read_bytes() == picture


@pytest.mark.parametrize(
    ("agent", "given"),
    [
        (".codex/agents/a.toml", "."),
        (".codex/agents/a.toml", ".codex/agents"),
        (".codex/agents/a.toml", ".codex"),
        (".opencode/agent/team/a.md", "."),
        (".github/agents/a.agent.md", "."),
    ],
)
def test_a_folder_of_another_runtimes_agents_gets_no_persona(cli, tmp_path, agent, given):
    path = write(tmp_path, {agent: "Hello\n"})
    before = files_in(tmp_path)
    for command in (["edit", "--name", "x"], ["reset"], ["show"], ["history"]):
        result = cli(*command, tmp_path / given)
        assert result.code == 1 and path.name in result.err
    assert files_in(tmp_path) == before


def test_a_file_that_edit_creates_is_named(cli, tmp_path):
    assert "tpyo.yaml did not exist" in cli("edit", tmp_path / "tpyo.yaml", "--name", "x").err
    assert not cli("edit", tmp_path / "tpyo.yaml", "--name", "y").err


SOULS = {"soul": "markdown", "ethos": "ethos", "bastion": "bastion"}


@pytest.mark.parametrize(("kind", "other"), itertools.permutations(SOULS, 2))
def test_a_persona_overwritten_in_another_format_comes_back(cli, persona, tmp_path, kind, other):
    target = sample(tmp_path / "target", kind)
    before = files_in(target.parent)
    cli("history", target)
    assert cli("convert", persona, target, "--to", SOULS[other], "--force").code == 0
    assert cli("restore", target, "--to", "1").code == 0
    assert files_in(target.parent).items() >= before.items()


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_persona_overwritten_in_its_own_format_comes_back(cli, persona, tmp_path, kind):
    target = sample(tmp_path / "target", kind)
    before = cli("show", target, "--json").json["fields"] | {"version": None}
    assert cli("convert", persona, target, "--to", SAMPLES[kind][0], "--model", "m", "--force").code == 0
    assert cli("restore", target, "--to", "1").code == 0
    assert cli("show", target, "--json").json["fields"] | {"version": None} == before


@pytest.mark.parametrize(
    ("name", "format", "content"),
    [
        ("compose.yaml", "missy", b"services:\n  web: {image: x}\n"),
        ("package.json", "card", b'{"scripts": {}}'),
        ("notes.md", "markdown", b"\0\1\xff binary"),
    ],
)
def test_some_other_file_that_is_overwritten_comes_back(cli, persona, tmp_path, name, format, content):
    target = write(tmp_path, {name: content})
    assert cli("convert", persona, target, "--to", format, "--force").code == 0
    assert cli("restore", target, "--to", "1").code == 0 and target.read_bytes() == content


def test_a_broken_revision_comes_back_with_a_warning(cli, persona):
    persona.write_text(broken := ADA.replace("[warm, direct]", "[warm, direct"))
    cli("history", persona)
    persona.write_text(ADA)
    result = cli("restore", persona, "--to", "1", "--json")
    assert result.json["version"] is None and "r1 is broken on line" in result.err
    assert persona.read_text() == broken and revisions(persona)[-1].action == "restore"
    assert cli("restore", persona, "--to", "2").code == 0 and "version: 5" in persona.read_text()


def test_fixing_one_thing_normalises_nothing_else(cli, persona):
    profile = "profile:\n  traits:\n    humour: 7\n    humor: 0.5\n"
    persona.write_bytes((ADA + profile).encode("utf-16"))
    cli("check", "--fix", persona)
    assert persona.read_text() == ADA.replace("version: 4", "version: 5") + profile
