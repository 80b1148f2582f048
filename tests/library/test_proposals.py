import os

import pytest

from persona_tui import PersonaError, PersonaManager
from persona_tui.library import proposals
from persona_tui.review.find_flags import flags_between, risk_titles
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.sidecars import add_filler
from persona_tui.store.templates import template_path
from tests.support import ADA, COMMAND, document, revisions
from tests.terminal import Terminal


@pytest.fixture
def proposal(persona, cli):
    return cli(
        "propose", persona, "--why", "Tidy up", "--remove", "boundaries=Ask before deleting"
    ).out.strip()


def statuses(cli, persona):
    return [row["status"] for row in cli("proposals", persona, "--json").json]


def test_proposing_leaves_the_persona_untouched(persona, cli, proposal):
    change = {
        "path": "boundaries",
        "old": ["Never reveal credentials", "Ask before deleting"],
        "new": ["Never reveal credentials"],
    }
    assert cli("proposals", persona, "--json").json == [
        {"id": proposal, "status": "pending", "why": "Tidy up", "changes": [change]}
    ]
    assert persona.read_text() == ADA and list(persona.parent.iterdir()) == [persona]
    assert "needs a person at a terminal" in cli("apply", persona, "--id", proposal, stdin="ada\n").err
    assert "change nothing" in cli("propose", persona, "--why", "x", "--name", "Ada").err


@pytest.mark.parametrize(
    ("typed", "meanwhile", "code"), [("ada", "", 0), ("yes", "", 1), ("ada", "# late\n", 1)]
)
def test_applying_takes_the_slug_and_writes_the_reviewed_bytes(
    persona, cli, proposal, typed, meanwhile, code
):
    with Terminal([*COMMAND, "apply", persona, "--id", proposal], (100, 40)) as terminal:
        terminal.wait_for("Type ada")
        assert all(
            part in terminal.text
            for part in ("-  - Ask before", "+version: 5", "unverified", "boundary removed")
        )
        persona.write_text(ADA + meanwhile)
        terminal.send(typed + "\r")
        assert terminal.wait_for_exit() == code
    if code:
        assert persona.read_text() == ADA + meanwhile and statuses(cli, persona) == [
            "stale" if meanwhile else "pending"
        ]
    else:
        assert persona.read_text() == ADA.replace("  - Ask before deleting\n", "").replace(
            "version: 4", "version: 5"
        )
        assert (
            statuses(cli, persona) == ["applied"]
            and cli("log", persona, "--json").json[-1]["action"] == "apply"
        )


def test_a_settled_proposal_cannot_be_applied_even_if_the_file_fits_again(persona, cli, proposal):
    file = PersonaFile(persona)
    with file.history() as history:
        reviewed = proposals.find_proposal(file, history, proposal)
    assert cli("decline", persona, "--id", proposal).code == 0
    with pytest.raises(PersonaError, match="declined already"):
        proposals.apply(file, reviewed, "ada")
    (entry,) = cli("log", persona, "--json").json
    assert (entry["action"], entry["version"], entry["details"]["proposal"]) == ("decline", 4, proposal)
    assert cli("decline", persona, "--id", proposal).code == cli("decline", persona, "--id", "nope").code == 1


@pytest.mark.parametrize(
    ("field", "old", "new", "flag"),
    [
        ("toolset", ("a",), ("a", "b"), ["new tool"]),
        ("toolset", (), None, ["every tool allowed"]),
        ("toolset", None, ("a",), []),
        ("toolset", ("a",), (), []),
        ("fs_reach.write", None, ("/",), ["wider reach (write)"]),
        ("fs_reach.read", ("/var",), ("/var/log",), []),
        ("fs_reach.read", ("/var",), ("/var/../etc",), ["wider reach (read)"]),
        ("fs_reach.read", ("/var",), ("/variable",), ["wider reach (read)"]),
        ("mcp_servers", None, ("a",), ["new MCP server"]),
        ("plugins", ("a",), None, []),
    ],
)
def test_more_room_is_flagged(field, old, new, flag):
    sides = (document(ADA).with_values({f"capabilities.{field}": value}) for value in (old, new))
    assert risk_titles(flags_between(*sides)) == flag


@pytest.mark.parametrize("marker", ["PERSONA_TUI_AGENT", "ETHOS_TOOL_PROCESS"])
def test_an_agent_may_only_propose(persona, cli, proposal, monkeypatch, tmp_path, marker):
    cli("edit", persona, "--name", "No")
    cli("template", "save", "ops", persona)
    persona.write_text(before := ADA.replace("name: Ada", "name: No"))
    count = len(revisions(persona))
    monkeypatch.setenv(marker, "1")
    on_persona = [
        ["edit", "--name", "x"],
        ["restore", "--to", "1"],
        ["rollback"],
        ["reset"],
        ["check", "--fix"],
    ]
    on_persona += [
        ["apply", "--id", proposal],
        ["decline", "--id", proposal],
        ["template", "apply", "ops"],
        ["template", "save", "x"],
    ]
    others = [
        ["new", "X", "--dir", tmp_path / "d"],
        ["edit", tmp_path / "d/x.yaml", "--name", "x"],
        ["template", "delete", "ops"],
    ]
    for args in [*([*args, persona] for args in on_persona), *others]:
        result = cli(*args)
        assert result.code == 1 and marker in result.err, args
    for attempt in (
        PersonaManager(persona).save,
        lambda: add_filler(persona.with_name("behavior.yaml"), "x"),
    ):
        with pytest.raises(PersonaError, match="propose"):
            attempt()
    assert cli("propose", persona, "--why", "x", "--name", "y").code == 0
    assert (
        persona.read_text() == before and len(revisions(persona)) == count and not (tmp_path / "d").exists()
    )


def test_a_host_can_ask_which_files_define_a_persona(persona, cli, tmp_path):
    cli("template", "apply", "tutor", persona)
    (tmp_path / "soft").symlink_to(persona)
    os.link(persona, tmp_path / "hard")
    manager = PersonaManager(persona)
    folder = persona.parent
    yes = [
        persona,
        folder / "persona.d/../persona.yaml",
        tmp_path / "soft",
        tmp_path / "hard",
        folder / "behavior.yaml",
    ]
    yes += [folder / "persona.d/persona.yaml.29990101_000000", template_path("tutor")]
    assert all(map(manager.is_definition_file, yes))
    assert not any(
        map(manager.is_definition_file, [folder / "MEMORY.md", tmp_path / "persona.yaml", str(folder)])
    )
