"""The tour's bar: the caption of the current stop, and the keys."""

from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from persona_tui.ui.keymap import Keymap
from persona_tui.ui.tour.stops import STOPS
from persona_tui.ui.widgets.labels import clickable, plain

_KEY_STYLE = "bold $text-accent"
_GAP = Content("  ")


class TourBar(Vertical):
    def __init__(self, keymap: Keymap) -> None:
        self._keymap = keymap
        self._caption = Static()
        self._tour_keys = Static(id="tour-keys")
        self._action_key = Static(id="tour-action")
        super().__init__(self._caption, Horizontal(self._tour_keys, self._action_key), id="tour")

    def show(self, index: int) -> None:
        stop = STOPS[index]
        self._caption.update(_with_commands(stop.caption))
        key = plain(self._keymap.label(stop.action_id), _KEY_STYLE)  # In full, for a newcomer.
        self._action_key.update(clickable(key + plain(f" {stop.action_label}"), action=stop.action_id))
        hints = [plain(f"{index + 1}/{len(STOPS)}", "bold")]
        hints.append(_hint("→", "end" if stop is STOPS[-1] else "next", "right"))
        if index:
            hints.append(_hint("←", "back", "left"))
        hints += [_hint("esc", "explore", "escape"), self._keymap.hint("app.quit", "quit")]
        self._tour_keys.update(_GAP.join(hints))


def _hint(symbol: str, label: str, key: str) -> Content:
    return clickable(plain(symbol, _KEY_STYLE) + plain(f" {label}"), tour_key=key)


def _with_commands(caption: str) -> Content:
    """Highlight what is between backticks."""
    content = Content()
    for position, piece in enumerate(caption.split("`")):
        is_command = position % 2 == 1
        content += plain(piece, _KEY_STYLE if is_command else "bold")
    return content
