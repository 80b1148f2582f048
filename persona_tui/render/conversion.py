"""A persona in another format. Fields are matched by their common names, and whatever is lost is reported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import BOUNDARIES, MODEL, PROSE, TOOLSET, Field, Kind, Value, Values, items_of
from persona_tui.model.persona import COMMON_FIELD, COMMON_FIELDS, persona_of
from persona_tui.model.text import counted, first_few, shortened
from persona_tui.render.foreign_references import foreign_paths, foreign_tools
from persona_tui.render.prompt import prefix, system_prompt
from persona_tui.render.tool_translation import ToolTranslator
from persona_tui.render.widening import widenings

_NEVER_IN_PROSE = {field.name for field in COMMON_FIELDS if not field.in_prompt}
_MAX_KEY_SHOWN = 60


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
        warnings = (*self.access_warnings, *self.remarks, self.model_warning)
        return tuple(warning for warning in warnings if warning)

    @property
    def report(self) -> list[str]:
        lines = [f"⚠ {warning}" for warning in self.warnings]
        if self.folded:
            lines.append(f"Moved into the prose: {', '.join(self.folded)}")
        if self.dropped:
            lines.append(f"Dropped: {', '.join(self.dropped)}")
        if self.renamed_tools:
            lines.append(f"Tools: {', '.join(self.renamed_tools)}")
        if self.lifted:
            lines.append(f"Moved from the prose into the list of boundaries: {self.lifted}")
        return lines


def _blank(file_format: Format) -> Document:
    """Return a new file with no values, not even the format's defaults."""
    document = Document(file_format, file_format.default_text())
    if not file_format.has_defaults:
        return document
    empty_values: dict[str, Value] = {}
    for field in file_format.fields:
        if field.editable and document.values[field.name]:
            empty_values[field.name] = () if field.is_list else ""
    return document.with_values(empty_values)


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


def reference_warnings(source: Document, result: Document) -> list[str]:
    """Say where a converted prompt still names the tools or the files of the runtime that it came from."""
    if source.format.runtime == result.format.runtime:
        return []
    prose = str(result.values[PROSE] or "")
    old_runtime = source.format.label
    new_runtime = result.format.label
    warnings = []
    if tools := foreign_tools(prose, source.format, result.format):
        names = first_few(tools, ", ")
        warnings.append(
            f"its prompt names tools of {old_runtime} that {new_runtime} lacks: {names}; reword it"
        )
    if paths := foreign_paths(prose, source.format):
        names = first_few(paths, ", ")
        warnings.append(f"its prompt names files of {old_runtime} that {new_runtime} does not load: {names}")
    return warnings


class _Converter:
    """Copies a source's fields into a target, a step at a time, and notes what happens to each.

    A field is kept in the target's field of the same name, "folded" into its prose, or lost.
    """

    def __init__(self, source: Document, target: Document, is_new: bool) -> None:
        self.source = source
        self.target = target
        self.is_new = is_new
        """True for a conversion to a new file, and False for an import into an existing one."""
        self.source_fields = {field.name: field for field in source.format.fields}
        self.target_fields = {field.name: field for field in target.format.fields}
        self.tools = ToolTranslator(source, target.format)
        self.folded: list[Field] = []
        self.lifted = 0
        self.lost: dict[Field, str] = {}
        """The reason why each was lost, which may be empty."""

    def result(self) -> Conversion:
        access_fields = {TOOLSET, *self.tools.access_fields()}
        for field in self.source.format.fields:
            is_bookkeeping = field.kind is Kind.COUNTER or field.block == "template"
            if field.name != PROSE and field.name not in access_fields and not is_bookkeeping:
                self._carry(field)
        if self.tools.is_needed():
            self.target = self.tools.with_source_limits(self.target)
        elif TOOLSET in self.source_fields:
            self._carry(self.source_fields[TOOLSET])
        self.target = self.tools.with_gains_denied(self.target)
        self._fill_description()
        self.target = self.target.with_values(self._with_boundaries_lifted(self._prose()))
        folded = dict.fromkeys(field.block or field.name for field in self.folded)
        return Conversion(
            document=self.target,
            folded=tuple(folded),
            dropped=self._dropped(),
            remarks=tuple(self._remarks()),
            lifted=self.lifted,
            renamed_tools=self.tools.renamed(),
            model_warning=self._model_warning(),
        )

    def _value(self, field: Field) -> Value:
        """Return the value to carry over: with placeholders expanded, or the default if that is needed."""
        value = self.source.values[field.name]
        if isinstance(value, str) and field.in_prompt:
            return self.source.format.expand(value, self.source.values)
        if value is not None or not field.in_prompt:
            return value
        target_field = self.target_fields.get(field.name)
        # A new file gets the common defaults when it is completed, and the prose does not need them.
        if self.source.format.has_defaults and (self.is_new or target_field is None):
            return None
        # Where the formats have different defaults, the source's has to be written out.
        target_default = target_field.default if target_field else None
        if field.default != target_default:
            return field.default
        return None

    def _carry(self, field: Field) -> None:
        """Keep a field, fold it into the prose, or record it as lost."""
        value = self._value(field)
        target_field = self.target_fields.get(field.name)
        is_model = field.name == MODEL and target_field is not None
        if is_model and value and not re.fullmatch(self.target.format.own_model, str(value)):
            self.lost[field] = f"{self.target.format.label} has no model {value}"
            return
        is_kept = False
        reason = ""
        if target_field:
            # A read-only field may follow from another, as a card's constant lore does from its lorebook.
            is_kept = not field.editable and value == self.target.values[field.name]
            try:
                is_kept |= self._set(field, target_field, value)
            except PersonaError as error:
                reason = error.problem
        # An empty value matters only if it differs from no value, as an empty list of tools does.
        is_empty_meaningful = field.guard and field.guard.unset
        if value is None or (value in ("", ()) and not is_empty_meaningful):
            return
        if self._needs_folding(field, is_kept):
            self.folded.append(field)
        elif not is_kept:
            self.lost[field] = reason

    def _set(self, field: Field, target_field: Field, value: Value) -> bool:
        """Put a value in the target, and return whether it could be. An invalid one raises PersonaError."""
        if not target_field.editable and not self.is_new:
            return False
        if value is None and not target_field.is_optional:
            return False
        is_left_unset = value in ("", ()) and not field.guard and target_field.is_optional and self.is_new
        if not is_left_unset:
            self.target = self.target.with_values({target_field.name: target_field.accept(value)})
        return True

    def _needs_folding(self, field: Field, is_kept: bool) -> bool:
        """Return whether a field would not reach the model unless it is written into the prose."""
        can_fold = field.in_prompt and field.name not in _NEVER_IN_PROSE and field.kind is not Kind.RECORDS
        if not is_kept:
            return can_fold or field.name == "name"
        # A name in a file of its own does not reach every runtime that reads the main one.
        if field.name == "name" and self.target.format.bundle:
            return can_fold
        return can_fold and not self.target_fields[field.name].in_prompt

    def _fill_description(self) -> None:
        """Give a new agent the source's role as its description, which is what a runtime chooses it by."""
        if self.is_new and self.target.format.agent and not self.target.values.get("description"):
            role = self.source.values.get("profile.role") or None
            self.target = self.target.with_values({"description": role})

    def _prose(self) -> str:
        """Return the main prose, then each folded field: as the prefix has it, else under its label."""
        prose = str(self._value(self.source_fields[PROSE]) or "").strip()
        name = str(self.source.values.get("name") or "")
        if name in prose:
            self.folded = [field for field in self.folded if field.name != "name"]
        values: Values = {field.name: self._value(field) for field in self.folded}
        before_prose = []
        after_prose = []
        if "name" in values:
            before_prose.append(f"Your name is {name}.")
        opening_fields = self._fields_before_prose()
        common_fields = []
        for field in self.folded:
            if field.name in COMMON_FIELD:
                common_fields.append(field)
            elif field.name in opening_fields and field.kind is Kind.PROSE:
                before_prose.append(self._as_text(field, values[field.name]))
            else:
                after_prose.append(f"# {field.label}\n{self._as_text(field, values[field.name])}")
        persona = persona_of(common_fields, values)
        persona.name = name
        sections = [*before_prose, prose, *after_prose, prefix(persona).text]
        return "\n\n".join(section for section in sections if section)

    def _fields_before_prose(self) -> list[str | None]:
        """Return the fields that the source's prompt opens with, such as a card's own system prompt."""
        order = [part.field for part in system_prompt(self.source).parts]
        if PROSE not in order:
            return []
        return order[: order.index(PROSE)]

    def _as_text(self, field: Field, value: Value) -> str:
        lines = [self.source.format.expand(item, self.source.values) for item in items_of(value)]
        if field.is_list:
            lines = [f"- {line}" for line in lines]
        return "\n".join(lines)

    def _with_boundaries_lifted(self, prose: str) -> Values:
        """Return the prose to set. If only the target has a list of boundaries, they move into that."""
        if BOUNDARIES not in self.target_fields or BOUNDARIES in self.source.values:
            return {PROSE: prose}
        from persona_tui.prose.lifting import lifted_boundaries

        rest, lifted = lifted_boundaries(prose)
        self.lifted = len(lifted)
        boundaries = dict.fromkeys([*items_of(self.target.values[BOUNDARIES]), *lifted])
        return {PROSE: rest, BOUNDARIES: tuple(boundaries)}

    def _dropped(self) -> tuple[str, ...]:
        dropped = []
        for field, reason in self.lost.items():
            if reason:
                dropped.append(f"{field.name} ({reason})")
            else:
                dropped.append(field.name)
        for name in items_of(self.source.values.get(TEMPLATE_NAME)):
            dropped.append(f"the link to the template {name}")
        dropped += self.tools.dropped()
        dropped += self._extras()
        return tuple(dict.fromkeys(dropped))

    def _extras(self) -> list[str]:
        """Describe what the source holds besides its fields: unknown keys and comments."""
        # `extras` includes optional blocks, such as `profile`. Leave those out: their fields are reported.
        blocks = set()
        if self.source.format.has_defaults:
            blocks = {f"{field.block}:" for field in self.source.format.fields}
        extras = []
        comments = 0
        for name in self.source.parsed.extras():
            if name.startswith("#"):
                comments += 1
            elif name not in blocks:
                extras.append(shortened(name.removesuffix(":"), _MAX_KEY_SHOWN))
        if comments:
            extras.append(counted(comments, "comment"))
        return extras

    def _remarks(self) -> Iterator[str]:
        yield from reference_warnings(self.source, self.target)
        if not self.is_new:
            return
        target_format = self.target.format
        values = self.target.values
        if target_format.agent and not values.get("description"):
            yield (
                f"it needs a description, by which {target_format.label} chooses it; "
                "its opening words stand in for one"
            )
        source_tools = self.source.values.get(TOOLSET)
        if TOOLSET not in values:
            if target_format.tools and self.tools.access is None:
                yield "the result has no limit on its tools"
        elif values[TOOLSET] is None and source_tools is None:
            access = target_format.access(self.target)
            if not target_format.has_defaults and not (access and access.denied):
                yield "the result has no tool list, which allows every tool"
        elif values[TOOLSET] == () and source_tools != ():
            yield "the result allows no tools until you list some"

    def _model_warning(self) -> str:
        source = self.source.format
        target = self.target.format
        model = self.source.values.get(MODEL)
        is_other_runtime = source.name != target.name and not (source.has_defaults or target.has_defaults)
        if model and is_other_runtime and self.target.values.get(MODEL) == model:
            return f"the model is still {model}, as {source.title} names it; see that the new runtime has it"
        return ""
