"""The formats in docs/recipes.md work everywhere once they are registered, with no other change."""

import re
import sys
from types import ModuleType

import pytest

from persona_tui.formats import registry
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.markdown.format import MarkdownFormat
from persona_tui.library.create import duplicate
from persona_tui.store.persona_file import PersonaFile
from scripts import tables
from tests.support import ROOT
from tests.ui.driving import browsing


@pytest.fixture(autouse=True)
def toy_format(monkeypatch, tmp_path):
    sources = re.findall(r"```python\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)
    module = ModuleType("toy")
    for source in sources:
        exec(source, vars(module))
    monkeypatch.setitem(sys.modules, "toy", module)
    monkeypatch.chdir(tmp_path)
    registry.REGISTRY.append("toy:ToyFormat")
    yield
    registry.REGISTRY.pop()
    registry._import_class.cache_clear()


def test_it_is_created_listed_edited_and_compared(cli, tmp_path):
    folder = cli("new", "Pip", "--dir", ".", "--format", "toy").out.strip()
    assert cli("show", folder, "--json").json["fields"]["name"] == "Pip"
    (tmp_path / ".toys").mkdir()
    (tmp_path / ".toys/dot.toy").write_text("Dot\nDot counts.")
    listed = cli("list", "--dir", ".", "--json").json
    assert [(row["slug"], row["format"]) for row in listed] == [("dot", "toy"), ("pip", "toy")]
    assert cli("edit", folder, "--identity", "Pip sings.").code == 0
    assert (tmp_path / "personas/pip/persona.toy").read_text() == "Pip\nPip sings."
    assert "+Pip sings." in cli("diff", folder).out
    assert cli("prompt", folder).out == "Pip sings.\n"
    assert cli("restore", folder, "--to", "1").code == cli("check", ".").code == 0


def test_it_is_exported_to_and_from(cli, persona, tmp_path):
    assert cli("convert", persona, "out/", "--to", "toy").code == 0
    assert (tmp_path / "out/persona.toy").read_text().startswith("Ada\nAda keeps servers healthy.")
    assert cli("convert", "out", "ada.json", "--to", "card").code == 0
    assert cli("show", "ada.json", "--json").json["fields"]["name"] == "Ada"


async def test_the_app_lists_edits_and_exports_it(tmp_path):
    (tmp_path / "dot.toy").write_text("Dot\nDot counts.")
    async with browsing(tmp_path) as user:
        await user.until("Dot counts.")
        await user.press("enter")
        await user.until("Name")
        await user.press("x", "ctrl+s")
        await user.until("Saved r2")
        await user.press("ctrl+n", "x")
        await user.until("Toy")
        await user.click("Toy")
        await user.until("dotx.toy")
        await user.press("enter")
        await user.until("Export (y)")
        await user.press("y")
    assert (tmp_path / "dot.toy").read_text() == (tmp_path / "dotx.toy").read_text() == "Dotx\nDot counts."


def test_a_suffix_of_two_parts_is_kept_whole(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(sys.modules["toy"].ToyFormat, "layout", FileLayout("persona.toy", ("*.toy.ini",)))
    (tmp_path / "dot.toy.ini").write_text("\nDot counts.")
    source = PersonaFile(tmp_path / "dot.toy.ini")
    assert duplicate(source, source.load(), "Pip").file.path.name == "pip.toy.ini"
    assert [row["slug"] for row in cli("list", "--dir", ".", "--json").json] == ["dot", "pip"]


def test_its_fields_reach_the_manual():
    assert "## Toy" in tables.field_tables()


def test_it_refuses_a_name_that_would_not_read_back(cli, tmp_path):
    (tmp_path / "dot.toy").write_text("Dot\nDot counts.")
    assert "line break" in cli("edit", "dot.toy", "--name", "a\nb").err
    assert (tmp_path / "dot.toy").read_text() == "Dot\nDot counts."


def test_its_errors_name_the_place(cli, tmp_path):
    (tmp_path / "bad.toy").write_text("no second line")
    assert cli("show", "bad.toy").err.startswith("bad.toy:1: ")


def test_the_markdown_example_takes_only_its_own_files(cli, tmp_path):
    registry.REGISTRY.insert(-2, "toy:MuseFormat")
    try:
        (tmp_path / ".muse").mkdir()
        (tmp_path / ".muse/dot.md").write_text("Dot counts.\n")
        (tmp_path / "notes.md").write_text("Not a persona.\n")
        assert cli("new", "Pip", "--dir", ".", "--format", "muse").code == 0
        listed = cli("list", "--dir", ".", "--json").json
        assert [(row["slug"], row["format"]) for row in listed] == [("dot", "muse"), ("pip", "muse")]
        assert cli("show", "notes.md", "--json").json["format"] == "markdown"
    finally:
        registry.REGISTRY.remove("toy:MuseFormat")


class NoteFormat(MarkdownFormat):
    name = "note"
    title = "a note"
    label = "Note"
    layout = FileLayout("persona.note.md", patterns=("*.note.md",))
    export = None


def test_a_markdown_subclass_is_listed_without_overriding_any_method(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(sys.modules["toy"], "NoteFormat", NoteFormat, raising=False)
    registry.REGISTRY[-1] = "toy:NoteFormat"
    (tmp_path / "dot.note.md").write_text("Dot counts.\n")
    (tmp_path / "plain.md").write_text("Not a note.\n")
    folder = cli("new", "Pip", "--dir", ".", "--format", "note").out.strip()
    listed = cli("list", "--dir", ".", "--json").json
    assert [(row["slug"], row["format"]) for row in listed] == [("dot", "note"), ("pip", "note")]
    assert cli("show", folder, "--json").json["format"] == "note"
    assert cli("show", "plain.md", "--json").json["format"] == "markdown"
