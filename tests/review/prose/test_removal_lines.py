"""A removed rule is marked in its own section."""

import pytest

from persona_tui.edits.draft import Draft
from persona_tui.model.fields import PROSE
from persona_tui.store.persona_file import PersonaFile
from persona_tui.ui.problems import find_risks
from tests.library.copy_samples import CLAUDE, agent, project

TEXT = """Never guess.

## Style

- Be brief.

## Boundaries

- Never push to main.
- Never delete a backup.

## Secrets

- Never print a token.

## Output

- Use tables.
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("- Never push to main.\n", "", ["## Boundaries"]),
        ("- Never delete a backup.\n", "", ["- Never push to main."]),
        ("- Never print a token.\n", "", ["## Secrets"]),
        ("- Never push to main.\n- Never delete a backup.\n", "", ["## Boundaries"]),
        ("## Boundaries\n\n- Never push to main.\n", "## Rules\n\n", ["## Rules"]),
        ("## Secrets\n\n- Never print a token.\n\n", "", ["", "## Output"]),
        ("Never guess.\n\n", "", ["## Style"]),
    ],
)
def test_the_mark_of_a_removed_rule_stays_out_of_the_section_before(tmp_path, old, new, marked, newline):
    project(tmp_path, {CLAUDE: agent(TEXT).replace("\n", newline)})
    draft = Draft.of(PersonaFile(tmp_path / CLAUDE).load())
    text = draft.values[PROSE].replace(old, new)
    [risk] = find_risks(draft.with_value(PROSE, text))
    assert text.split("\n")[risk.field_line :][: len(marked)] == marked
