"""The playground's Context view, where the user overrides what was read from the conversation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from persona_tui.behavior.labels import DEFAULT_INTENT, INTENTS, TONES, URGENCIES
from persona_tui.ui.actions import bindings
from persona_tui.ui.playground.analysis import SET_BY_HAND
from persona_tui.ui.widgets.labels import clickable, plain
from persona_tui.ui.widgets.text_box import TextBox

_VALUE_WORDS = {"None": "none", "True": "yes", "False": "no"}
_MUTED = "$foreground 72%"


@dataclass
class ContextOverridden(Message):
    key: str
    value: object  # None removes the override.


class Control(Widget, can_focus=True):
    """One key of the context. With no choices, it is a counter."""

    SCOPE = "control"
    BINDINGS = bindings(SCOPE)

    def __init__(self, key: str, label: str, choices: Sequence[object] = ()) -> None:
        super().__init__(id=key)
        self.key = key
        self.label = label
        self.choices = choices
        self.automatic: object = None
        self.override: object = None

    @property
    def value(self) -> object:
        return self.automatic if self.override is None else self.override

    def show(self, automatic: object, override: object) -> None:
        has_changed = (automatic, override) != (self.automatic, self.override)
        self.automatic = automatic
        self.override = override
        if has_changed:
            self.refresh()

    def render(self) -> Content:
        text = _VALUE_WORDS.get(str(self.value), str(self.value))
        if self.override is None:
            value = plain(text)
            remark = ""
        else:
            value = plain(text, "bold $text-warning")
            remark = f" {SET_BY_HAND}"
        name = plain(f"{self.label:<14}", _MUTED)
        step_back = clickable(plain("‹", "$text-accent"), step=-1)
        step_forward = clickable(value + plain("›", "$text-accent"), step=1)
        return name + step_back + step_forward + plain(remark, _MUTED)

    def on_click(self, event: events.Click) -> None:
        if "step" in event.style.meta:
            self._step(event.style.meta["step"])

    def action_next(self) -> None:
        self._step(1)

    def action_previous(self) -> None:
        self._step(-1)

    def action_automatic(self) -> None:
        self._set_override(None)

    def _step(self, step: int) -> None:
        """Stepping onto the automatic value removes the override, unless that is only the default intent."""
        if self.choices:
            values = [*self.choices, None] if self.automatic is None else self.choices
            value = values[(values.index(self.value) + step) % len(values)]
        else:
            value = max(0, int(str(self.value or 0)) + step)
        is_automatic = value == self.automatic and self.automatic is not DEFAULT_INTENT
        self._set_override(None if is_automatic else value)

    def _set_override(self, value: object) -> None:
        self.show(self.automatic, value)
        self.post_message(ContextOverridden(self.key, value))


class ContextPanel(Vertical):
    def __init__(self) -> None:
        super().__init__(id="context")
        self.topic = TextBox(one_line=True, id="topic", placeholder="(none)", soft_wrap=False)
        self._labels = [
            Control("user_tone", "Tone", TONES),
            Control("intent", "Intent", INTENTS),
            Control("urgency", "Urgency", URGENCIES),
        ]
        self._progress = [
            Control("turn_count", "Turns so far"),
            Control("has_tool_results", "Tool results", (False, True)),
        ]
        self.controls = self._labels + self._progress

    def compose(self) -> ComposeResult:
        yield from self._labels
        yield Horizontal(Static("Topic", classes="key"), self.topic)
        yield from self._progress

    def show(self, automatic: Mapping[str, object], overrides: Mapping[str, object]) -> None:
        for control in self.controls:
            control.show(automatic.get(control.key), overrides.get(control.key))
        self.topic.show(str(overrides.get("topic", "")))

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        event.stop()
        self.post_message(ContextOverridden("topic", event.value or None))
