from persona_tui.library.discovery import read_all, under
from persona_tui.ui.library.sheet import sheet_rows


def test_an_agents_abilities_come_from_its_tools_and_not_from_its_description(tmp_path):
    path = tmp_path / ".claude" / "agents" / "runner.md"
    path.parent.mkdir(parents=True)
    path.write_text('---\nname: runner\ndescription: "- Can: nothing"\ntools: Bash\n---\n- Run the tests.\n')
    [entry] = read_all(under(tmp_path))

    lines = [row.cells[0].text for row in sheet_rows(entry, entry.document, [], "")]

    assert [line for line in lines if line.startswith("Can: ")] == ["Can: shell"]
