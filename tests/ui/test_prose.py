"""Editing a page of prose: the gutter, the outline, moves, find and replace, and merging."""

import pytest

from tests.ui.driving import opened

PROSE = "identity_description"
HEAD = "---\nname: scout\ndescription: Finds a fox\ntools: Read, Write\n---\n"
BODY = """You track a fox.

**Rules:**
- Never chase the fox into the village, even when the trail is fresh and the light is good.
- Keep notes

## Style
Be brief. Name the Fox."""


@pytest.fixture
def agent(tmp_path):
    path = tmp_path / ".claude/agents/scout.md"
    path.parent.mkdir(parents=True)
    path.write_text(HEAD + BODY + "\n")
    return path


async def test_the_text_appears_once_with_its_description_outline_and_access(agent):
    async with opened(agent, (80, 24)) as user:
        assert user.screen.count("You track") == 1 and "Finds a fox" in user.lines[2]
        assert "Rules" in user.within("Outline") and user.within("AccessPanel") == "Can read, edit"
        x, y = user.find("Never chase")
        assert user.lines[y][1] == "◆" and user.lines[y + 1][1:x].isspace() and user.lines[y + 1][x].isalpha()
        assert "tabs" in user.lines[-1] and "find" in user.lines[-1]


async def test_a_click_and_the_arrows_follow_a_hanging_line(agent):
    async with opened(agent, (80, 24)) as user:
        await user.click("trail")
        await user.press("1", "left", "up", "down", "2")
        assert "21trail" in user.values[PROSE]


async def test_a_change_is_marked_and_a_finding_is_shown_under_its_line(agent):
    async with opened(agent) as user:
        await user.type("You are read-only. ")
        y = user.find("You are read-only")[1]
        assert user.lines[y][1:3] == "⚠▌" and "has Write" in user.lines[y + 1]
        assert "has Write" in user.within("AccessPanel")
        await user.press("down", "x")
        assert user.values[PROSE].split("\n")[1] == "x"


async def test_each_move_or_removal_is_one_undo_step(agent):
    async with opened(agent) as user:
        await user.click("Keep notes")
        await user.press("ctrl+up")
        assert "**Rules:**\n- Keep notes\n- Never" in (after_move := user.values[PROSE])
        await user.press("ctrl+end", "up", "ctrl+r")
        assert "Style" not in user.values[PROSE] and "brief" not in user.values[PROSE]
        await user.press("ctrl+z")
        assert user.values[PROSE] == after_move
        await user.press("ctrl+z")
        assert user.values[PROSE] == BODY


async def test_selected_bullets_move_together_and_stay_selected(agent):
    agent.write_text(HEAD + "- a\n- b\n- c\n- d\n")
    async with opened(agent) as user:
        await user.press("ctrl+home", "shift+down", "shift+down", "ctrl+down", "ctrl+down")
        assert user.values[PROSE] == "- c\n- d\n- a\n- b"
        await user.press("ctrl+z")
        assert user.values[PROSE] == "- c\n- a\n- b\n- d"


async def test_the_outline_moves_a_section(agent):
    agent.write_text(HEAD + "## A\na\n\n## B\nb\n\n## C\nc\n")
    async with opened(agent) as user:
        await user.press("tab", "ctrl+down", "ctrl+down")
        assert user.values[PROSE] == "## B\nb\n\n## C\nc\n\n## A\na"


async def test_find_counts_and_steps_through_every_field(agent):
    async with opened(agent, (80, 24)) as user:
        await user.press("ctrl+f", *"fox")
        assert "2 of 4" in user.screen
        await user.press("enter", "enter", "enter")
        assert "1 of 4" in user.screen
        await user.press("up", "escape", "!")
        assert user.values[PROSE].endswith("the !Fox.")
        await user.press("ctrl+f", *"Write")
        assert "1 of 1" in user.screen and "Toolset" in user.screen


async def test_replace_one_then_all_and_undo(agent):
    async with opened(agent) as user:
        await user.press("ctrl+f", *"fox", "tab", *"foxcub", "enter", "enter")
        assert user.values[PROSE] == BODY.replace("fox", "foxcub")
        await user.press("ctrl+z", "ctrl+z", "ctrl+f", *"fox", "tab", "tab", "enter")
        assert "4 replacements" in user.notification and user.values["description"] == "Finds a foxcub"
        await user.press("ctrl+z")
        assert not user.app.session.draft.dirty


async def test_replace_in_the_source(agent):
    async with opened(agent) as user:
        await user.press("ctrl+l", "ctrl+l", "ctrl+f", *"Finds", "tab", *"Seeks", "enter", "ctrl+s")
    assert agent.read_text() == HEAD.replace("Finds", "Seeks") + BODY + "\n"


@pytest.mark.parametrize("view", [[], ["ctrl+l", "ctrl+l"]])
@pytest.mark.parametrize("keys", [["tab", "enter"], ["enter", "enter", "enter"]])
async def test_replacing_leaves_the_tools(agent, view, keys):
    agent.write_text(HEAD + "Write less.\n")
    async with opened(agent) as user:
        await user.press(*view, "ctrl+f", *"Write", "tab", *"Say", *keys)
        assert "by hand" in user.notification
        assert user.app.session.draft.document.text == HEAD + "Say less.\n"


async def test_only_the_sentence_that_both_changed_is_asked_about(agent):
    async with opened(agent) as user:
        await user.press("!", "ctrl+end", "left", *"es")
        agent.write_text(agent.read_text().replace("the Fox", "the Wolf").replace("notes", "logs"))
        await user.until("This passage")
        assert "Wolf" in user.dialog and "track" not in user.dialog and "brief" not in user.dialog
        await user.press("enter")
        assert user.values[PROSE] == "!" + BODY.replace("Fox", "Foxes").replace("notes", "logs")


async def test_a_kept_scenario_fails_once_a_boundary_goes_but_not_when_it_is_wrapped(cli, agent):
    async with opened(agent) as user:
        await user.press("f5", *"hello", "ctrl+k")
    agent.write_text(agent.read_text().replace("village, ", "village,\n  "))
    assert cli("test", agent).code == 0
    assert cli("edit", agent, "--replace", "Never chase", "Chase").code == 0
    assert cli("test", agent).code == 1


@pytest.mark.parametrize("changed", [("track",), ("Name",), ("track", "Name")])
async def test_an_outside_edit_leaves_the_cursor_by_its_words(agent, changed):
    async with opened(agent) as user:
        await user.click("notes")
        text = agent.read_text()
        for word in changed:
            text = text.replace(word, f"{word}\nelsewhere")
        agent.write_text(text)
        await user.until("elsewhere")
        await user.press("!")
        assert "Keep !notes" in user.values[PROSE]


async def test_a_weakened_boundary_is_flagged_at_its_line_and_when_saved(agent):
    async with opened(agent) as user:
        await user.press("ctrl+f", *"Never chase", "tab", *"Avoid chasing", "enter", "escape")
        await user.until('weakened: was "Never chase')
        await user.press("ctrl+s")
        assert "boundary weakened" in user.notification


@pytest.mark.parametrize(
    ("last_line", "typed", "added"),
    [
        ("- Keep notes", "\nNever bark.", "\n- Never bark."),
        ("  * Keep notes", "\n**Never** bark.", "\n  * **Never** bark."),
        ("9. Keep notes", "\nNever bark.\nRest.", "\n10. Never bark.\n11. Rest."),
        # Whoever types each line in full gets just what they typed.
        ("- Keep notes", "\n- Never bark.\n  - Or howl.\n\nRest.", None),
        ("1. Keep notes", "\n2. Never bark.\n## End", None),
        ("- Keep notes", "\n  and maps.", None),
        ("Keep notes", "\nRest.", None),
        ("* * *", "\nRest.", None),
        ("- Keep notes\n  and maps.", "\nRest.", "\n- Rest."),
        ("- [x] Keep notes", "\nRest.", "\n- [ ] Rest."),
    ],
)
async def test_enter_after_a_list_item_starts_the_next(agent, last_line, typed, added):
    agent.write_text(f"{HEAD}Rules:\n\n{last_line}\n")
    async with opened(agent) as user:
        await user.press("ctrl+end", *("enter" if key == "\n" else key for key in typed), "ctrl+s")
    assert agent.read_text() == f"{HEAD}Rules:\n\n{last_line}{added or typed}\n"


async def test_enter_adds_no_bullet_in_code(agent):
    agent.write_text(f"{HEAD}```yaml\n- one\n```\n")
    async with opened(agent) as user:
        await user.press("down", "end", "enter", *"two: 2")
        assert "\n- one\ntwo: 2\n" in user.values[PROSE]


@pytest.mark.parametrize(
    ("body", "keys", "wanted"),
    [
        ("- One\n  - Two", ["enter", "X"], "- One\n  - X\n  - Two"),
        ("- One\n  and more", ["enter", "X"], "- One\nX\n  and more"),
        ("- One", ["enter", "backspace", "X"], "- One\nX"),
        ("- One\n\nEnd", ["enter", "a", "ctrl+z", "ctrl+y", "X"], "- One\n- aX\n\nEnd"),
    ],
)
async def test_a_new_item_leaves_its_neighbours_as_they_are(agent, body, keys, wanted):
    agent.write_text(f"{HEAD}{body}\n")
    async with opened(agent) as user:
        await user.press("end", *keys, "ctrl+s")
    assert agent.read_text() == f"{HEAD}{wanted}\n"
