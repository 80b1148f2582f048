"""A persona in another format. Fields are matched by their common names, and whatever is lost is reported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from persona_tui.formats.base import Format, tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.tools import UNKNOWN_TOOLS
from persona_tui.model.access import ABILITIES, OTHER_TOOL, Access, Grant
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, MODEL, PROSE, TOOLSET, Field, Kind, Value, Values, items_of
from persona_tui.model.persona import COMMON_FIELD, COMMON_FIELDS, persona_of
from persona_tui.model.text import counted, listed, shortened
from persona_tui.render.prompt import prefix, system_prompt
from persona_tui.render.widening import access_of, classified, vocabulary_of, widenings, wider_tools

_NEVER_IN_PROSE = {field.name for field in COMMON_FIELDS if not field.in_prompt}


@dataclass(frozen=True)
class Conversion:
    document: Document
    folded: tuple[str, ...] = ()
    """The fields that went into the prose."""
    dropped: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    """Each way in which the result may not run as the source did."""
    lifted: int = 0
    """How many boundaries were moved from the prose into their list."""
    renamed_tools: tuple[str, ...] = ()
    model_warning: str = ""
    access_warnings: tuple[str, ...] = ()
    """Each way in which the result may do more than the source, or than the file that it replaces."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(filter(None, (*self.access_warnings, *self.remarks, self.model_warning)))

    @property
    def report(self) -> list[str]:
        lists = (
            ("Moved into the prose", self.folded),
            ("Dropped", self.dropped),
            ("Tools", self.renamed_tools),
        )
        return [
            *(f"⚠ {w}" for w in self.warnings),
            *(f"{title}: {', '.join(names)}" for title, names in lists if names),
            *([f"Moved from the prose into the list of boundaries: {self.lifted}"] if self.lifted else []),
        ]


def _blank(format: Format) -> Document:
    """Return a new file with no values, not even the format's defaults."""
    document = Document(format, format.default_text())
    if not format.has_defaults:
        return document
    defaults = (field for field in format.fields if field.editable and document.values[field.name])
    return document.with_values({field.name: () if field.is_list else "" for field in defaults})


def completed(document: Document) -> Document:
    """Return a new file with all that its runtime needs."""
    return document.with_values(document.format.required(document.values))


def converted(source: Document, format: Format) -> Conversion:
    """Convert a persona into a new file, which still has to be `completed`."""
    is_same_agent_kind = bool(format.agent) and type(format) is type(source.format)
    is_same_json = (format.name, format.language) == (source.format.name, "json")
    if format == source.format or is_same_agent_kind or is_same_json:
        return Conversion(Document(format, source.text, source.encoding))
    conversion = _Converter(source, _blank(format), is_new=True).result()
    return replace(conversion, access_warnings=access_warnings(source, conversion.document))


def imported(source: Document, target: Document) -> Conversion:
    """Copy into `target` each field that the source's format has. Its other fields stay."""
    conversion = _Converter(source, target, is_new=False).result()
    result = conversion.document
    warnings = [f"access widens: {text}" for text in widenings(target, result)]
    warnings += [f"access is wider than the imported file's: {text}" for text in widenings(source, result)]
    return replace(conversion, access_warnings=tuple(warnings))


def access_warnings(source: Document, result: Document, replaced: Document | None = None) -> tuple[str, ...]:
    """Say how a new file may do more than its source, and than the file that it replaces."""
    warnings = []
    if source.values.get(TOOLSET) is not None and result.values.get(TOOLSET) is None:
        title = "tool access widens"
    else:
        title = "access widens"
    for text in widenings(source, result, f", as {result.format.label} cannot take that away"):
        warnings.append(f"{title}: {text}")
    if replaced and replaced.error:
        warnings.append("the file that it replaces is broken, so their access was not compared")
    elif replaced:
        for text in widenings(replaced, result):
            warnings.append(f"access widens from the file that it replaces: {text}")
    return tuple(warnings)


class _Converter:
    def __init__(self, source: Document, target: Document, is_new: bool) -> None:
        self.source, self.target, self.is_new = source, target, is_new
        self.target_fields = {field.name: field for field in target.format.fields}
        self.folded: list[Field] = []
        self.lifted = 0
        self.lost: dict[Field, str] = {}
        self.replaced_tools: dict[str, tuple[str, ...]] = {}
        self.has_lost_other_tools = False
        self.access = access_of(source)

    def result(self) -> Conversion:
        for field in self.source.format.fields:
            is_access = field.name == TOOLSET or field.name in self._access_fields
            if (
                field.name != PROSE
                and field.kind is not Kind.COUNTER
                and field.block != "template"
                and not is_access
            ):
                self._carry(field)
        self._carry_access()
        self._deny_gains()
        self._describe()
        self.target = self.target.with_values(self._with_boundaries_lifted(self._prose()))
        dropped = [f"{field.name} ({why})" if why else field.name for field, why in self.lost.items()]
        dropped += [
            f"the link to the template {name}" for name in items_of(self.source.values.get(TEMPLATE_NAME))
        ]
        if left_out := [old for old, new in self.replaced_tools.items() if not new]:
            dropped.append(f"{listed(left_out, 'and')} from its list of tools")
        if self.has_lost_other_tools:
            dropped.append("the session's other tools, such as those of MCP servers")
        renamed = (f"{old} is now {listed(new, 'and')}" for old, new in self.replaced_tools.items() if new)
        folded = dict.fromkeys(field.block or field.name for field in self.folded)
        return Conversion(
            self.target,
            tuple(folded),
            tuple(dict.fromkeys([*dropped, *self._extras()])),
            tuple(self._remarks()),
            self.lifted,
            tuple(renamed),
            self._model_warning(),
        )

    def _value(self, field: Field) -> Value:
        value = self.source.values[field.name]
        if isinstance(value, str) and field.in_prompt:
            return self.source.format.expand(value, self.source.values)
        target_field = self.target_fields.get(field.name)
        # Where the formats have different defaults, the source's has to be written out.
        defaults_differ = field.default != (target_field and target_field.default)
        needs_default = value is None and field.in_prompt and defaults_differ
        # But a new file gets the common defaults when it is completed, and the prose does not need them.
        is_implied = self.source.format.has_defaults and (self.is_new or target_field is None)
        return field.default if needs_default and not is_implied else value

    def _carry(self, field: Field) -> None:
        value, target_field = self._value(field), self.target_fields.get(field.name)
        if (
            field.name == MODEL
            and target_field
            and value
            and not re.fullmatch(self.target.format.own_model, str(value))
        ):
            self.lost[field] = f"{self.target.format.label} has no model {value}"
            return
        # A read-only field may follow from another, as a card's constant lore does from its lorebook.
        is_kept, reason = (
            bool(target_field and not field.editable and value == self.target.values[field.name]),
            "",
        )
        if (
            target_field
            and (target_field.editable or self.is_new)
            and (value is not None or target_field.is_optional)
        ):
            try:
                is_empty = value in ("", ()) and not field.guard and target_field.is_optional and self.is_new
                self.target = self.target.with_values(
                    {} if is_empty else {target_field.name: target_field.accept(value)}
                )
                is_kept = True
            except PersonaError as error:
                reason = error.problem
        if value is None or (value in ("", ()) and not (field.guard and field.guard.unset)):
            return
        # A name in a file of its own does not reach every runtime that reads the main one.
        is_in_prompt = (
            is_kept
            and target_field
            and target_field.in_prompt
            and not (field.name == "name" and self.target.format.bundle)
        )
        can_fold = field.in_prompt and field.name not in _NEVER_IN_PROSE and field.kind is not Kind.RECORDS
        if (can_fold and not is_in_prompt) or (field.name == "name" and not is_kept):
            self.folded.append(field)
        elif not is_kept:
            self.lost[field] = reason

    # Access

    @cached_property
    def _access_fields(self) -> set[str]:
        """The source's fields that only give or limit tools, and so are carried as its access."""
        if self.access is None or not (self.target.format.tools or TOOLSET in self.target_fields):
            return set()
        tools = tools_of(self.source.format)
        names = {*tools.limit_to(tuple(tools.kinds)), *tools.deny("", self.access, self.source.values)}
        return names - set(self.target_fields)

    def _carry_access(self) -> None:
        access, format = self.access, self.target.format
        toolset = next((field for field in self.source.format.fields if field.name == TOOLSET), None)
        is_limited = access is not None and (access.denied or access.held_back or not access.has_every_tool)
        is_same_runtime = type(format) is type(self.source.format)
        can_list_tools = format.tools or (toolset is None and TOOLSET in self.target_fields)
        if access is None or not is_limited or not can_list_tools or (toolset and is_same_runtime):
            if toolset:
                self._carry(toolset)
            return
        tools = tools_of(format)
        if not is_same_runtime:  # What an import's target allowed before must not stay allowed.
            old_settings = tools.limit_to(tuple(tools.kinds)).keys() - {TOOLSET}
            self.target = self.target.with_values(dict.fromkeys(old_settings))
        self.target = self.target.with_values(tools.limit_to(self._translated(access)))
        for grant in access.grants:
            if grant.commands:
                self._carry_commands(grant)

    def _carry_commands(self, shell: Grant) -> None:
        """Give the target a shell for the same few commands, if it can have one. Otherwise it has none."""
        try:
            text = tools_of(self.target.format).allow_commands(self.target.parsed, shell.commands)
        except PersonaError:
            return
        if text is not None:
            self.target = self.target.with_text(text)
            [name] = tools_of(self.target.format).usual[shell.kind]
            self.replaced_tools[shell.name] = (f"{name} ({shell.limit})",)

    def _deny_gains(self) -> None:
        """Every tool of the target's runtime may be more than every tool of the source's."""
        format = self.target.format
        if not (self.access and self.access.has_every_tool and format.tools and format.tools.can_be_limited):
            return
        access = format.access(self.target)
        if not (access and access.has_every_tool):
            return
        for grant in wider_tools(self.source, self.target):
            self.target = self.target.with_values(format.tools.deny(grant.name, access, self.target.values))
            access = format.access(self.target) or Access()
        self.has_lost_other_tools = not (access.has_every_tool or access.inherits_other_tools)

    def _translated(self, access: Access) -> tuple[str, ...]:
        """Return the target's tools for what the source can do. A name that no runtime knows may stay."""
        source, target = self.source.format, self.target.format
        translated: list[str] = []
        for listed_grant in access.of_kind(*ABILITIES, OTHER_TOOL):
            grant = classified(source, listed_grant)
            name, kind = grant.name, grant.kind
            is_unknown = kind == OTHER_TOOL and vocabulary_of(source, name) is None
            # A name can mean nothing to the source's runtime, and a whole ability to the target's.
            is_inert = bool(source.tools) and kind != listed_grant.kind
            if grant.limit or kind in access.held_back or is_inert:
                new_names: tuple[str, ...] = ()
            elif (
                not target.tools
                or target.tools.kinds.get(name) == kind
                or (is_unknown and target.tools.takes_others)
            ):
                new_names = (name,)
            else:
                new_names = self._counterparts(name, kind, access)
            is_listed = not access.has_every_tool and TOOLSET in self.target_fields
            is_worth_saying = is_listed or not (new_names or (access.has_every_tool and kind == OTHER_TOOL))
            if new_names != (name,) and is_worth_saying:
                self.replaced_tools[name] = new_names
            translated += new_names
        return tuple(dict.fromkeys(translated))

    def _counterparts(self, name: str, kind: str, access: Access) -> tuple[str, ...]:
        source = self.source.format
        vocabulary = source.tools or vocabulary_of(source, name) or UNKNOWN_TOOLS
        own = vocabulary.usual.get(kind, ())
        theirs = tools_of(self.target.format).usual.get(kind, ())
        if name in own and len(own) == len(theirs):  # Every runtime lists them in the same order.
            return (theirs[own.index(name)],)
        # What is left of an ability that was denied or limited in part must not bring the whole of it back.
        is_denied = any(tools_of(source).kinds.get(tool) == kind for tool in access.denied)
        is_limited = any(grant.limit and grant.name in own for grant in access.of_kind(kind))
        return () if is_denied or is_limited else theirs

    # Prose

    def _describe(self) -> None:
        """An agent is called by its description, for which only a role can stand in."""
        if self.is_new and self.target.format.agent and not self.target.values.get("description"):
            self.target = self.target.with_values(
                {"description": self.source.values.get("profile.role") or None}
            )

    def _prose(self) -> str:
        """Return the main prose, then each folded field: as the prefix has it, else under its label."""
        main = next(field for field in self.source.format.fields if field.name == PROSE)
        prose, name = str(self._value(main) or "").strip(), str(self.source.values.get("name") or "")
        if name in prose:
            self.folded = [field for field in self.folded if field.name != "name"]
        values: Values = {field.name: self._value(field) for field in self.folded}
        sections = [f"Your name is {name}.", prose] if "name" in values else [prose]
        order = [part.field for part in system_prompt(self.source).parts]
        opening = order[: order.index(PROSE)] if PROSE in order else []
        for field in (field for field in self.folded if field.name not in COMMON_FIELD):
            items = (
                self.source.format.expand(item, self.source.values) for item in items_of(values[field.name])
            )
            text = "\n".join(f"- {item}" if field.is_list else item for item in items)
            if field.name in opening and field.kind is Kind.PROSE:  # Such as a card's own system prompt.
                sections.insert(sections.index(prose), text)
            else:
                sections.append(f"# {field.label}\n{text}")
        persona = persona_of([field for field in self.folded if field.name in COMMON_FIELD], values)
        persona.name = name
        return "\n\n".join(filter(None, [*sections, prefix(persona).text]))

    def _with_boundaries_lifted(self, prose: str) -> Values:
        if BOUNDARIES not in self.target_fields or BOUNDARIES in self.source.values:
            return {PROSE: prose}
        from persona_tui.prose.lifting import lifted_boundaries

        rest, lifted = lifted_boundaries(prose)
        self.lifted = len(lifted)
        boundaries = dict.fromkeys([*items_of(self.target.values[BOUNDARIES]), *lifted])
        return {PROSE: rest, BOUNDARIES: tuple(boundaries)}

    def _extras(self) -> list[str]:
        # `extras` includes optional blocks, such as `profile`. Leave those out: their fields are reported.
        has_blocks = self.source.format.has_defaults
        blocks = {f"{field.block}:" for field in self.source.format.fields} if has_blocks else set()
        names = [name for name in self.source.parsed.extras() if name not in blocks]
        others = [shortened(name.removesuffix(":"), 60) for name in names if not name.startswith("#")]
        comments = len(names) - len(others)
        return [*others, counted(comments, "comment")] if comments else others

    def _remarks(self) -> Iterator[str]:
        if not self.is_new:
            return
        format, values = self.target.format, self.target.values
        if format.agent and not values.get("description"):
            yield (
                f"it needs a description, by which {format.label} chooses it; "
                "its opening words stand in for one"
            )
        source_tools = self.source.values.get(TOOLSET)
        if TOOLSET not in values:
            if format.tools and self.access is None:
                yield "the result has no limit on its tools"
        elif values[TOOLSET] is None and source_tools is None:
            access = format.access(self.target)
            if not format.has_defaults and not (access and access.denied):
                yield "the result has no tool list, which allows every tool"
        elif values[TOOLSET] == () and source_tools != ():
            yield "the result allows no tools until you list some"

    def _model_warning(self) -> str:
        source, target = self.source.format, self.target.format
        model = self.source.values.get(MODEL)
        is_foreign = source.name != target.name and not (source.has_defaults or target.has_defaults)
        if model and is_foreign and self.target.values.get(MODEL) == model:
            return f"the model is still {model}, as {source.title} names it; see that the new runtime has it"
        return ""
