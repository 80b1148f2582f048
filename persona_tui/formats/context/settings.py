"""Reading the project's settings, some of which choose its instruction files."""

from collections.abc import Mapping

from persona_tui.formats.context.collector import Collector
from persona_tui.model.errors import PersonaError
from persona_tui.model.omissions import Reason
from persona_tui.syntax import json_tree, toml_table
from persona_tui.syntax.jsonc import as_plain_json


def read_settings(collector: Collector, name: str) -> Mapping[str, object]:
    """Return the settings in a file of JSON or TOML. There are none if it is missing or broken."""
    path = collector.root / name
    text = collector.read_locally(path)
    if not text.strip():
        return {}
    try:
        settings = (
            toml_table.parse(text) if path.suffix == ".toml" else json_tree.load_value(as_plain_json(text))
        )
    except PersonaError:
        collector.omit(path, Reason.UNREADABLE, "it is not valid, and may choose other instruction files")
        return {}
    return settings if isinstance(settings, dict) else {}
