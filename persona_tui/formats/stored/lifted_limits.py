"""The limits in a project's settings that an agent lifts. Only in OpenCode do an agent's own rules win."""

from collections.abc import Mapping
from contextlib import suppress

from persona_tui.formats.agents.opencode.rules import rules_at
from persona_tui.formats.document import Document
from persona_tui.formats.settings.keys import Keys, parse_keys
from persona_tui.formats.stored.names import settings_places
from persona_tui.model.access_rules import Rules, loosened_uses
from persona_tui.model.errors import PersonaError


def lifted_limits(agent: Document, settings_texts: Mapping[str, str]) -> Rules:
    """Return the uses that it may treat more freely. `settings_texts` has the files that apply, by path."""
    if agent.format.runtime != "opencode":
        return ()
    project_rules: Rules = ()
    for path, text in sorted(settings_texts.items()):
        if any(place.kind.interpret for place in settings_places(path)):
            with suppress(PersonaError):  # Broken settings limit nothing.
                project_rules += rules_at(parse_keys(path, text, allows_comments=True)).version_2[::-1]
    own_rules = rules_at(Keys("", agent.parsed.all_keys)).version_2[::-1]
    return loosened_uses(project_rules, own_rules + project_rules)
