"""The steps that an edit is made of: --set, --replace, --add and --remove."""

from collections.abc import Sequence

from persona_tui.edits.result_checks import with_checked_values
from persona_tui.edits.steps import NotThereError, Step
from persona_tui.edits.tool_edits import add_tool, remove_tool, set_abilities
from persona_tui.formats.base import tools_of
from persona_tui.formats.document import Document
from persona_tui.model.access import Grant
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.errors import InvalidValueError, PersonaError
from persona_tui.model.field_names import editable_field, from_text
from persona_tui.model.fields import BOUNDARIES, PROSE, TOOLSET, Field, Values, items_of, split_commas
from persona_tui.model.persona import COMMON_FIELDS
from persona_tui.model.search import find_all, phrase_pattern, replace_all
from persona_tui.model.text import first_few, listed, quoted

Pairs = Sequence[tuple[str, str]]
TOOL_FIELD_NAMES = ("tools", "toolset", TOOLSET)
"""These names mean an agent's tools in every format."""

_HOW_TO_CHANGE_ACCESS = "to change access, use --add, --remove or --set"


def set_values(document: Document, values: Values) -> Step:
    after = with_checked_values(document, values)
    if after != document:
        return Step(after)
    labels = [field.full_label for field in document.format.fields if field.name in values]
    if len(labels) == 1:
        return Step(document, f"{labels[0]} has that value already")
    return Step(document, f"{first_few(labels, ', ')} have those values already")


def set_from_text(document: Document, pairs: Pairs) -> Step:
    """Set fields by name. They are written together, as some values are valid only together."""
    values: Values = {}
    abilities: Sequence[str] = ()
    for name, text in pairs:
        if _means_tools(name, document):
            abilities = _abilities_in(text, document)
            if abilities:
                continue
        field_name = name
        if name.lower() in TOOL_FIELD_NAMES and TOOLSET in document.values:
            field_name = TOOLSET
        _require_field(document, field_name)
        new_values = from_text(document.format.fields, {**document.values, **values}, field_name, text)
        values = {**values, **new_values}
    if abilities:
        return set_abilities(with_checked_values(document, values), abilities)
    return set_values(document, values)


def replace_text(document: Document, old: str, new: str) -> Step:
    """Replace a phrase in every field, except those that set access."""
    if not old:
        raise PersonaError("there is no text to replace", "give the old text, then the new")
    fields = document.format.fields
    pattern = phrase_pattern(old)
    matched_names = {match.field for match in find_all(fields, document.values, pattern)}
    if not matched_names:
        is_in_other_case = any(find_all(fields, document.values, phrase_pattern(old, match_case=False)))
        hint = "match its capitals" if is_in_other_case else "`show` prints the text"
        raise NotThereError(f"no field has {quoted(old)}", hint)
    access_labels = []
    for field in fields:
        if field.name in matched_names and is_access_field(field):
            access_labels.append(field.full_label)
    if len(access_labels) == len(matched_names):
        problem = f"{quoted(old)} is only in {listed(access_labels, 'and')}, and not in its text"
        raise NotThereError(problem, _HOW_TO_CHANGE_ACCESS)
    after = with_checked_values(document, replace_all(fields, document.values, pattern, new))
    if after == document:
        return Step(document, "the new text is the same as the old")
    if access_labels:
        return Step(after, f"{quoted(old)} stays in {listed(access_labels, 'and')}; {_HOW_TO_CHANGE_ACCESS}")
    return Step(after)


def add_item(document: Document, name: str, item: str, is_new: bool) -> Step:
    if not item.strip():
        raise PersonaError(f"there is nothing to add to {name}", f"write --add {name}=ITEM")
    if _means_boundaries_in_prose(name, document):
        return _add_to_prose(document, item)
    if _means_tools(name, document):
        return add_tool(document, item, is_new)
    field = _list_field(name, document)
    items = items_of(document.values[field.name])
    after = document
    if item not in items or field.is_dialogue:
        after = with_checked_values(document, {field.name: field.accept([*items, item])})
    if after == document:
        return Step(document, f"{field.full_label} has {quoted(item)} already")
    items_were_defaults = items and document.format.has_defaults and field.name not in document.parsed.spans
    if items_were_defaults and not is_new:
        remark = f"the file had no {name}, so its default items are written too; --set replaces them"
        return Step(after, remark)
    if not items and is_access_field(field):
        # A list's first item can take the place of access that the agent had by default.
        lost_defaults = [grant for grant in _gains(after, document) if grant.source]
        if lost_defaults:
            return Step(after, f"the list replaces what it had by default: {_described(lost_defaults)}")
    return Step(after)


def remove_item(document: Document, name: str, item: str) -> Step:
    if _means_boundaries_in_prose(name, document):
        return _remove_from_prose(document, item)
    if _means_tools(name, document):
        return remove_tool(document, item)
    field = _list_field(name, document)
    items = items_of(document.values[field.name])
    if item not in items:
        raise NotThereError(f"{field.full_label} has no item {quoted(item)}", "`show` lists the items")
    rest = [other for other in items if other != item]
    after = with_checked_values(document, {field.name: field.accept(rest)})
    if not rest and field.guard and field.guard.added:
        # An empty list of what is allowed can mean that a wider default applies.
        gains = _gains(document, after)
        if gains:
            problem = f"with {field.full_label} empty, it would gain a default: {_described(gains)}"
            raise PersonaError(problem, f"if you mean that, use --set {field.key}=null")
    return Step(after)


def _add_to_prose(document: Document, boundary: str) -> Step:
    from persona_tui.prose.boundary_addition import with_boundary

    after = with_checked_values(document, {PROSE: with_boundary(_prose(document), boundary)})
    if after == document:
        return Step(document, f"it says {quoted(boundary)} already")
    return Step(after)


def _remove_from_prose(document: Document, boundary: str) -> Step:
    from persona_tui.prose.boundary_removal import NoSuchBoundaryError, without_boundary

    try:
        prose = without_boundary(_prose(document), boundary)
    except NoSuchBoundaryError as error:
        raise NotThereError(error.problem, error.hint) from error
    return Step(with_checked_values(document, {PROSE: prose}))


def _prose(document: Document) -> str:
    return str(document.values[PROSE] or "")


def _gains(old: Document, new: Document) -> list[Grant]:
    """Return the access that only `new` has, or nothing if the runtime is not known."""
    old_access = old.format.access(old)
    new_access = new.format.access(new)
    if old_access is None or new_access is None:
        return []
    return new_access.gains_over(old_access)


def _described(grants: list[Grant]) -> str:
    return first_few([f"{grant.kind} {grant.name}" for grant in grants], ", ")


def _abilities_in(text: str, document: Document) -> Sequence[str]:
    """Return the words of a list such as "read, shell", or nothing unless they are all abilities."""
    words = split_commas(text)
    if all(word in tools_of(document.format).usual for word in words):
        return words
    return ()


def _means_boundaries_in_prose(name: str, document: Document) -> bool:
    return name.lower() == BOUNDARIES and BOUNDARIES not in document.values


def _means_tools(name: str, document: Document) -> bool:
    if name.lower() in TOOL_FIELD_NAMES:
        return True
    try:
        return editable_field(document.format.fields, name).name == TOOLSET
    except InvalidValueError:
        return False


def _list_field(name: str, document: Document) -> Field:
    _require_field(document, name)
    field = editable_field(document.format.fields, name)
    if not field.is_list:
        raise PersonaError(f"{field.full_label} is not a list", f"use --set {name}=VALUE")
    return field


def _require_field(document: Document, name: str) -> None:
    """Explain a field that other formats have and this one lacks. `editable_field` explains a typo."""
    fields = document.format.fields
    for field in fields:
        if name in (field.name, field.label.lower()) or name in field.aliases:
            return
    if not any(field.name == name for field in COMMON_FIELDS):
        return
    if name == BOUNDARIES:
        hint = "write them into its prose with --add boundaries=TEXT"
    else:
        names = dict.fromkeys(field.name for field in fields if field.editable)
        hint = (
            f"put it in the prose with --identity, or `convert` the file. Its fields are {', '.join(names)}"
        )
    raise PersonaError(f"{document.format.title} has no place for {name}", hint)
