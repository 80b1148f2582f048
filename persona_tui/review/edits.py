"""Changes that are given by name, as `edit` takes them, to one persona or to many."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from persona_tui.formats import detect
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.model.access import ABILITIES, OTHER_TOOL
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, PROSE, TOOLSET, Values, items_of, split_commas
from persona_tui.model.persona import COMMON_FIELDS, editable_field, from_text
from persona_tui.model.search import find_all, phrase_pattern, replace_all
from persona_tui.model.text import quoted
from persona_tui.review.changes import new_secrets, secret_warning

Pairs = Sequence[tuple[str, str]]
_TOOL_FIELDS = ("tools", "toolset", TOOLSET)


class NotThereError(PersonaError):
    """What was to be changed is not in the persona. In a batch, that persona is left as it is."""


@dataclass(frozen=True)
class Edits:
    sets: Pairs = ()
    adds: Pairs = ()
    removes: Pairs = ()
    replacements: Pairs = ()
    note: str = ""
    force: bool = False

    def __bool__(self) -> bool:
        return bool(self.sets or self.adds or self.removes or self.replacements)

    def applied_to(self, document: Document, missed: dict[int, NotThereError] | None = None) -> Document:
        """In a batch, `missed` collects each step that found nothing to change, by its position."""
        edited = document
        for position, step in enumerate(self._steps(is_batch=missed is not None)):
            try:
                edited = edited.with_values(step(edited))
            except NotThereError as error:
                if missed is None:
                    raise
                missed[position] = error
        if edited != document and not edited.error and edited.values == document.values:
            edited = document  # Steps that cancel out must not leave the text laid out anew.
        if not self.force and (keys := new_secrets(document.text, f"{edited.text}\n{self.note}")):
            raise PersonaError(secret_warning(keys[0]), "remove it, or save anyway with --force")
        return edited

    def remaining_abilities(self, after: Document) -> Iterator[str]:
        """Yield a warning for each removed tool whose ability the agent still has through another."""
        access = after.format.access(after)
        for tool in (item for name, item in self.removes if name.lower() in _TOOL_FIELDS):
            kind = next((one.tools[tool] for one in detect.registered() if tool in one.tools), None)
            if access and kind in ABILITIES and (others := access.names(kind)):
                yield f"it still has {kind}, through {', '.join(others)}; remove `{kind}` to take them all"

    def _steps(self, is_batch: bool) -> Iterator[Callable[[Document], Values]]:
        yield partial(_set, self.sets)
        yield from (partial(_replaced, *pair) for pair in self.replacements)
        yield from (partial(_removed, *pair) for pair in self.removes)
        yield from (partial(_added, *pair, is_batch) for pair in self.adds)


def _set(pairs: Pairs, document: Document) -> Values:
    values = dict(document.values)
    for name, text in pairs:
        usual, words = document.format.usual_tools, split_commas(text)
        if name.lower() in _TOOL_FIELDS and words and all(word in usual for word in words):
            values |= document.format.with_tools(tuple(tool for word in words for tool in usual[word]))
            continue
        _require_field(document, name)
        values |= from_text(document.format.fields, values, name, text)
    return values


def _replaced(old: str, new: str, document: Document) -> Values:
    fields, values, pattern = document.format.fields, document.values, phrase_pattern(old)
    if not old:
        raise PersonaError("there is no text to replace", "give the old text, then the new")
    if not any(find_all(fields, values, pattern)):
        in_other_case = any(find_all(fields, values, phrase_pattern(old, match_case=False)))
        hint = "match its capitals" if in_other_case else "`show` prints the text"
        raise NotThereError(f"no field has {quoted(old)}", hint)
    return replace_all(fields, values, pattern, new)


def _is_in_prose(name: str, document: Document) -> bool:
    return name.lower() == BOUNDARIES and BOUNDARIES not in document.values


def _list_of(name: str, document: Document) -> tuple[str, tuple[str, ...]]:
    if name.lower() in _TOOL_FIELDS and document.format.access(document) is None:
        raise NotThereError(f"{document.format.title} has no list of tools", "set them in its runtime")
    name = TOOLSET if name.lower() in _TOOL_FIELDS and TOOLSET in document.values else name
    _require_field(document, name)
    field = editable_field(document.format.fields, name)
    if not field.is_list:
        raise PersonaError(f"{field.full_label} is not a list", f"use --set {name}=VALUE")
    return field.name, items_of(document.values[field.name])


def _own_tools(tool: str, document: Document) -> list[str]:
    """Return the agent's tools that a name means: one tool, or all that give an ability such as shell."""
    access = document.format.access(document)
    grants = access.of_kind(*ABILITIES, OTHER_TOOL) if access else []
    return [grant.name for grant in grants if tool.casefold() in (grant.name.casefold(), grant.kind)]


def _added(name: str, item: str, is_batch: bool, document: Document) -> Values:
    if not item.strip():
        raise PersonaError(f"there is nothing to add to {name}", f"write --add {name}=ITEM")
    if _is_in_prose(name, document):
        from persona_tui.model.prose_edits import with_boundary

        return {PROSE: with_boundary(str(document.values[PROSE] or ""), item)}
    access = document.format.access(document) if name.lower() in _TOOL_FIELDS else None
    if access and document.format.tools and TOOLSET not in document.values:
        return _with_unlisted_tool(item, document)
    if is_batch and access and access.has_every_tool:
        if set(access.denied) & {item, *document.format.usual_tools.get(item, ())}:
            raise PersonaError(f"its file denies {item}", "take it out of the denied tools")
        return {}  # A list of just this tool would take all its others away.
    name, items = _list_of(name, document)
    field = editable_field(document.format.fields, name)
    new_items = document.format.usual_tools.get(item, (item,)) if name == TOOLSET else (item,)
    return {
        name: field.accept([*items, *(one for one in new_items if one not in items or field.is_dialogue)])
    }


def _removed(name: str, item: str, document: Document) -> Values:
    if _is_in_prose(name, document):
        from persona_tui.model.prose_edits import NoSuchBoundaryError, without_boundary

        try:
            return {PROSE: without_boundary(str(document.values[PROSE] or ""), item)}
        except NoSuchBoundaryError as error:
            raise NotThereError(error.problem, error.hint) from error
    is_tool = name.lower() in _TOOL_FIELDS and bool(document.format.tools)
    if is_tool and document.values.get(TOOLSET) is None:
        return _without_unlisted_tool(item, document)
    name, items = _list_of(name, document)
    gone = {item} if item in items or not is_tool else set(_own_tools(item, document))
    field = editable_field(document.format.fields, name)
    if gone.isdisjoint(items):
        raise NotThereError(f"{field.full_label} has no item {quoted(item)}", "`show` lists the items")
    return {name: field.accept([one for one in items if one not in gone])}


def _with_unlisted_tool(item: str, document: Document) -> Values:
    format = document.format
    tools = format.usual_tools.get(item) or [one for one in (item.lower(),) if one in _usual_names(format)]
    if not tools:
        abilities = ", ".join(format.usual_tools)
        raise PersonaError(f"{format.label} has no tool {quoted(item)}", f"name one of {abilities}")
    for tool in (tool for tool in tools if not _own_tools(tool, document)):
        document = document.with_values(format.with_tool(document, tool))
    if not _own_tools(item, document):
        raise PersonaError(f"{format.label} has no way to give {item} to this agent", "edit its source")
    return document.values


def _usual_names(format: Format) -> list[str]:
    return [tool for tools in format.usual_tools.values() for tool in tools]


def _without_unlisted_tool(item: str, document: Document) -> Values:
    if not (tools := _own_tools(item, document)):
        raise NotThereError(f"it has no tool {quoted(item)}", "`sheet` shows what it can do")
    for tool in tools:
        document = document.with_values(document.format.without_tool(document, tool))
    if _own_tools(item, document):
        raise PersonaError(
            f"{document.format.label} has no way to take {item} from an agent", "leave this one out"
        )
    return document.values


def _require_field(document: Document, name: str) -> None:
    format = document.format
    has_field = any(name in (field.name, *field.aliases, field.label.lower()) for field in format.fields)
    if not has_field and any(field.name == name for field in COMMON_FIELDS):
        names = ", ".join(dict.fromkeys(field.name for field in format.fields if field.editable))
        hint = f"put it in the prose with --identity, or `convert` the file. Its fields are {names}"
        if name == BOUNDARIES:
            hint = "write them into its prose with --add boundaries=TEXT"
        raise PersonaError(f"{format.title} has no place for {name}", hint)
