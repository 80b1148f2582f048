"""One-line editors for a level, a switch and a choice."""

import time
from contextlib import suppress

from textual import events
from textual.content import Content
from textual.widget import Widget

from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, clamped
from persona_tui.model.prompt import level_word
from persona_tui.model.text import visible
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.boxes import OnEdit, step_field
from persona_tui.ui.widgets.cells import clickable, plain
from persona_tui.ui.widgets.text_view import in_order

_STEP, _FINE_STEP = 0.05, 0.01
_TYPING_SECONDS = 1.5
_READOUT_WIDTH = len(" 0.50 balanced")


class Dial(Widget, can_focus=True):
    SCOPE = "dial"
    BINDINGS = [*bindings(SCOPE), *in_order(field_above="up", field_below="down,enter")]

    def __init__(self, field: Field, on_edit: OnEdit) -> None:
        super().__init__()
        self.auto_links = False
        self.field = field
        self.on_edit = on_edit
        self.given: Value = None

    @property
    def value(self) -> Value:
        return self.field.default if self.given is None else self.given

    @property
    def look(self) -> str:
        """A default is paler than a value that is set."""
        return "$foreground 55%" if self.given is None else "$text-primary"

    def show_value(self, value: Value) -> None:
        if value != self.given:
            self.given = value
            self.refresh()

    def choose(self, value: Value, is_typing: bool = False) -> None:
        self.show_value(value)
        self.on_edit(self.field, value, is_typing)

    def step(self, direction: int) -> None:
        raise NotImplementedError

    def type_in(self, text: str) -> None:
        if text == " ":
            self.step(1)

    def action_less(self) -> None:
        self.step(-1)

    def action_more(self) -> None:
        self.step(1)

    def action_unset(self) -> None:
        self.choose(None)

    def action_field_above(self) -> None:
        step_field(self, -1)

    def action_field_below(self) -> None:
        step_field(self, 1)


class Switch(Dial):
    def step(self, direction: int) -> None:
        self.choose(not self.value)

    def render(self) -> Content:
        return clickable(plain("[x] on" if self.value else "[ ] off", self.look), "more")


class Choice(Dial):
    def step(self, direction: int) -> None:
        ring: list[Value] = [None, *self.field.choices]
        place = ring.index(self.given) if self.given in ring else 0
        self.choose(ring[(place + direction) % len(ring)])

    def render(self) -> Content:
        text = plain(f" {self.value or self.field.unset} ", self.look)
        return clickable(plain("‹", "$text-accent"), "less") + clickable(
            text + plain("›", "$text-accent"), "more"
        )


class Slider(Dial):
    BINDINGS = in_order(
        **{
            "nudge(-1)": "shift+left",
            "nudge(1)": "shift+right",
            "jump(0)": "home",
            "jump(1)": "end",
            "erase": "backspace",
        }
    )

    def __init__(self, field: Field, on_edit: OnEdit) -> None:
        super().__init__(field, on_edit)
        self._typed, self._typed_at = "", 0.0
        self._before: Value = None

    @property
    def level(self) -> float:
        return float(str(self.value))

    @property
    def _last_cell(self) -> int:
        """Of the track. With 10 or 20 steps, each cell is a round number."""
        room = self.size.width - _READOUT_WIDTH - 1
        return 20 if room >= 20 else 10 if room >= 10 else max(room, 2)

    def render(self) -> Content:
        knob = round(clamped(self.level) * self._last_cell)
        track = plain("━" * knob + "●", self.look) + plain("─" * (self._last_cell - knob), "$foreground 30%")
        number = plain(f" {self.level:.2f} ", "$foreground 72%" if self.given is None else "bold")
        return (
            track
            + number
            + plain(level_word(self.field.name, self.level) * self.field.in_prompt, "$text-accent")
        )

    def step(self, direction: int) -> None:
        self._slide(self.level + direction * _STEP)

    def type_in(self, text: str) -> None:
        is_fresh = time.monotonic() - self._typed_at > _TYPING_SECONDS
        if is_fresh or not self._typed:
            self._typed, self._before = "", self.given
        typed = self._typed + text
        self._typed, self._typed_at = typed, time.monotonic()
        if typed not in (".", ",", "-"):
            try:
                self.choose(self.field.parse(typed), is_typing=True)
            except PersonaError as error:
                self.choose(self._before, is_typing=True)  # The 1 of a refused 1.5 is no answer.
                self.notify(visible(error.message), severity="warning", markup=False)

    def action_erase(self) -> None:
        self._typed = self._typed[:-1]
        with suppress(PersonaError):
            if self._typed:
                self.choose(self.field.parse(self._typed), is_typing=True)

    def action_nudge(self, direction: int) -> None:
        self._slide(self.level + direction * _FINE_STEP)

    def action_jump(self, level: float) -> None:
        self._slide(level)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x <= self._last_cell:
            self.capture_mouse()
            self._slide(event.x / self._last_cell)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._slide(event.x / self._last_cell)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _slide(self, level: float) -> None:
        self._typed = ""
        self.choose(clamped(level), is_typing=True)
