import pytest


@pytest.mark.parametrize(
    "source",
    [
        '"You help."',
        "'You help.'",
        '"Hi.\\n\\nYou help."',
        '"""You help."""',
        '"""\nYou help.\n"""',
        "'''Hi.\nHelp.'''",
    ],
)
def test_adding_and_removing_a_boundary_returns_a_codex_files_bytes(cli, tmp_path, source):
    path = tmp_path / ".codex/agents/x.toml"
    path.parent.mkdir(parents=True)
    text = f'name = "x"\ndescription = "d"\ndeveloper_instructions = {source}\n'
    path.write_text(text)
    for option in ("--add", "--remove"):
        assert cli("edit", path, option, "boundaries=Never lie.").code == 0
    assert path.read_text() == text
