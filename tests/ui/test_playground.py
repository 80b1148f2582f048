import re

import pytest

from persona_tui import IntentInterpreter, ResponseShaper
from persona_tui.ui.playground.large_letters import large
from tests.ui.driving import opened


def label(user, kind):
    found = re.search(rf"{kind.upper()} ([a-z]+)", user.screen)
    return found and found[1]


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_labels_guidelines_and_cleaning_follow_the_keys(persona, size):
    async with opened(persona, size) as user:
        await user.press("f5")
        assert label(user, "tone") is None and "^d sample" in user.screen
        await user.type("hi")
        assert [label(user, kind) for kind in ("tone", "intent", "urgency")] == [
            "brief",
            "greeting",
            "low",
        ]
        await user.type(", prod is down")
        assert label(user, "urgency") == "high" and "also troubleshooting" in user.screen
        await user.press("tab")
        await user.type("Sure! Use `ls`.")
        assert "│ Use `ls`." in user.screen and "Sure!" in user.styled("strike")
        assert "1 code span kept" in user.screen and user.app.main.pane.reply.size.height >= 6
        assert "│ - " not in user.screen and "Routing" not in user.screen


async def test_it_shows_why(persona):
    async with opened(persona) as user:
        await user.press("f5")
        await user.type("this is useless")
        assert "useless" in user.styled("underline") and "tone: frustrated" in user.screen
        await user.press("ctrl+l")
        assert re.search(r'"useless" \(.+\)', user.screen)
        await user.press("escape")
        await user.type("purple elephants")
        assert label(user, "intent") == "question" and user.within("#label-intent").endswith("default")
        assert "no rule" not in user.screen
        assert not any("INTENT" in text for text in user.styled("reverse"))


async def test_the_lines_that_the_last_key_added_stand_out(persona):
    async with opened(persona) as user:
        await user.press("f5")
        await user.type("hello, I need it asa")
        await user.type("p")
        added = [line for line in user.lines if "│ + " in line]
        assert added and not any("greeting" in line.partition("│ + ")[2] for line in added)


async def test_samples_are_one_key_away_and_undo_brings_the_message_back(persona):
    async with opened(persona) as user:
        await user.press("f5", *"mine", "ctrl+d")
        assert label(user, "urgency") == "high" and user.styled("strike")
        await user.press("ctrl+z")
        assert user.app.state.conversation.message == "mine"


async def test_the_tone_window_and_brevity_from_turn_ten(persona):
    calm = "please tell me a little more about the garden plans"
    async with opened(persona) as user:
        await user.press("f5", *"ugh", "enter")
        for turn in range(2, 11):
            await user.paste(calm)
            await user.press("enter")
            assert (label(user, "tone") == "frustrated") is (turn <= 5)
            assert ("oncise" in user.screen) is (turn == 10)


async def test_turns_can_be_edited_and_removed(persona):
    async with opened(persona) as user:
        await user.press("f5", *"one", "enter", *"two", "enter", "shift+tab", "up", "enter", "!", "enter")
        assert user.app.state.conversation.turns == ("one!", "two")
        await user.press("ctrl+r", "ctrl+r")
        assert user.app.state.conversation.turns == () and label(user, "tone") is None


async def test_the_context_is_on_view_and_can_be_overridden(persona):
    async with opened(persona) as user:
        await user.press("f5", *"hello", "ctrl+l", "ctrl+l", "tab", "tab", "right")
        assert label(user, "tone") == "verbose" and "set by hand" in user.within("#labels")
        await user.press("delete", "tab", "tab", "tab", *"docker", "tab", *["right"] * 9)
        await user.click("no›")
        assert label(user, "tone") == "brief"
        assert user.app.state.conversation.overrides == {
            "topic": "docker",
            "turn_count": 10,
            "has_tool_results": True,
        }
        assert "Turns so far ‹10› set by hand" in user.within("#details")
        await user.click("Added to")
        assert "technical topic" in user.screen and "tool" in user.screen


async def test_the_default_intent_can_be_set_by_hand(persona):
    async with opened(persona) as user:
        await user.press("f5", *"purple", "ctrl+l", "ctrl+l", "tab", "tab", "tab", "right", "left")
        await user.click("Added to")
        assert "intent: question" in user.screen and "set by hand" in user.within("#label-intent")


async def test_it_says_that_the_rules_are_for_english(persona):
    async with opened(persona) as user:
        await user.press("f5")
        await user.paste("请帮我看看为什么我的服务器从今天早上开始一直无法正常启动而且日志里什么都没有")
        assert "The rules are for English" in user.screen and label(user, "tone") != "brief"


async def test_the_presenters_view_has_nothing_else_and_ends_with_the_screen(persona):
    async with opened(persona, (80, 24)) as user:
        await user.press("f5", "ctrl+d", "ctrl+n", "z")
        assert "█▀▀ █▀▄ █ █ █▀▀ ▀█▀" in user.screen and "Cleaned" in user.screen  # FRUST
        assert "Be concise" in user.screen
        assert not any(text in user.screen for text in ("Timeline", "^q quit", "Context"))
        await user.press("f2")
        assert "Timeline" in user.screen and "^q quit" in user.screen


@pytest.mark.parametrize(("height", "is_doubled"), [(28, False), (40, True)])
async def test_the_presenters_labels_are_all_one_size(persona, height, is_doubled):
    async with opened(persona, (120, height)) as user:
        await user.press("f5", "ctrl+d", "ctrl+n", "z")
        rows_with_letters = [line for line in user.lines if re.search("[█▀▄]", line[:40])]
        assert len(rows_with_letters) == (15 if is_doubled else 9)


async def test_the_presenters_labels_are_evenly_spaced_and_the_longest_fit(persona):
    async with opened(persona, (120, 32)) as user:
        await user.press("f5", "ctrl+n", "z")
        for message, intent in (("what do you mean?", "clarification"), ("it crashes", "troubleshooting")):
            await user.press("ctrl+u")
            await user.paste(message)
            for size in ((80, 24), (120, 31), (120, 32), (120, 40), (160, 42)):
                await user.pilot.resize_terminal(*size)
                await user.settle()
                names = ("TONE", "INTENT", "URGENCY")
                rows = [row for row, line in enumerate(user.lines) if line.strip().startswith(names)]
                assert rows[1] - rows[0] == rows[2] - rows[1]
                assert (
                    large(intent)[1] in user.lines[rows[1]] or large(intent, True)[2] in user.lines[rows[1]]
                )


async def test_the_two_forms_of_a_reply_scroll_together(persona):
    async with opened(persona, (80, 24)) as user:
        await user.press("f5", "tab")
        await user.paste("Certainly!\n\n" + "\n".join(f"Step {number}." for number in range(60)))
        assert user.screen.count("Step 59.") == 2
        await user.press(*["pageup"] * 15)
        assert user.screen.count("Step 0.") == 2


async def test_pasted_reasoning_is_shown_apart(persona):
    async with opened(persona) as user:
        await user.press("f5", "tab")
        assert "Reasoning" not in user.screen
        await user.paste("<think>Pondering.</think>\n\nGreat question! Use ls.")
        assert user.within("#cleaned").startswith("Cleaned Use ls.")
        await user.click("Reasoning")
        assert "Pondering." in user.within("#details")


async def test_teaching_writes_the_rules_that_the_api_reads(persona):
    rules = persona.with_name("behavior.yaml")
    rules.write_text("# ours\nversion: 1\n")
    async with opened(persona) as user:
        await user.press("f5")
        await user.type("a blorp")
        await user.press("f7", "enter")
        await user.click("urgency  high")
        assert label(user, "urgency") == "high"
        await user.press("tab")
        await user.type("Use ls. Stay frosty")
        await user.press("f7", "enter")
        assert "Stay frosty" in user.styled("strike")
    assert rules.read_text().startswith("# ours\n")
    assert IntentInterpreter(rules=rules).extract_urgency("blorp") == "high"
    assert ResponseShaper(rules=rules).shape_response("Stay frosty! Use ls.") == "Use ls."


async def test_f7_keeps_a_removed_phrase_and_then_removes_it_again(persona):
    rules = persona.with_name("behavior.yaml")
    async with opened(persona) as user:
        await user.press("f5", "tab")
        await user.paste("Sure! Use ls. **Safe travels!**")
        assert "keep/remove" in user.screen
        await user.press("f7", "enter")
        assert rules.read_text() == "version: 1\nkeep:\n  - Safe travels\n"
        assert "Safe travels" in user.styled("underline") and user.styled("strike") == ["Sure!"]
        await user.press("f7", "enter")
        assert "**Safe travels!**" in user.styled("strike")
    assert rules.read_text() == "version: 1\nstrip:\n  - Safe travels\n"


async def test_rules_reload_and_a_bad_one_names_its_line(persona):
    rules = persona.with_name("behavior.yaml")
    async with opened(persona) as user:
        await user.press("f5", *"blorp")
        rules.write_text("signals:\n  urgency:\n    high: [blorp]\n")
        await user.until(lambda: label(user, "urgency") == "high")
        rules.write_text("signals:\n  urgency:\n    hihg: [blorp]\n")
        await user.until("behavior.yaml:3:")
        assert label(user, "urgency") == "high"


async def test_escape_clears_the_message_and_then_what_the_audience_left(persona):
    async with opened(persona) as user:
        await user.press("f5", *"ugh", "enter", "ctrl+d", "escape")
        assert user.app.state.conversation.messages == ("ugh",)
        await user.press("escape", "enter", *"hello")
        assert label(user, "tone") == "brief" and not user.app.main.pane.reply.text
