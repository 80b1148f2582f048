"""A persona's values as people are shown them, including those that its file only implies."""

from collections.abc import Callable

from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME, TEMPLATE_OVERRIDES
from persona_tui.model.brief import profile_values
from persona_tui.model.fields import Values
from persona_tui.store.reader import PersonaReader


def shown_values(reader: PersonaReader, document: Document, notify: Callable[[str], None]) -> Values:
    """Add the profile's defaults, and the fields that override the persona's template."""
    values = dict(document.values)
    if reader.format.has_defaults:
        values |= profile_values(document.persona.profile)
    if values.get(TEMPLATE_NAME):
        from persona_tui.store.template_link import link_of

        if link := link_of(document, reader.real_path):
            values[TEMPLATE_OVERRIDES] = link.overrides(document.values)
            if link.updates(document.values):
                notify(f"An update to its template is waiting; run `template apply {link.name}`.")
    return values
