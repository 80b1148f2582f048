import pytest

from persona_tui.edits.merge.by_sentence.merger import merge_prose

BODIES = ["You help.\n", "<role>\nYou help.\n</role>\n", "# Wren\n\n**Role:**\nYou help.\n"]


def write_agent(folder, body, newline="\n"):
    path = folder / ".claude/agents/a.md"
    path.parent.mkdir(parents=True)
    path.write_text(f"---\nname: a\ndescription: Handles the work\ntools: Read\n---\n{body}", newline=newline)
    return path


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("body", BODIES)
def test_a_revert_keeps_the_heading_that_a_later_boundary_is_under(cli, tmp_path, body, newline):
    path = write_agent(tmp_path / "both", body, newline)
    cli("edit", path, "--add", "boundaries=Never lie.")
    cli("edit", path, "--add", "boundaries=Never steal.")
    assert cli("revert", path, "--revision", "2").code == 0
    expected = write_agent(tmp_path / "second", body, newline)
    cli("edit", expected, "--add", "boundaries=Never steal.")
    assert path.read_bytes() == expected.read_bytes()


def test_a_second_revert_says_that_the_change_is_gone(cli, tmp_path):
    path = write_agent(tmp_path, "You help.\n")
    cli("edit", path, "--add", "tools=Bash")
    cli("edit", path, "--add", "tools=Grep")
    assert cli("revert", path, "--revision", "2").code == 0
    again = cli("revert", path, "--revision", "2")
    assert again.code == 1
    assert "none of the changes of r2" in again.err


def test_a_tag_that_wins_a_conflict_keeps_its_closing_tag():
    base = "Hi.\n\n<rules>\n- Never lie.\n</rules>"
    theirs = "Hi.\n\n<rules>\n- Never lie.\n- Cite sources.\n</rules>"
    assert merge_prose(base, "Hi.", theirs, lambda *_: False) == "Hi.\n\n<rules>\n- Cite sources.\n</rules>"
