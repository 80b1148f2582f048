"""The abilities in which an agent exceeds its copy for another runtime."""

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.model.access import EDIT, READ, SEARCH, SHELL, Access
from persona_tui.model.errors import PersonaError
from persona_tui.model.one_pass import once_per_pass
from persona_tui.render.conversion import converted
from persona_tui.render.widening import access_of, wider_tools


def extra_abilities(document: Document, copy: Document) -> list[str]:
    """Return the abilities in which an agent exceeds its copy, and which its runtime could limit alike."""
    copy_access = access_of(copy)
    wider = list(dict.fromkeys(grant.kind for grant in wider_tools(copy, document)))
    if not (wider and copy_access and document.format.tools and document.format.tools.can_be_limited):
        return []
    if copy_access.has_every_tool and not copy_access.denied and not copy_access.held_back:
        return []  # The copy sets no limit. Its runtime just has fewer tools.
    try:
        # A conversion is the nearest that this runtime comes to the copy's limits.
        nearest = _converted(copy, document.format)
    except PersonaError:
        return []
    avoidable = {grant.kind for grant in wider_tools(nearest, document)}
    abilities = []
    for ability in wider:
        if ability in avoidable and _is_same_limit_possible(ability, copy, nearest):
            abilities.append(ability)
    return abilities


@once_per_pass
def _converted(copy: Document, target: Format) -> Document:
    return converted(copy, target).document


def _is_same_limit_possible(ability: str, copy: Document, nearest: Document) -> bool:
    """A conversion drops an ability whose limit it cannot express. That is not the same limit."""
    access = access_of(copy) or Access()
    tools = copy.format.tools
    if tools is None or not tools.usual.get(ability):
        return False  # The copy's runtime has no such ability to give.
    if ability in (READ, SEARCH) and any(not grant.limit for grant in access.of_kind(SHELL)):
        return False  # The copy can do as much through its shell.
    is_declared_read_only = ability == EDIT and EDIT in access.held_back and not tools.can_be_limited
    if is_declared_read_only or not access.of_kind(ability):
        return True
    return bool((access_of(nearest) or Access()).of_kind(ability))
