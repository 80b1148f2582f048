"""What a small screen, a light theme or a mouse alone must not hide."""

import pytest
from textual.color import Color

from persona_tui.edits.named_edits import Edits
from persona_tui.library.proposals import propose
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.settings import change_settings
from persona_tui.ui.widgets.wrapping import wrap
from tests.ui.driving import browsing, opened, put

SMALL = (80, 24)


async def test_copies_in_the_library_show_where_they_differ(tmp_path):
    for folder in ("work", "home"):
        put(tmp_path / folder, "ada")
    put(tmp_path / "work", "bob")
    async with browsing(tmp_path, SMALL) as user:
        listed = user.within("#personas")
        assert "Ada work" in listed and "Ada home" in listed and "Bob work" in listed


async def test_a_click_opens_a_proposal_with_its_reason_and_its_diff(tmp_path):
    path, why = put(tmp_path, "ada"), "People keep confusing me with another. " * 12 + "That is all."
    propose(PersonaFile(path), why, Edits(values={"name": "Adah"}))
    async with opened(path, SMALL) as user:
        await user.click("Timeline")
        await user.click("apply or decline")
        assert why in user.dialog and "name: Adah" in user.dialog


async def test_help_leads_the_mouse_to_the_palette_and_enter_only_closes_it(persona):
    async with opened(persona, SMALL) as user:
        await user.press("f1", "enter")
        assert len(user.app.screen_stack) == 1
        await user.click("^n menu")
        await user.click("h Help")
        await user.click("Search and run")
        await user.until("Edit: Undo")


async def test_a_light_theme_has_dark_enough_keys(persona):
    change_settings({"theme": "textual-light"})
    async with opened(persona) as user:
        assert Color.parse(user.app.get_css_variables()["text-accent"]).brightness < 0.4


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Hi 今日は晴れです", ["Hi 今日は", "晴れです"]),
        ("今日は晴れ。はい", ["今日は晴", "れ。はい"]),
        ("今日 is sunny", ["今日 is", "sunny"]),
    ],
)
def test_text_without_spaces_fills_its_lines(text, lines):
    assert [text[start:end] for start, end in wrap(text, 10)] == lines
