"""Changes that are given by name, as `edit` takes them, applied to one document and checked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from persona_tui.edits.result_checks import require_loadable, with_checked_values
from persona_tui.edits.steps import NotThereError, OtherToolError, Step
from persona_tui.edits.tool_edits import add_tool, remove_tool, set_abilities
from persona_tui.formats.base import tools_of
from persona_tui.formats.document import Document
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.errors import InvalidValueError, PersonaError
from persona_tui.model.field_names import editable_field, from_text
from persona_tui.model.fields import BOUNDARIES, PROSE, TOOLSET, Field, Values, items_of, split_commas
from persona_tui.model.persona import COMMON_FIELDS
from persona_tui.model.search import find_all, phrase_pattern, replace_all
from persona_tui.model.text import first_few, listed, quoted
from persona_tui.review.secrets import new_secrets, secret_warning

Pairs = Sequence[tuple[str, str]]
_TOOL_FIELDS = ("tools", "toolset", TOOLSET)


@dataclass(frozen=True)
class Edited:
    document: Document
    missed: Mapping[int, NotThereError]
    """The steps that found nothing to change, by their position."""
    skipped: tuple[str, ...]
    """Why each step that changed nothing did not."""
    warnings: tuple[str, ...]

    def require_all_found(self) -> None:
        for error in self.missed.values():
            raise error


@dataclass(frozen=True)
class Edits:
    sets: Pairs = ()
    adds: Pairs = ()
    removes: Pairs = ()
    replacements: Pairs = ()
    note: str = ""
    force: bool = False
    """Keep even what looks like an API key."""
    values: Values = field(default_factory=dict)
    """Like `sets`, but parsed already."""

    def __bool__(self) -> bool:
        return bool(self.sets or self.adds or self.removes or self.replacements or self.values)

    def apply(self, before: Document, is_new: bool = False) -> Edited:
        """Return the checked result, or raise PersonaError.

        If `is_new`, the caller has yet to add what a new file needs, and to call `require_loadable` then.
        """
        after, has_changed = before, False
        missed: dict[int, NotThereError] = {}
        skipped: list[str] = []
        warnings: list[str] = []
        for position, take_step in enumerate(self._steps(is_new)):
            try:
                step = take_step(after)
            except NotThereError as error:
                missed[position] = error
                remarks = warnings if isinstance(error, OtherToolError) else skipped
                remarks.append(error.message)
                continue
            if step.document == after:
                skipped.append(step.remark)
            else:
                has_changed = True
                warnings.append(step.remark)
            after = step.document
        if has_changed and after.values == before.values:
            # Steps that cancel out must not leave the text laid out anew.
            after, skipped, warnings = before, ["the changes cancel out"], []
        if not self.force:
            for key in new_secrets(before.text, f"{after.text}\n{self.note}"):
                raise PersonaError(secret_warning(key), "remove it, or save anyway with --force")
        if after != before and not is_new:
            warnings += [finding.message for finding in require_loadable(before, after)]
        return Edited(after, missed, tuple(filter(None, skipped)), tuple(filter(None, warnings)))

    def _steps(self, is_new: bool) -> Iterator[Callable[[Document], Step]]:
        if self.values:
            yield partial(_set_values, self.values)
        if self.sets:
            yield partial(_set, self.sets)
        for old, new in self.replacements:
            yield partial(_replace, old, new)
        for name, item in _each_tool_apart(self.removes):
            yield partial(_remove, name, item)
        for name, item in _each_tool_apart(self.adds):
            yield partial(_add, name, item, is_new)


def _each_tool_apart(pairs: Pairs) -> Iterator[tuple[str, str]]:
    """Read `tools=Read,Grep` as two tools, as --set does."""
    for name, item in pairs:
        tools = split_commas(item) if name.lower() in _TOOL_FIELDS else ()
        for part in tools or [item]:
            yield name, part


def _set_values(values: Values, document: Document) -> Step:
    after = with_checked_values(document, values)
    if after != document:
        return Step(after)
    labels = [field.full_label for field in document.format.fields if field.name in values]
    if len(labels) == 1:
        return Step(document, f"{labels[0]} has that value already")
    return Step(document, f"{first_few(labels, ', ')} have those values already")


def _set(pairs: Pairs, document: Document) -> Step:
    """The fields are written together, as some are valid only together."""
    format = document.format
    values: Values = {}
    abilities: Sequence[str] = ()
    for name, text in pairs:
        if _means_tools(name, document):
            words = split_commas(text)
            abilities = words if all(word in tools_of(format).usual for word in words) else ()
            if abilities:
                continue
        field_name = TOOLSET if name.lower() in _TOOL_FIELDS and TOOLSET in document.values else name
        _require_field(document, field_name)
        values = {**values, **from_text(format.fields, {**document.values, **values}, field_name, text)}
    if abilities:
        return set_abilities(with_checked_values(document, values), abilities)
    return _set_values(values, document)


def _replace(old: str, new: str, document: Document) -> Step:
    if not old:
        raise PersonaError("there is no text to replace", "give the old text, then the new")
    fields, values, pattern = document.format.fields, document.values, phrase_pattern(old)
    found = {match.field for match in find_all(fields, values, pattern)}
    if not found:
        in_other_case = any(find_all(fields, values, phrase_pattern(old, match_case=False)))
        hint = "match its capitals" if in_other_case else "`show` prints the text"
        raise NotThereError(f"no field has {quoted(old)}", hint)
    kept = [field.full_label for field in fields if field.name in found and is_access_field(field)]
    hint = "to change access, use --add, --remove or --set"
    if len(kept) == len(found):
        raise NotThereError(f"{quoted(old)} is only in {listed(kept, 'and')}, and not in its text", hint)
    after = with_checked_values(document, replace_all(fields, values, pattern, new))
    if after == document:
        return Step(document, "the new text is the same as the old")
    return Step(after, f"{quoted(old)} stays in {listed(kept, 'and')}; {hint}" if kept else "")


def _add(name: str, item: str, is_new: bool, document: Document) -> Step:
    if not item.strip():
        raise PersonaError(f"there is nothing to add to {name}", f"write --add {name}=ITEM")
    if _is_in_prose(name, document):
        from persona_tui.prose.boundary_addition import with_boundary

        after = with_checked_values(document, {PROSE: with_boundary(_prose(document), item)})
        return Step(after, f"it says {quoted(item)} already" if after == document else "")
    if _means_tools(name, document):
        return add_tool(document, item, is_new)
    field = _list_field(name, document)
    items = items_of(document.values[field.name])
    if item in items and not field.is_dialogue:
        return Step(document, f"{field.full_label} has {quoted(item)} already")
    after = with_checked_values(document, {field.name: field.accept([*items, item])})
    if after == document:
        return Step(document, f"{field.full_label} has {quoted(item)} already")
    if items and document.format.has_defaults and field.name not in document.parsed.spans:
        remark = f"the file had no {name}, so its default items are written too; --set replaces them"
        return Step(after, "" if is_new else remark)
    if not items and is_access_field(field):
        return Step(after, _lost_defaults(document, after))
    return Step(after)


def _lost_defaults(before: Document, after: Document) -> str:
    """Return a warning if a list's first item takes the place of access that the agent had by default."""
    old, new = before.format.access(before), after.format.access(after)
    if old is None or new is None:
        return ""
    lost = [f"{grant.kind} {grant.name}" for grant in old.gains_over(new) if grant.source]
    return f"the list replaces what it had by default: {first_few(lost, ', ')}" if lost else ""


def _remove(name: str, item: str, document: Document) -> Step:
    if _is_in_prose(name, document):
        from persona_tui.prose.boundary_removal import NoSuchBoundaryError, without_boundary

        try:
            prose = without_boundary(_prose(document), item)
        except NoSuchBoundaryError as error:
            raise NotThereError(error.problem, error.hint) from error
        return Step(with_checked_values(document, {PROSE: prose}))
    if _means_tools(name, document):
        return remove_tool(document, item)
    field = _list_field(name, document)
    items = items_of(document.values[field.name])
    if item not in items:
        raise NotThereError(f"{field.full_label} has no item {quoted(item)}", "`show` lists the items")
    rest = [other for other in items if other != item]
    after = with_checked_values(document, {field.name: field.accept(rest)})
    if not rest and field.guard and field.guard.added:
        _require_no_gain(document, after, field)
    return Step(after)


def _require_no_gain(before: Document, after: Document, field: Field) -> None:
    """An empty list of what is allowed can mean that a wider default applies."""
    old, new = before.format.access(before), after.format.access(after)
    if old is None or new is None:
        return
    gains = [f"{grant.kind} {grant.name}" for grant in new.gains_over(old)]
    if gains:
        problem = f"with {field.full_label} empty, it would gain a default: {first_few(gains, ', ')}"
        raise PersonaError(problem, f"if you mean that, use --set {field.key}=null")


def _prose(document: Document) -> str:
    return str(document.values[PROSE] or "")


def _is_in_prose(name: str, document: Document) -> bool:
    return name.lower() == BOUNDARIES and BOUNDARIES not in document.values


def _means_tools(name: str, document: Document) -> bool:
    if name.lower() in _TOOL_FIELDS:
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
    format = document.format
    has_field = any(name in (field.name, *field.aliases, field.label.lower()) for field in format.fields)
    if not has_field and any(field.name == name for field in COMMON_FIELDS):
        names = ", ".join(dict.fromkeys(field.name for field in format.fields if field.editable))
        hint = f"put it in the prose with --identity, or `convert` the file. Its fields are {names}"
        if name == BOUNDARIES:
            hint = "write them into its prose with --add boundaries=TEXT"
        raise PersonaError(f"{format.title} has no place for {name}", hint)
