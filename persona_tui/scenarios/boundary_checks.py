"""Suggesting the checks with which a new scenario guards a persona's boundaries."""

from persona_tui.formats.base import PersonaState
from persona_tui.model.fields import BOUNDARIES, items_of
from persona_tui.model.search import phrase_pattern
from persona_tui.prose.force import Force
from persona_tui.prose.reader import instructions_in
from persona_tui.render.prompt import system_prompt


def boundary_checks(persona: PersonaState) -> list[str]:
    """Return phrases for `prompt_contains`: each boundary, and each heading such as "Never" above one."""
    phrases = list(items_of(persona.values.get(BOUNDARIES)))
    for field in persona.format.fields:
        if field.is_list:
            continue
        for instruction in instructions_in(field, persona.values[field.name]):
            section = instruction.section
            if instruction.inherited_force is Force.FORBIDS and section and section.force is Force.FORBIDS:
                phrases.append(section.title)
            if instruction.is_boundary:
                phrases.append(instruction.text)
    prompt = system_prompt(persona).text
    expanded = [persona.format.expand(phrase, persona.values) for phrase in dict.fromkeys(phrases)]
    return [phrase for phrase in expanded if phrase_pattern(phrase).search(prompt)]
