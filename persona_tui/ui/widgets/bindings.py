"""Key bindings that belong to one widget."""

from collections.abc import Mapping

from textual.binding import Binding, BindingType


def priority_bindings(actions_by_key: Mapping[str, str]) -> list[BindingType]:
    """Priority bindings run in the app's own queue, which keeps a burst of keys in order."""
    return [Binding(keys, action, show=False, priority=True) for keys, action in actions_by_key.items()]
