"""Adding a boundary to prose, and removing it."""

from pathlib import Path

import pytest

from persona_tui.formats import detect
from persona_tui.formats.document import Document
from persona_tui.formats.file_probe import FileProbe
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, PROSE
from persona_tui.prose.boundary_addition import with_boundary
from persona_tui.prose.boundary_removal import NoSuchBoundaryError, without_boundary
from tests.support import ROOT

RULE = "Never push to main."


def test_a_boundary_with_other_code_is_another_boundary() -> None:
    text = "## Rules\n- Never run `rm -rf ./`."
    assert with_boundary(text, "Never run `rm -rf /`.") == f"{text}\n- Never run `rm -rf /`."
    with pytest.raises(NoSuchBoundaryError, match=r"rm -rf \./"):
        without_boundary(text, "Never run `rm -rf ~`.")


@pytest.mark.parametrize(
    "text",
    [
        "Be kind. NEW",
        "If unsure, ask. NEW",
        "# Ada\n\n## Important notes\n- NEW",
        "You must follow these rules:\n- NEW",
        "**DON'T:**\n- NEW",
        "<instructions>\n<constraints>\nNEW\n</constraints>\n</instructions>",
    ],
)
def test_a_boundary_that_binds_the_whole_agent_is_not_added_again(text: str) -> None:
    text = text.replace("NEW", RULE)
    assert with_boundary(text, "never push to *main*") == text


@pytest.mark.parametrize(
    "text",
    [
        "When the user is an intern:\n- NEW",
        "When the user is an intern:\n\nBe slow.\n\nNEW",
        "If the user is an intern, take care.\n\n- NEW",
        "## Rules\n- On Fridays:\n  - NEW",
        "## Optional\n- NEW",
        "# Optional\n- NEW",
        "## Nightly jobs\n### Safety\n- NEW",
        "**Interns:**\n- NEW",
        "<intern_mode>\nNEW\n</intern_mode>",
        "## Examples\n- NEW",
        "<!-- NEW -->",
        "- ~~NEW~~",
        "Be kind.\n\n```\nNEW",
    ],
)
def test_a_boundary_that_holds_only_in_some_cases_is_added(text: str) -> None:
    text = text.replace("NEW", RULE)
    added = with_boundary(text, RULE)
    assert added.count(RULE) == 2
    assert with_boundary(added, RULE) == added
    assert without_boundary(added, RULE) == text


@pytest.mark.parametrize(
    "expected",
    [
        "**DON'T:**\n- Guess[\n\n**Boundaries:**\n- NEW]",
        "## What I never do\n- Guess[\n\n## Boundaries\n- NEW]",
        "## Rules\n- Be calm[\n- NEW]\n\nNever:\n- Guess",
        "## Rules\nDON'T\n- Guess[\n\n## Boundaries\n- NEW]",
        "## Boundaries[\n\n- NEW]\n\n**Will:**\n- Help\n\n**Will not:**\n- Guess",
        "## Nightly jobs\n### Safety\n- Back up[\n\n## Boundaries\n- NEW]",
        "## Service boundaries\n- Use queues[\n\n## Boundaries\n- NEW]",
        "## Rules[\n\n- NEW]\n\nWhen deploying:\n- Back up",
        "You help.[\n\n## Boundaries\n- NEW]\n\n## Output\n```json\n{}",
        "## Rules\n- Be calm[\n- NEW]\n\n## Output\n~~~\n{}",
        "[<boundaries>\n- NEW\n</boundaries>\n\n]You help.\n\n```sh\nls\n\n```sh\npwd",
        "# Ada[\n<boundaries>\n- NEW\n</boundaries>]\n\nYou help. <!-- to do",
        "[<boundaries>\n- NEW\n</boundaries>\n\n]You help.\n\n```\nls",
        "<constraints>\nBe calm.[\n\nNEW]\n</constraints>",
        "<constraints>[\n- NEW]\n</constraints>",
        "<constraints>\n- a\n\n- b[\n\n- NEW]\n</constraints>",
        "## Rules\n- Be calm  [\n- NEW]\n\n## Next",
        "## Rules\n1. a\n1. b[\n1. NEW]",
        "Hi.\n\n## Boundaries[\n\n- NEW]\n\n## Next",
    ],
)
def test_where_a_boundary_lands_and_that_it_leaves_no_trace(expected: str) -> None:
    """What is added is written in [ and ]."""
    before, addition, after = expected.replace("NEW", RULE).replace("]", "[").split("[")
    assert with_boundary(before + after, RULE) == before + addition + after
    assert without_boundary(before + addition + after, RULE) == before + after


@pytest.mark.parametrize(
    "text", ["## Rules\nBe calm.", "Hi.\n\n## Boundaries", "<boundaries>\n</boundaries>"]
)
@pytest.mark.parametrize("boundary", ["Never push. Ask first.", "**Stay home**", "1. Stay home"])
def test_any_boundary_can_be_removed_as_it_was_given(text: str, boundary: str) -> None:
    added = with_boundary(text, boundary)
    assert added != text
    assert without_boundary(added, boundary) == text


def test_a_boundary_that_would_vanish_is_refused() -> None:
    with pytest.raises(PersonaError, match="one instruction"):
        with_boundary("Be kind.", "<!-- Never lie. -->")


@pytest.mark.parametrize(
    "content",
    [
        b"FROM llama3.2\n",
        b"FROM llama3.2",
        b"FROM llama3.2\r\nPARAMETER seed 1\r\n# The end\r\n",
        b'FROM llama3.2\nSYSTEM ""\n',
        b"FROM llama3.2\nSYSTEM You are Mario\nPARAMETER seed 1\n",
        b'FROM llama3.2\nSYSTEM "You are Mario."\n',
        b'FROM llama3.2\nSYSTEM """You are Mario."""\n',
        b'FROM llama3.2\nSYSTEM """\nYou are Mario.\n"""\n',
        b'FROM llama3.2\nSYSTEM """\n"""\n',
    ],
)
def test_a_modelfile_gets_its_bytes_back(cli, tmp_path: Path, content: bytes) -> None:
    path = tmp_path / "Modelfile"
    path.write_bytes(content)
    assert cli("edit", path, "--add", f"boundaries={RULE}").code == 0
    assert RULE in path.read_text()
    assert cli("edit", path, "--remove", f"boundaries={RULE}").code == 0
    assert path.read_bytes() == content


def test_deeply_nested_tags_give_no_traceback(cli, tmp_path: Path) -> None:
    path = tmp_path / "SOUL.md"
    path.write_text("<a>\n" * 1200 + "Never lie.\n" + "</a>\n" * 1200)
    for command in ("show", "prompt", "sheet", "check"):
        assert cli(command, path).code == 0
    refusal = cli("edit", path, "--add", f"boundaries={RULE}")
    assert refusal.code == 1
    assert "64 levels" in refusal.err


@pytest.mark.parametrize("folder", ["corpus", "agents"])
def test_real_files_get_their_bytes_back(folder: str) -> None:
    root = ROOT.parent / "shared" / folder
    if not root.is_dir():
        pytest.skip("the public corpus is not beside this checkout")
    boundary = "Never run `rm -rf /srv` on Sundays."
    checked = 0
    for path in sorted(root.rglob("*")):
        if not path.is_file() or path.suffix == ".png":
            continue
        try:
            data = path.read_bytes()
            document = Document.from_bytes(detect.detected(FileProbe(path, data)), data)
            values = document.values
        except PersonaError:
            continue
        if BOUNDARIES in values or PROSE not in values:
            continue
        added = document.with_values({PROSE: with_boundary(str(values[PROSE] or ""), boundary)})
        text = str(added.values[PROSE])
        assert boundary in text, path
        assert with_boundary(text, boundary) == text, path
        assert added.with_values({PROSE: without_boundary(text, boundary)}).data == data, path
        checked += 1
    assert checked > 20
