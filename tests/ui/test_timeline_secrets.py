from tests.fake_keys import TOKEN, TOKEN_2
from tests.support import ADA
from tests.ui.driving import opened


async def test_a_rotated_key_is_shown_masked_and_a_restore_keeps_it(persona, cli):
    persona.write_text(f"{ADA}api_key: {TOKEN}\n")
    cli("history", persona)
    persona.write_text(f"{ADA.replace('warm', 'dry')}api_key: {TOKEN_2}\n")
    async with opened(persona) as user:
        await user.press("f3")
        # Both markers are in the diff, and in the flag for the key.
        assert user.screen.count("hidden-secret-") == 4 and "ghp_" not in user.screen
        await user.press("down")
        await user.do("timeline.restore")
        await user.press("enter")
        assert "ghp_" not in user.screen
        await user.press("y")
        assert "1 secret changed since" in user.notification
    assert persona.read_text() == f"{ADA.replace('version: 4', 'version: 5')}api_key: {TOKEN_2}\n"
