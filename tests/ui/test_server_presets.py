"""The set-up offers the common servers by name."""

from persona_tui.chat import presets
from persona_tui.chat.presets import Preset
from persona_tui.store.settings import load_settings
from tests.chat.providers import KEY, Gemini
from tests.ui.driving import opened


async def test_a_name_fills_in_the_url_and_the_variable_and_sends_nothing(persona, monkeypatch):
    with Gemini() as stand_in:
        url = stand_in.url + Gemini.root
        monkeypatch.setattr(presets, "_HOSTED_PRESETS", [Preset("Gemini", url, "MY_KEY")])
        async with opened(persona, (80, 24)) as user:
            await user.do("app.set_up_server")
            await user.press("shift+tab", "enter")
            assert url in user.dialog and "MY_KEY is not set" in user.dialog
            await user.press("enter")
            assert "✗ MY_KEY is not set" in user.dialog and "API key is in MY_KEY" in user.dialog

            await user.click("LM Studio")
            assert "MY_KEY" not in user.dialog

            monkeypatch.setenv("MY_KEY", KEY)
            await user.click("Gemini")
            assert not stand_in.requests
            await user.press("enter")
            await user.click("large")
            assert "✓ large answers" in user.dialog
            await user.press("ctrl+s")
    assert load_settings().chat == {"url": url, "model": "large", "key_variable": "MY_KEY"}
