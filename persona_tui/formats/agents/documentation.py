"""Tells documentation, such as a README in a folder of agents, from an agent."""

import re

from persona_tui.formats.base import FileKind
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.known_names import kind_loaded_from
from persona_tui.formats.places import place_of, without_archive
from persona_tui.formats.runtime_files import SKILL_FILE
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.front_matter_layout import Dialect, FrontMatterLayout, find_layout

_STEMS = {"readme", "skill", "claude", "agents", "changelog", "contributing", "license", "index"}
# An agent's keys without their opening dashes, or the usual first words of a prompt.
_SIGN_OF_AN_AGENT = lazy_pattern(r"^(?:name|description) *:|^\W*You(?: are|'re) ", re.MULTILINE)
_OPENING_LENGTH = 500


def is_documentation(probe: FileProbe, layout: FrontMatterLayout) -> bool:
    stem = probe.path.stem
    if stem.lower() not in _STEMS:
        return False
    if stem.isupper():
        return not is_agent_despite_name(probe)
    return not has_name_and_description(layout)


def is_reference_page(probe: FileProbe, layout: FrontMatterLayout) -> bool:
    """Return whether a file is a page for agents to read, which has no front matter and is in a subfolder."""
    if layout.opener is not None or not probe.text.strip():
        return False
    is_among_agents = place_of(probe.path).endswith("/agents")
    if not is_among_agents or without_archive(probe.path).parent.name == "agents":
        return False
    return not _SIGN_OF_AN_AGENT.search(probe.text, 0, _OPENING_LENGTH)


def is_agent_despite_name(probe: FileProbe) -> bool:
    """Return whether a file is among agents and has an agent's keys. A runtime loads it under any name."""
    if probe.path.name == SKILL_FILE:  # A skill has the same two keys.
        return False
    loaded_kind = kind_loaded_from(probe.path.parent)
    is_in_plugin = loaded_kind is None and probe.path.parent.name == "agents"
    if loaded_kind is not FileKind.PERSONA and not is_in_plugin:
        return False
    return has_name_and_description(find_layout(probe.text, Dialect.USUAL))


def has_name_and_description(layout: FrontMatterLayout) -> bool:
    return layout.top_keys >= {"name", "description"}
