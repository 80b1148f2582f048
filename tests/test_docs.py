"""The manual's examples run, and its tables are whole."""

import re
import shlex

import pytest

from persona_tui.cli import commands
from persona_tui.formats.native import NATIVE
from persona_tui.review.lint import check
from tests.support import ROOT, document


def page(name):
    return (ROOT / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md", "docs/governance.md"])
def test_shell_examples(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [
        line for block in blocks(name, "sh") for line in block.splitlines() if line.startswith("persona-tui")
    ]
    assert {cli(*shlex.split(line, comments=True)[1:]).code for line in lines} == {0}


def test_the_api_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/api.md", "python")[0], {})
    assert (tmp_path / "ada.yaml").exists()


def test_every_command_and_field_is_listed():
    assert all(f"| `{name}" in page("docs/commands.md") for name in commands.commands)
    reference = page("docs/file.md") + page("docs/profile.md")
    assert all(f"`{field.name.rpartition('.')[2]}`" in reference for field in NATIVE.fields if field.editable)
    for name in ("docs/file.md", "docs/profile.md"):
        assert check(document(blocks(name, "yaml")[0])) == []
