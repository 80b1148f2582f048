"""The context dict, on view and as controls."""

from collections.abc import Callable, Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Grid, Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.behavior.labels import INTENTS, TONES, URGENCIES
from persona_tui.ui.actions import bindings
from persona_tui.ui.widgets.cells import clickable, plain
from persona_tui.ui.widgets.text_box import TextBox

Override = Callable[[str, object], object]
"""Told a key and its value, or None to leave it to the conversation again."""


class Control(Widget, can_focus=True):
    SCOPE = "control"
    BINDINGS = bindings(SCOPE)

    def __init__(self, key: str, choices: Sequence[object], override: Override) -> None:
        """With no choices, it is a counter."""
        super().__init__(id=key)
        self.auto_links = False
        self.key = key
        self.choices = choices
        self.override = override
        self.automatic: object = None
        self.chosen: object = None

    @property
    def value(self) -> object:
        return self.automatic if self.chosen is None else self.chosen

    def show(self, automatic: object, chosen: object) -> None:
        if (automatic, chosen) != (self.automatic, self.chosen):
            self.automatic, self.chosen = automatic, chosen
            self.refresh()

    def render(self) -> Content:
        text = "none" if self.value is None else str(self.value)
        value = plain(text) if self.chosen is None else plain(f"{text}*", "bold $text-warning")
        arrows = [
            clickable(plain(sign, "$text-accent"), name) for sign, name in (("‹", "previous"), ("›", "next"))
        ]
        return plain(f"{self.key} ", "$foreground 72%") + arrows[0] + clickable(value, "next") + arrows[1]

    def action_next(self) -> None:
        self._step(1)

    def action_previous(self) -> None:
        self._step(-1)

    def action_automatic(self) -> None:
        self._choose(None)

    def _step(self, step: int) -> None:
        """Stepping round to what the conversation gives ends the override."""
        if self.choices:
            ring = [*self.choices, *([None] if self.automatic is None else [])]
            value = ring[(ring.index(self.value) + step) % len(ring)]
        else:
            value = max(0, int(str(self.value or 0)) + step)
        self._choose(None if value == self.automatic else value)

    def _choose(self, value: object) -> None:
        self.show(self.automatic, value)
        self.override(self.key, value)


class ContextBox(Grid):
    def __init__(self, override: Override) -> None:
        super().__init__(id="context", classes="frame")
        self.border_title = "Context"
        choices: dict[str, Sequence[object]] = {"user_tone": TONES, "intent": INTENTS, "urgency": URGENCIES}
        choices |= {"turn_count": (), "has_tool_results": (False, True)}
        self.controls = [Control(key, values, override) for key, values in choices.items()]
        self.topic = TextBox(
            lambda: override("topic", self.topic.value or None),
            True,
            id="topic",
            placeholder="(none)",
            soft_wrap=False,
        )

    def compose(self) -> ComposeResult:
        yield from self.controls[:3]
        yield Horizontal(Static("topic ", classes="key"), self.topic)
        yield from self.controls[3:]

    def show(self, automatic: Mapping[str, object], overrides: Mapping[str, object]) -> None:
        for control in self.controls:
            control.show(automatic.get(control.key), overrides.get(control.key))
        self.topic.show(str(overrides.get("topic", "")))
        self.border_subtitle = "* set by hand" if overrides.keys() - {"topic"} else ""
