import re

import pytest

from persona_tui import PersonaManager
from tests.support import ADA, missy_folder, revisions
from tests.ui.driving import opened


@pytest.fixture
def edited(persona, cli):
    """r1 as found, r2 a tone, r3 a dropped boundary, r4 a name."""
    cli("edit", persona, "--add", "tone=dry", "--note", "Less stiff")
    cli("edit", persona, "--remove", "boundaries=Ask before deleting")
    cli("edit", persona, "--name", "Adele")
    return persona


def listed(user):
    return [int(e.key[1:]) if e.key[1:].isdigit() else e.key for e in user.app.main.pane.list.items]


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_it_opens_on_the_newest_change_side_by_side(edited, size):
    async with opened(edited, size) as user:
        await user.press("f3")
        assert re.search(r"3 - name: Ada  # keep +│ *3 \+ name: Adele", user.screen)
        await user.press("down", "down")
        assert re.search(r"- tone: \[warm, direct\] *│ *5 \+ tone: \[warm, direct, dry\]", user.screen)


async def test_it_is_unified_when_narrow(edited):
    async with opened(edited, (60, 30)) as user:
        await user.press("f3")
        assert re.search(r"3 - name: Ada .*\n.*2 \+ version.*\n.*3 \+ name: Adele", user.screen)


async def test_one_word_in_400_is_highlighted_and_in_view_on_both_sides(persona, cli):
    words = [f"word{n}" for n in range(400)]
    cli("edit", persona, "--identity", " ".join(words))
    cli("edit", persona, "--identity", " ".join(words).replace("word333", "WORD333"))
    async with opened(persona, (80, 24)) as user:
        await user.press("f3")
        assert [text for text in user.styled("underline") if "word" in text.lower()] == ["word333", "WORD333"]
        assert any("word333" in line and "WORD333" in line for line in user.lines)


async def test_missys_backups_and_audit_log_are_here(tmp_path):
    async with opened(missy_folder(tmp_path / "missy")) as user:
        await user.press("x", "f3")
        assert listed(user) == ["draft", 3, 2, 1] and user.screen.count("from a backup") == 2
        await user.press("a")
        assert "rollback" in user.screen and "Missy v2" in user.screen


async def test_marking_compares_any_two_in_three_views(edited):
    async with opened(edited) as user:
        await user.press("!", "f3", "space", "end")
        assert re.search(r"r1 +│ +draft ✓", user.screen) and "name: Adele!" in user.screen
        await user.press("ctrl+l")
        assert "# Name" in user.screen and "version" not in user.screen
        await user.click("Prompt")
        assert "Your communication style is" in user.screen
        await user.press("s")
        assert re.search(r"draft ✓ +│ +r1", user.screen)
        await user.press("escape")
        assert "✓" not in user.screen


async def test_a_removed_boundary_is_flagged_in_the_list_and_the_diff(edited):
    async with opened(edited) as user:
        await user.press("f3")
        assert user.screen.count("⚠ boundary removed") == 1
        await user.press("down")
        assert '⚠ boundary removed: "Ask before deleting"' in user.screen


async def test_folding_and_jumping(edited):
    async with opened(edited) as user:
        await user.press("f3", "down")
        assert "unchanged lines" not in user.screen
        await user.press("z")
        assert "unchanged lines" in user.screen and "curious" not in user.screen
        await user.press("n", "n")
        assert "change 2 of 2" in user.screen
        await user.press("p")
        assert "change 1 of 2" in user.screen


async def test_search_and_filter(edited):
    async with opened(edited) as user:
        await user.press("f3", "slash", *"STIFF", "enter")
        assert listed(user) == [2]
        await user.press("escape", "slash", *"deleting", "enter")
        assert listed(user) == [3, 2, 1]
        await user.press("escape", "f", *["down"] * 6, "enter")
        assert listed(user) == [3]
        await user.press("slash", *"zebra", "enter")
        assert "Nothing matches" in user.screen


async def test_restore_is_confirmed_with_what_will_change(edited):
    async with opened(edited) as user:
        await user.press("f3", "end", "r")
        assert "how much of r1" in user.dialog
        await user.press("enter")
        assert "Restore r1" in user.screen and "Ask before deleting" in user.screen
        await user.press("escape")
        assert len(revisions(edited)) == 4
        await user.press("r", "enter", "enter")
        assert listed(user) == [5, 4, 3, 2, 1] and user.values["name"] == "Ada"
    assert edited.read_text() == ADA.replace("version: 4", "version: 8")


async def test_restoring_one_field_leaves_the_others_and_the_draft(edited):
    async with opened(edited) as user:
        await user.press("!", "f3", "end", "r")
        await user.click("Boundaries ")
        await user.press("y")
        assert user.values["name"] == "Adele!"
    saved = PersonaManager(edited).get_persona()
    assert (saved.name, saved.tone[-1], saved.boundaries[-1]) == ("Adele", "dry", "Ask before deleting")


async def test_nothing_is_asked_where_one_answer_applies(persona, cli):
    cli("edit", persona, "--remove", "boundaries=Ask before deleting")
    async with opened(persona) as user:
        for keys, title in (("u", "Revert r2"), ("r", 'Restore "Ask before deleting"'), ("jr", "Restore r1")):
            await user.press("f3", *keys)
            assert user.dialog.startswith(title)
            await user.press("escape")


async def test_rollback_and_reset(edited):
    async with opened(edited) as user:
        await user.do("timeline.rollback")
        assert "Roll back to persona.yaml." in user.screen
        await user.press("y")
        assert (user.values["name"], user.values["version"]) == ("Ada", 6)
        await user.do("timeline.reset")
        assert "name: Missy" in user.screen and "⚠ boundary removed" in user.screen
        await user.press("y")
    assert [revision.action for revision in revisions(edited)[-2:]] == ["rollback", "reset"]


async def test_a_name_works_wherever_a_revision_goes(edited, cli):
    async with opened(edited) as user:
        await user.press("f3", "down", "down", "t", *"12", "enter")
        assert "would be read as a number" in user.notification
        await user.press("t", *"shipped", "enter")
        assert "[shipped]" in user.screen
    assert "+name: Adele" in cli("diff", edited, "--from", "shipped").out
    assert "[shipped]" in cli("history", edited).out
    cli("restore", edited, "--to", "shipped")
    assert "Ask before deleting" in edited.read_text()


async def test_a_typo_just_before_does_not_hide_a_dropped_boundary(persona, cli):
    for text in (ADA, "tone: [", ADA.replace("  - Ask before deleting\n", "")):
        persona.write_text(text)
        history = cli("history", persona).out
    assert "⚠ boundary removed" in history.splitlines()[-1]
    async with opened(persona) as user:
        await user.press("f3")
        assert '⚠ boundary removed: "Ask before deleting"' in user.screen


async def test_the_diff_opens_on_the_first_change_that_is_not_the_version(persona, cli):
    cli("edit", persona, "--identity", "new words " * 200)
    cli("edit", persona, "--name", "Bob", "--identity", "other words " * 200)
    async with opened(persona, (80, 24)) as user:
        await user.press("f3")
        assert "+ name: Bob" in user.screen


async def test_a_dropped_boundary_is_put_back_from_the_revision_that_dropped_it(persona, cli):
    cli("edit", persona, "--remove", "boundaries=Ask before deleting")
    cli("edit", persona, "--add", "boundaries=Cite sources", "--name", "Eve")
    async with opened(persona) as user:
        await user.press("f3", "down", "r", "down", "enter", "y")
        assert user.values["boundaries"] == (
            "Never reveal credentials",
            "Ask before deleting",
            "Cite sources",
        )
    assert "name: Eve" in persona.read_text() and "Ask before deleting" in persona.read_text()


@pytest.mark.parametrize(("downs", "top"), [(3, 0), (6, 2)])
async def test_a_burst_of_keys_scrolls_the_list_only_as_far_as_the_cursor_needs(persona, cli, downs, top):
    for number in range(9):
        cli("edit", persona, "--name", f"Ada {number}")
    async with opened(persona, (80, 24)) as user:
        await user.press("f3", *["down"] * downs)
        entries = user.app.main.pane.list
        assert (entries.size.height, entries.cursor, entries.scroll_offset.y) == (5, downs, top)
