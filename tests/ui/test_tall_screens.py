"""What the playground and Compare do with the room that a short reply leaves."""

import pytest

from tests.chat.stand_in import StandIn
from tests.ui.driving import opened, use_server


async def test_the_playground_shows_the_prompt_until_there_is_a_reply(tmp_path):
    soul = tmp_path / "SOUL.md"
    soul.write_text("# Wren\n\nYou mend [b]clocks.\n")
    async with opened(soul) as user:
        await user.press("f5")
        assert "You mend [b]clocks." in user.screen and "high · medium · low" in user.screen
        await user.press("f2", "ctrl+end", *"Be brief.", "f5")
        assert "Be brief." in user.within("#own-prompt")
        await user.do("playground.sample")
        assert "You mend" not in user.screen and "1 removal" in user.screen


@pytest.mark.parametrize(("line_count", "has_samples"), [(1, True), (25, False)])
async def test_the_explanation_under_a_pair_takes_only_the_room_that_is_left(
    persona, line_count, has_samples
):
    with StandIn("\n".join(f"- step {number}." for number in range(1, line_count + 1))) as server:
        use_server(server)
        async with opened(persona) as user:
            await user.do("playground.sample")
            await user.do("playground.compare_shaping")
            assert user.screen.count(f"step {line_count}.") == 2 and "URGENCY high" in user.screen
            assert ("idempotent" in user.screen) == has_samples
