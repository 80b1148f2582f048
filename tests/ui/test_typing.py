"""Keys as terminals send them, on any layout, and characters that are made of several code points."""

import pytest
from textual._xterm_parser import XTermParser
from textual.widgets import Input

from persona_tui.store.settings import change_settings
from persona_tui.ui import keyboard_layouts
from persona_tui.ui.key_sequences import correct_key_parser
from persona_tui.ui.keyboard_layouts import latin_key
from persona_tui.ui.widgets.graphemes import grapheme_end, grapheme_start
from tests.support import COMMAND
from tests.terminal import Terminal
from tests.ui.driving import opened

FAMILY = "👨\u200d👩\u200d👧"
FLAG = "🇩🇪"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
CHARACTERS = [
    FAMILY,
    FLAG,
    FLAG,
    "👍🏽",
    "e\u0301",
    "1\ufe0f\u20e3",
    SCOTLAND,
    "❤\ufe0f\u200d🔥",
    "\u1112\u1161\u11ab",
]


@pytest.fixture(autouse=True)
def forget_reported_keys(monkeypatch):
    monkeypatch.setattr(keyboard_layouts, "_latin_by_letter", dict(keyboard_layouts._latin_by_letter))


def parsed(sequence):
    correct_key_parser()
    return list(XTermParser().feed(sequence))


async def receive(user, sequence):
    for event in parsed(sequence):
        user.app.post_message(event)
    await user.settle()


@pytest.mark.parametrize(
    ("sequence", "key", "character"),
    [
        ("\x1b[1099;5u", "ctrl+s", None),  # Russian.
        ("\x1b[963;5u", "ctrl+s", None),  # Greek.
        ("\x1b[1099::115;5u", "ctrl+s", None),
        ("\x1b[1099:1067:115;6:1u", "ctrl+shift+s", None),
        ("\x1b[4321::115;69u", "ctrl+s", None),  # Georgian, which is not listed, with caps lock.
        ("\x1b[1103::113;5u", "ctrl+q", None),  # A phonetic layout has я at Q, not at Z.
        ("\x1b[59::113;5u", "ctrl+q", None),
        ("\x1b[59::113;;59u", "semicolon", ";"),
        ("\x1b[1098;5u", "ctrl+right_square_bracket", None),
        ("\x1b[111::115;5u", "ctrl+o", None),  # Dvorak's letters mean themselves.
        ("\x1b[1087:1055:103;2;1055u", "G", "П"),
        ("\x1b[97:65;2;65u", "A", "A"),
        ("\x1b[13u", "enter", "\r"),
        ("\x1b[1;5:1A", "ctrl+up", None),
        ("\x1b[15~", "f5", None),
        ("о", "j", "о"),
        ("é", "é", "é"),
        ("\x1bы", "alt+s", None),
        ("\x1bS", "alt+shift+s", None),
        ("\x1b3", "alt+3", None),
        ("\x1b.", "alt+full_stop", None),
        ("\x1bf", "ctrl+right", None),
    ],
)
def test_a_sequence_is_read_as_its_key(sequence, key, character):
    [event] = parsed(sequence)
    assert (latin_key(event.key), event.character) == (key, character)


def test_a_held_alt_key_repeats_and_a_release_is_no_key():
    assert [event.key for event in parsed("\x1bs\x1bs\x1b[115;5:3u")] == ["alt+s", "alt+s"]


async def test_alt_types_into_no_box(persona):
    unbound = "\x1bq\x1bZ\x1b1\x1b.\x1b \x1bй"
    async with opened(persona) as user:
        await receive(user, unbound + "ы")
        assert user.values["name"] == "Adaы"
        for action in ("edit.find", "app.save_with_note", "app.palette"):
            await user.do(action)
            await receive(user, unbound + "ы")
            assert user.app.focused.value == "ы"
            await user.press("escape")


async def test_the_users_own_keys_work_on_another_layout(persona):
    change_settings({"keys": {"app.timeline": "ctrl+u", "app.preview": "ctrl+ы"}})
    async with opened(persona) as user:
        await receive(user, "\x1b[1075;5u")
        assert user.app.main.pane.screen_id == "timeline"
        await receive(user, "\x1b[1099;5u")
        assert user.app.main.pane.screen_id == "preview"


def test_a_russian_layout_saves_and_quits_in_a_terminal(persona):
    with Terminal([*COMMAND, persona]) as terminal:
        terminal.wait_for("Ada · saved")
        terminal.send("\x1bd\x1bd\x1b[1099::115;;1099u\x1b[1099::115;5u\x1b[1081;5u")
        assert terminal.wait_for_exit() == 0
        assert terminal.raw.index(b"\x1b[>25u") < terminal.raw.index(b"\x1b[=4;2u")
    assert "name: Adaы " in persona.read_text()


def test_the_edges_of_characters_are_found_from_either_side():
    characters = ["a", *CHARACTERS, "\t", "\u200b", "ل\u200d", "ا"]
    text = "".join(characters)
    start = 0
    for character in characters:
        end = start + len(character)
        assert (grapheme_start(text, end - 1), grapheme_end(text, start + 1)) == (start, end)
        start = end


@pytest.mark.parametrize("action", ["app.edit", "app.save_with_note", "app.palette"])
async def test_keys_take_a_character_whole(persona, action):
    characters = list(CHARACTERS)
    async with opened(persona) as user:
        await user.press("x")
        await user.do(action)
        box = user.app.focused
        assert isinstance(box, Input) == (action == "app.palette")
        start = box.value
        await user.paste("".join(characters))
        await user.press("backspace", "left", "left", "delete", "left", "backspace")
        del characters[8], characters[6], characters[4]
        assert box.value == start + "".join(characters)
        await user.press("left", "left", "shift+left")
        assert box.selected_text == FLAG
        await user.press("left", "right", "shift+right", "shift+right", "backspace")
        del characters[2:4]
        assert box.value == start + "".join(characters)


async def test_a_click_or_a_word_key_never_splits_a_character(persona):
    async with opened(persona) as user:
        box = user.app.focused
        await user.paste(f" {FLAG}{FAMILY} cafe\u0301")
        x, y = user.find("Ada " + FLAG[0], nth=-1)
        columns = set()
        for offset in range(4, 9):
            await user.press((x + offset, y))
            columns.add(box.cursor_location[1])
        assert columns == {4, 6, 11}
        await user.press("end", "ctrl+w")
        assert box.value == f"Ada {FLAG}{FAMILY} caf"
