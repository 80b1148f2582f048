"""The one-line editors whose value is stepped with the arrow keys."""

import time
from contextlib import suppress

from textual import events
from textual.content import Content
from textual.widget import Widget

from persona_tui.model.brief import level_word
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Field, Value, clamped
from persona_tui.ui.actions import bindings
from persona_tui.ui.edit.messages import FieldEdited, FieldLeft
from persona_tui.ui.widgets.bindings import priority_bindings
from persona_tui.ui.widgets.labels import clickable, plain

_SLIDER_STEP = 0.05
_SLIDER_FINE_STEP = 0.01
_NUMBER_TYPING_SECONDS = 1.5  # After a longer pause, a digit starts a new number.
_READOUT_WIDTH = len(" 0.50 balanced")
_ROUND_TRACK_STEPS = (20, 10)  # With these, each cell of the track is a round number.
_MIN_TRACK_STEPS = 2


class Dial(Widget, can_focus=True):
    """A one-line editor whose value is stepped with the arrow keys."""

    SCOPE = "dial"
    BINDINGS = [*bindings(SCOPE), *priority_bindings({"up": "leave(-1)", "down,enter": "leave(1)"})]

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.field_value: Value = None  # None while the default applies.

    @property
    def value(self) -> Value:
        return self.field.default if self.field_value is None else self.field_value

    @property
    def value_style(self) -> str:
        return "$foreground 55%" if self.field_value is None else "$text-primary"

    def show_value(self, value: Value) -> None:
        if value != self.field_value:
            self.field_value = value
            self.refresh()

    def choose(self, value: Value, is_typing: bool = False) -> None:
        self.show_value(value)
        self.post_message(FieldEdited(self.field, value, is_typing))

    def step(self, direction: int) -> None:
        raise NotImplementedError

    def type_text(self, text: str) -> None:
        if text == " ":
            self.step(1)

    def on_click(self, event: events.Click) -> None:
        if "step" in event.style.meta:
            self.step(event.style.meta["step"])

    def action_less(self) -> None:
        self.step(-1)

    def action_more(self) -> None:
        self.step(1)

    def action_unset(self) -> None:
        self.choose(None)

    def action_leave(self, step: int) -> None:
        self.post_message(FieldLeft(self.field, step))


class Switch(Dial):
    def step(self, direction: int) -> None:
        self.choose(not self.value)

    def render(self) -> Content:
        return clickable(plain("[x] on" if self.value else "[ ] off", self.value_style), step=1)


class Choice(Dial):
    def step(self, direction: int) -> None:
        values: list[Value] = [None, *self.field.choices]
        index = values.index(self.field_value) if self.field_value in values else 0
        self.choose(values[(index + direction) % len(values)])

    def render(self) -> Content:
        text = plain(f" {self.value or self.field.unset} ", self.value_style)
        left_arrow = plain("‹", "$text-accent")
        right_arrow = plain("›", "$text-accent")
        return clickable(left_arrow, step=-1) + clickable(text + right_arrow, step=1)


class Slider(Dial):
    """A level from 0 to 1, which can also be typed or dragged."""

    BINDINGS = [
        *priority_bindings({"shift+left": "nudge(-1)", "shift+right": "nudge(1)", "backspace": "erase"}),
        *priority_bindings({"home": "slide_to(0)", "end": "slide_to(1)"}),
    ]

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._typed = ""
        self._typed_at = 0.0
        self._value_before_typing: Value = None

    @property
    def level(self) -> float:
        return float(str(self.value))

    @property
    def _track_steps(self) -> int:
        room = self.size.width - _READOUT_WIDTH - 1
        for steps in _ROUND_TRACK_STEPS:
            if room >= steps:
                return steps
        return max(room, _MIN_TRACK_STEPS)

    def render(self) -> Content:
        knob = round(clamped(self.level) * self._track_steps)
        number_style = "$foreground 72%" if self.field_value is None else "bold"
        line = plain("━" * knob + "●", self.value_style)
        line += plain("─" * (self._track_steps - knob), "$foreground 30%")
        line += plain(f" {self.level:.2f} ", number_style)
        if self.field.in_prompt:
            line += plain(level_word(self.field.name, self.level), "$text-accent")
        return line

    def step(self, direction: int) -> None:
        self.action_slide_to(self.level + direction * _SLIDER_STEP)

    def type_text(self, text: str) -> None:
        if not self._typed or time.monotonic() - self._typed_at > _NUMBER_TYPING_SECONDS:
            self._typed = ""
            self._value_before_typing = self.field_value
        self._typed += text
        self._typed_at = time.monotonic()
        if self._typed in (".", ",", "-"):  # Not a number yet.
            return
        try:
            self.choose(self.field.parse(self._typed), is_typing=True)
        except PersonaError as error:
            self.choose(self._value_before_typing, is_typing=True)  # A refused 1.5 must not leave a 1.
            self.notify(error.message, severity="warning")

    def action_erase(self) -> None:
        self._typed = self._typed[:-1]
        if self._typed:
            with suppress(PersonaError):
                self.choose(self.field.parse(self._typed), is_typing=True)

    def action_nudge(self, direction: int) -> None:
        self.action_slide_to(self.level + direction * _SLIDER_FINE_STEP)

    def action_slide_to(self, level: float) -> None:
        self._typed = ""
        self.choose(clamped(level), is_typing=True)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x <= self._track_steps:
            self.capture_mouse()
            self.action_slide_to(event.x / self._track_steps)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self.action_slide_to(event.x / self._track_steps)

    def on_mouse_up(self) -> None:
        self.release_mouse()
