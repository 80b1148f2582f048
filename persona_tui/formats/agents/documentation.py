"""Tells documentation, such as a README in a folder of agents, from an agent."""

from persona_tui.formats.file_probe import FileProbe
from persona_tui.syntax.front_matter_layout import FrontMatterLayout

_STEMS = {"readme", "skill", "claude", "agents", "changelog", "contributing", "license", "index"}


def is_documentation(probe: FileProbe, layout: FrontMatterLayout) -> bool:
    stem = probe.path.stem
    if stem.lower() not in _STEMS:
        return False
    # An agent can have such a name too, as changelog.md does, but not in capitals.
    return stem.isupper() or not has_name_and_description(layout)


def has_name_and_description(layout: FrontMatterLayout) -> bool:
    return layout.top_keys >= {"name", "description"}
