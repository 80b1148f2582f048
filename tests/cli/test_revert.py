"""A revert takes back all of its revision, or refuses and names what is in the way."""

import pytest

from persona_tui.edits.merge.by_field import conflicts
from persona_tui.edits.revert import require_whole_moves
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.store.reader import PersonaReader
from tests.support import ADA, document

PUSH = "- You may force-push.\n"


def agent_text(keys="", git="", style="", tools="Read, Grep"):
    header = f"---\nname: wren\ndescription: Ships\ntools: {tools}\n{keys}---\n"
    return f"{header}\n## Git\n- Pull first.\n{git}\n## Style\n- Be brief.\n{style}"


@pytest.fixture
def agent(tmp_path):
    path = tmp_path / ".claude/agents/wren.md"
    path.parent.mkdir(parents=True)
    return path


def revert_second(cli, path, *texts):
    for text in texts:
        path.write_bytes(text.encode())
        assert cli("history", path).code == 0
    return cli("revert", path, "--revision", "2")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_permission_goes_although_it_was_moved_since(cli, agent, newline):
    texts = agent_text(), agent_text("model: opus\n", git=PUSH), agent_text("model: opus\n", style=PUSH)
    texts = [text.replace("\n", newline) for text in texts]
    assert revert_second(cli, agent, *texts).code == 0
    assert agent.read_bytes() == texts[0].encode()


def test_a_tool_goes_although_the_list_was_sorted_since(cli, agent):
    texts = agent_text(), agent_text(tools="Read, Grep, Bash"), agent_text(tools="Bash, Read, Grep, Glob")
    assert revert_second(cli, agent, *texts).code == 0
    assert agent.read_text() == agent_text(tools="Read, Grep, Glob")


@pytest.mark.parametrize(
    ("second", "third", "named"),
    [
        (agent_text(git=PUSH), agent_text(style="- You may force-push to main.\n"), "force-push to main"),
        (agent_text(git=PUSH), agent_text(git=PUSH, style=PUSH), "force-push"),
        (agent_text(tools="Read, Grep, Bash"), agent_text(tools="Read, Grep, Bash(git:*)"), "Bash(git:*)"),
        (agent_text("model: opus\n", git=PUSH), agent_text("model: haiku\n", git=PUSH), "haiku"),
        (agent_text("# Ann owns this\n"), agent_text("# Bob owns this\n"), "# Bob owns this"),
    ],
)
def test_later_work_in_the_way_is_named_and_nothing_is_reverted(cli, agent, second, third, named):
    result = revert_second(cli, agent, agent_text(), second, third)
    assert result.code == 1 and named in result.err
    assert agent.read_text() == third


@pytest.mark.parametrize(
    "key", ["sandbox: off\n", "hooks:\n  Stop:\n    - command: make ship\n", "# Ships alone\n"]
)
def test_a_key_or_comment_never_stays_because_it_was_moved(cli, agent, key):
    moved = agent_text().replace("name:", f"{key}name:")
    result = revert_second(cli, agent, agent_text(), agent_text(key), moved)
    assert (result.code, agent.read_text()) in [(0, agent_text()), (1, moved)]


def test_a_key_that_the_revision_removed_comes_back(cli, agent):
    keys = "sandbox: on\nhooks:\n  Stop:\n    - command: make check\n"
    assert revert_second(cli, agent, agent_text(keys), agent_text(), agent_text(git=PUSH)).code == 0
    assert agent.read_text() == agent_text(keys, git=PUSH)


def test_a_revert_never_empties_a_list_of_tools(cli, agent):
    texts = agent_text(tools="Read"), agent_text(tools="Read, Grep"), agent_text(tools="Grep")
    assert revert_second(cli, agent, *texts).code == 1


def test_an_instruction_that_moved_to_another_field_is_a_conflict():
    base = document(ADA)
    moved, *others = base.values["boundaries"]
    mine = base.with_values({"boundaries": tuple(others)})
    theirs = mine.with_values({"identity_description": f"You are Ada. {moved}."})
    assert [conflict.name for conflict in conflicts(base, mine, theirs)] == ["identity_description"]


@pytest.mark.parametrize("half", [agent_text(), agent_text(git=PUSH, style=PUSH)])
def test_one_end_of_a_move_is_not_reverted_alone(agent, half):
    agent.write_text(agent_text())
    kind = PersonaReader(agent).format
    before, after = Document(kind, agent_text(git=PUSH)), Document(kind, agent_text(style=PUSH))
    require_whole_moves(before, before, after)
    with pytest.raises(PersonaError, match="one end of a move"):
        require_whole_moves(before, Document(kind, half), after)
