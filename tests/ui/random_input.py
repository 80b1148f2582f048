"""Seeded bursts of keys, pastes, clicks, scrolls and resizes, which suit whatever the app shows."""

from textual import events
from textual.geometry import Size

from persona_tui.ui.actions import ACTIONS
from persona_tui.ui.scopes import APP_SCOPE
from tests.ui.driving import mouse_event

SIZES = ((80, 24), (120, 40), (40, 12), (200, 50), (20, 6))
_MOVES = ("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "shift+down", "shift+up")
_COMMON_KEYS = (*_MOVES, *'abjkgGy1:[#"-雨', "space", "backspace", "delete", "shift+tab", "escape")
_ANSWERS = ("enter", "enter", "y", "tab", "down", "space")
# None starts with /, ~ or .., so a path that is typed stays in the test's folder.
_PASTES = (
    "",
    "Never lie.",
    "- a\n  - b\n1. c\n",
    "[b]x[/",
    "a\r\n\tb\x1b[2J",
    "👩‍👩‍👧 é",
    "```\n",
    "long " * 90,
)


class RandomInput:
    def __init__(self, app, chance):
        self.app = app
        self.chance = chance

    def burst(self, favourite_keys=()):
        """Return what to send with no waiting."""
        weights = {
            self._key_of_this_screen: 8,
            self._common_key: 6,
            self._answer: 12 if self.app.dialog else 4,
            lambda: [self.chance.choice(favourite_keys)]: 8 if favourite_keys else 0,
            self._click: 3,
            self._paste: 1,
            self._scroll: 1,
            self._drag: 0.5,
            self._resize: 0.5,
            self._menu_entry: 1,
            self._palette_entry: 0.3,
            self._key_of_any_screen: 1,
        }
        inputs = []
        count = self.chance.choice([1, 2, 4, 12])
        for make in self.chance.choices(list(weights), list(weights.values()), k=count):
            inputs += make()
        return inputs

    def _key_of_this_screen(self):
        """This includes the placeholder key of an action that has none, as if the user had bound it."""
        keys = []
        for key, active in self.app.active_bindings.items():
            action_id = active.binding.id or ""
            if action_id and not action_id.startswith(f"{APP_SCOPE}."):
                keys.append(key)
        return [self.chance.choice(sorted(keys) or _ANSWERS)]

    def _key_of_any_screen(self):
        action = self.chance.choice([action for action in ACTIONS if action.default_keys])
        return [self.chance.choice(action.default_keys.split(","))]

    def _common_key(self):
        return [self.chance.choice(_COMMON_KEYS)]

    def _answer(self):
        return [self.chance.choice(_ANSWERS)] * self.chance.choice([1, 1, 3])

    def _menu_entry(self):
        return ["ctrl+n", self.chance.choice([action.letter for action in ACTIONS if action.letter])]

    def _palette_entry(self):
        search = self.chance.choice(ACTIONS).help[:12].replace(" ", "")
        return ["ctrl+p", *search, *self.chance.choice([["enter"], ["enter"] * 2, ["escape"] * 2, []])]

    def _paste(self):
        return [events.Paste(self.chance.choice(_PASTES))]

    def _point(self):
        width, height = self.app.size
        row = self.chance.choice([0, height - 1, *self.chance.choices(range(height), k=4)])
        return self.chance.randrange(width), row

    def _click(self):
        return [self._point()] * self.chance.randint(1, 2)

    def _drag(self):
        kinds = (events.MouseDown, events.MouseMove, events.MouseUp)
        return [mouse_event(kind, *self._point()) for kind in kinds]

    def _scroll(self):
        kind = self.chance.choice([events.MouseScrollDown, events.MouseScrollUp])
        point = self._point()
        return [mouse_event(kind, *point) for _ in range(3)]

    def _resize(self):
        size = Size(*self.chance.choice(SIZES))
        return [events.Resize(size, size)]
