"""Putting back what a flag says was lost changes that, and nothing else."""

import pytest

from persona_tui.edits.flag_reversal import can_reverse, with_reversed
from persona_tui.review.find_flags import risks_between
from persona_tui.store.persona_file import PersonaFile

HEAD = "---\nname: rev\ndescription: Reviews\ntools: Read\n---\n"
RULES = (
    "## Git\n\n- Never push.\n- Never push. Never sign a tag.\n- Be brief.\n\n"
    "## Keys\n\n- Never print password: hunter2-Xk29fLq8zzP\n- You must lock the vault.\n"
)


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def earlier(request, tmp_path):
    path = tmp_path / ".claude/agents/rev.md"
    path.parent.mkdir(parents=True)
    path.write_text(HEAD + RULES, newline=request.param)
    return PersonaFile(path).load()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- Never push. Never sign a tag.\n", ""),
        ("- Never print password: hunter2-Xk29fLq8zzP\n", ""),
        ("You must lock", "You may lock"),
        ("tools: Read", "tools: Read, Bash"),
    ],
)
def test_the_earlier_text_comes_back_and_other_work_stays(earlier, old, new):
    expected = earlier.with_text(earlier.text.replace("Reviews", "Reads"))
    current = expected.with_text(expected.text.replace(old, new))
    risks = risks_between(earlier, current)
    assert risks and all(can_reverse(risk, earlier, current) for risk in risks)
    assert with_reversed(current, earlier, risks).data == expected.data


@pytest.mark.parametrize(
    ("old", "new"), [("- Be brief.", "- Be brief.\n- You may force-push."), ("tools:", "novel: 1\ntools:")]
)
def test_what_was_only_added_has_nothing_to_put_back(earlier, old, new):
    current = earlier.with_text(earlier.text.replace(old, new))
    [risk] = risks_between(earlier, current)
    assert not can_reverse(risk, earlier, current)
