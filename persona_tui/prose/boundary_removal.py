"""Removing a boundary from prose, by its words."""

from persona_tui.model.errors import PersonaError
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest
from persona_tui.model.text import quoted, shortened
from persona_tui.prose.boundary_places import NEW_TITLE, in_new_section
from persona_tui.prose.boundary_search import (
    ItemSentence,
    always_binds,
    instructions_saying,
    item_sentences_saying,
    without_bullet,
)
from persona_tui.prose.editing import without
from persona_tui.prose.instructions import Instruction, Prose
from persona_tui.prose.qualifiers import exception_to, opens_exception
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.wording import words_of

_MAX_QUOTED_CHARACTERS = 300


class NoSuchBoundaryError(PersonaError):
    pass


def without_boundary(text: str, boundary: str) -> str:
    """Remove the instruction with these words, or the one sentence of a list item that has them.

    If it binds the whole agent and is also said for one task or case, it stays there.
    """
    prose = parse_prose(text)
    body = without_bullet(boundary)
    if matching := instructions_saying(prose, body):
        for instruction in reversed(_choose_among(prose, matching, boundary)):
            exception = exception_to(prose, instruction)
            if exception and exception.start >= instruction.extent.end:
                raise _stranded_exception_error(boundary, exception.text)
            text = without_instruction(text, instruction.start)
        return text
    if places := item_sentences_saying(prose, body):
        return _without_item_sentence(text, places, boundary)
    raise NoSuchBoundaryError(f"the prose has no boundary {quoted(boundary)}", _hint(prose, body))


def without_instruction(text: str, start: int) -> str:
    """Remove the instruction at an offset. Remove its section too, if `with_boundary` would have made it."""
    prose = parse_prose(text)
    starts = [instruction.start for instruction in prose.instructions]
    instruction = prose.instructions[starts.index(start)]
    section = instruction.section
    if section and section.title.lower() == NEW_TITLE.lower():
        rest = without(prose, section).text
        if text in in_new_section(parse_prose(rest), instruction.text):
            return rest
    return without(prose, instruction).text


def _choose_among(prose: Prose, matching: list[Instruction], boundary: str) -> list[Instruction]:
    """Return which of the instructions with the same words to remove. Raise an error if that is unclear."""
    general = [instruction for instruction in matching if always_binds(prose, instruction)]
    if general:
        return general
    exact = [instruction for instruction in matching if instruction.text == without_bullet(boundary)]
    chosen = exact or matching
    if len(chosen) > 1 and any(match.is_conditional or not match.is_boundary for match in chosen):
        problem = f"{quoted(boundary)} is said in {len(chosen)} places"
        raise PersonaError(problem, "remove the right one in the app")
    return chosen


def _without_item_sentence(text: str, places: list[ItemSentence], boundary: str) -> str:
    if len(places) > 1:
        problem = f"{quoted(boundary)} is part of {len(places)} longer items"
        raise PersonaError(problem, "remove the right one in the app, or all with --replace")
    place = places[0]
    if place.later_sentences and opens_exception(place.later_sentences[0]):
        raise _stranded_exception_error(boundary, place.later_sentences[0])
    before = text[: place.span.start]
    after = text[place.span.end :]
    if place.earlier_sentences:
        return before.rstrip() + after
    return before + after.lstrip()


def _stranded_exception_error(boundary: str, exception: str) -> PersonaError:
    problem = f"{quoted(boundary)} has an exception, {quoted(exception)}, which would be left alone"
    return PersonaError(problem, "remove both with --replace, or in the app")


def _hint(prose: Prose, body: str) -> str:
    """Suggest the instruction that contains the wanted words, or else the one most like them."""
    texts_by_words = {" ".join(instruction.words): instruction.text for instruction in prose.instructions}
    wanted = " ".join(words_of(body))
    containing = [words for words in texts_by_words if wanted in words]
    if wanted and containing:
        meant: str | None = containing[0]
    else:
        meant = nearest(wanted, texts_by_words, POSSIBLE)
    if not meant:
        return "give a whole sentence or bullet"
    return did_you_mean(shortened(texts_by_words[meant], _MAX_QUOTED_CHARACTERS))
