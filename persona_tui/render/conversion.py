"""A persona in another format. Fields are matched by their common names, and whatever is lost is reported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from persona_tui.formats import detect
from persona_tui.formats.base import Ability, Format
from persona_tui.formats.document import Document
from persona_tui.model.access import ABILITIES, EDIT, OTHER_TOOL, WEB, Access, Grant
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, MODEL, PROSE, TOOLSET, Field, Kind, Value, Values, items_of
from persona_tui.model.persona import COMMON_FIELD, COMMON_FIELDS, persona_of
from persona_tui.model.text import counted, listed, shortened
from persona_tui.render.prompt import prefix, system_prompt

MODEL_WARNING = "the model is still"
_NEVER_IN_PROSE = {field.name for field in COMMON_FIELDS if not field.in_prompt}


@dataclass(frozen=True)
class Conversion:
    document: Document
    folded: tuple[str, ...] = ()
    """The fields that went into the prose."""
    dropped: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Each way in which the result may do more than the source, or not run as it did."""
    lifted: int = 0
    """How many boundaries were moved from the prose into their list."""
    renamed_tools: tuple[str, ...] = ()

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
    if not format.has(Ability.DEFAULTS):
        return document
    defaults = (field for field in format.fields if field.editable and document.values[field.name])
    return document.with_values({field.name: () if field.is_list else "" for field in defaults})


def completed(document: Document) -> Document:
    """Return a new file with all that its runtime needs."""
    return document.with_values(document.format.required(document.values))


def converted(source: Document, format: Format) -> Conversion:
    """Convert a persona into a new file, which still has to be `completed`."""
    is_same_kind = format == source.format or (format.name, format.language) == (source.format.name, "json")
    if is_same_kind:
        return Conversion(Document(format, source.text, source.encoding))
    return _Converter(source, _blank(format), is_new=True).result()


def imported(source: Document, target: Document) -> Conversion:
    """Copy into `target` each field that the source's format has. Its other fields stay."""
    return _Converter(source, target, is_new=False).result()


class _Converter:
    def __init__(self, source: Document, target: Document, is_new: bool) -> None:
        self.source, self.target, self.is_new = source, target, is_new
        self.replaced = target.values
        self.target_fields = {field.name: field for field in target.format.fields}
        self.folded: list[Field] = []
        self.lifted = 0
        self.lost: dict[Field, str] = {}
        self.replaced_tools: dict[str, tuple[str, ...]] = {}
        self.access = source.format.access(source)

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
        self._describe()
        self.target = self.target.with_values(self._with_boundaries_lifted(self._prose()))
        dropped = [f"{field.name} ({why})" if why else field.name for field, why in self.lost.items()]
        dropped += [
            f"the link to the template {name}" for name in items_of(self.source.values.get(TEMPLATE_NAME))
        ]
        if left_out := [old for old, new in self.replaced_tools.items() if not new]:
            dropped.append(f"{TOOLSET} ({listed(left_out, 'and')} left out)")
        renamed = (f"{old} is now {listed(new, 'and')}" for old, new in self.replaced_tools.items() if new)
        folded = dict.fromkeys(field.block or field.name for field in self.folded)
        return Conversion(
            self.target,
            tuple(folded),
            tuple(dict.fromkeys([*dropped, *self._extras()])),
            tuple(self._warnings()),
            self.lifted,
            tuple(renamed),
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
        is_implied = self.source.format.has(Ability.DEFAULTS) and (self.is_new or target_field is None)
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
            and not (field.name == "name" and self.target.format.files)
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
        format = self.source.format
        if self.access is None or not (self.target.format.tools or TOOLSET in self.target_fields):
            return set()
        names = {*format.with_tools(tuple(format.tools)), *format.without_tool(self.source, "")}
        return names - set(self.target_fields)

    def _carry_access(self) -> None:
        access, format = self.access, self.target.format
        toolset = next((field for field in self.source.format.fields if field.name == TOOLSET), None)
        is_limited = access is not None and (access.denied or access.held_back or not access.has_every_tool)
        if (
            access is None
            or not is_limited
            or not (format.tools or (toolset is None and TOOLSET in self.target_fields))
        ):
            if toolset:
                self._carry(toolset)
            return
        self.target = self.target.with_values(format.with_tools(self._translated(access)))

    def _translated(self, access: Access) -> tuple[str, ...]:
        """Return the target's tools for what the source can do. A name that no runtime knows may stay."""
        target, translated = self.target.format, list[str]()
        for grant in access.of_kind(*ABILITIES, OTHER_TOOL):
            name, kind = grant.name, self._kind_of(grant)
            if kind in access.held_back:
                new_names: tuple[str, ...] = ()
            elif (
                not target.tools
                or (kind and target.tools.get(name) == kind)
                or (kind is None and target.takes_other_tools)
            ):
                new_names = (name,)
            else:
                new_names = self._counterparts(name, kind or "", access)
            is_listed = not access.has_every_tool and TOOLSET in self.target_fields
            is_worth_saying = is_listed or not (new_names or (access.has_every_tool and kind == OTHER_TOOL))
            if new_names != (name,) and is_worth_saying:
                self.replaced_tools[name] = new_names
            translated += new_names
        return tuple(dict.fromkeys(translated))

    def _counterparts(self, name: str, kind: str, access: Access) -> tuple[str, ...]:
        source = self.source.format
        own, theirs = source.usual_tools.get(kind, ()), self.target.format.usual_tools.get(kind, ())
        if name in own and len(own) == len(theirs):  # Every runtime lists them in the same order.
            return (theirs[own.index(name)],)
        # What is left of an ability that was denied in part must not bring the whole of it back.
        return () if any(source.tools.get(tool) == kind for tool in access.denied) else theirs

    def _merged_tools(self) -> Iterator[str]:
        """Yield the tools that the source lacks, but that the target gives as one with another."""
        after = self.target.format.access(self.target)
        if self.access is None or after is None or self.access.has_every_tool:
            return
        for kind in (EDIT, WEB):
            own, theirs = (side.format.usual_tools.get(kind, ()) for side in (self.source, self.target))
            had = self.access.names(kind)
            if had and kind in after.abilities and 0 < len(theirs) < len(own):
                yield from (tool for tool in own if tool not in had)

    def _kind_of(self, grant: Grant) -> str | None:
        """A file with no runtime's vocabulary may list any runtime's tools."""
        if grant.kind != OTHER_TOOL:
            return grant.kind
        name = grant.name.partition("(")[0]
        vocabularies = [self.source.format.tools, *(kind.tools for kind in detect.registered())]
        return next((tools[name] for tools in vocabularies if name in tools), None)

    def _gains(self) -> list[str]:
        """Return the abilities that the result has, and the source does not."""
        before, after = self.access, self.target.format.access(self.target)
        if before is None or after is None or not self.target.format.tools:
            return []
        if before.has_every_tool and not (before.denied or before.held_back):
            return []
        had = {self._kind_of(grant) for grant in before.grants} - {*before.held_back}
        notes = {
            grant.kind: f" ({grant.source})"
            for grant in after.grants
            if grant.source and grant.kind in after.held_back
        }
        return [
            f"{ability}{'' if after.has_every_tool else notes.get(ability, '')}"
            for ability in after.abilities
            if ability not in had
        ]

    # Prose

    def _describe(self) -> None:
        """An agent is called by its description, for which only a role can stand in."""
        if self.is_new and self.target.format.project_path and not self.target.values.get("description"):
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
        from persona_tui.model.prose_edits import lifted_boundaries

        rest, lifted = lifted_boundaries(prose)
        self.lifted = len(lifted)
        boundaries = dict.fromkeys([*items_of(self.target.values[BOUNDARIES]), *lifted])
        return {PROSE: rest, BOUNDARIES: tuple(boundaries)}

    def _extras(self) -> list[str]:
        # `extras` includes optional blocks, such as `profile`. Leave those out: their fields are reported.
        has_blocks = self.source.format.has(Ability.DEFAULTS)
        blocks = {f"{field.block}:" for field in self.source.format.fields} if has_blocks else set()
        names = [name for name in self.source.parsed.extras() if name not in blocks]
        others = [shortened(name.removesuffix(":"), 60) for name in names if not name.startswith("#")]
        comments = len(names) - len(others)
        return [*others, counted(comments, "comment")] if comments else others

    def _warnings(self) -> Iterator[str]:
        before, after = self.source.values.get(TOOLSET), self.target.values.get(TOOLSET)
        label = self.target.format.label
        if self.is_new and self.target.format.project_path and not self.target.values.get("description"):
            yield f"it needs a description, by which {label} chooses it; its opening words stand in for one"
        if merged := list(self._merged_tools()):
            yield f"access widens: it gains what {listed(merged, 'and')} can do, as {label} has one tool"
        if gains := self._gains():
            yield f"access widens: it gains {listed(gains, 'and')}, as {label} cannot take that away"
        elif self.target.format.tools and TOOLSET not in self.target_fields:
            if self.access is None and self.is_new:
                yield "the result has no limit on its tools"
        elif before is not None and after is None:
            how = (
                "allows every tool"
                if TOOLSET in self.target_fields
                else "cannot limit tools, so its runtime decides"
            )
            allowed = counted(len(items_of(before)), "tool")
            yield f"tool access widens: the source allows {allowed}, and the result {how}"
        elif after is None and TOOLSET in self.target_fields and self.is_new:
            if not self.target.format.has(Ability.DEFAULTS):
                yield "the result has no tool list, which allows every tool"
        elif after == () and before != () and self.is_new:
            yield "the result allows no tools until you list some"
        for field in self.lost:
            if field.name != TOOLSET and field.guard and (field.guard.unset or field.guard.removed):
                yield f"access widens: the limit set by {field.name} is dropped"
        model, formats = self.source.values.get(MODEL), (self.source.format, self.target.format)
        is_foreign = formats[0].name != formats[1].name and not any(
            one.has(Ability.DEFAULTS) for one in formats
        )
        if model and is_foreign and self.target.values.get(MODEL) == model:
            yield f"{MODEL_WARNING} {model}, as {formats[0].title} names it; see that the new runtime has it"
        if not self.is_new:
            yield from self._widened_by_import()

    def _widened_by_import(self) -> Iterator[str]:
        for name, target_field in self.target_fields.items():
            old, new = self.replaced[name], self.target.values[name]
            if target_field.guard and target_field.guard.unset and old is not None:
                if new is None:
                    yield f"access widens: {name} is no longer set ({target_field.guard.unset})"
                elif added := [item for item in items_of(new) if item not in items_of(old)]:
                    yield f"access changes: {name} gains {shortened(', '.join(added), 200)}"
