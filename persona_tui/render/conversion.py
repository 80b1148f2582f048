"""A persona in another format. Fields are matched by their common names, and whatever is lost is reported."""

from collections.abc import Iterator
from dataclasses import dataclass

from persona_tui.formats import detect
from persona_tui.formats.base import Ability, Format
from persona_tui.formats.document import Document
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

    @property
    def report(self) -> list[str]:
        lists = (("Moved into the prose", self.folded), ("Dropped", self.dropped))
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

    def result(self) -> Conversion:
        for field in self.source.format.fields:
            if field.name != PROSE and field.kind is not Kind.COUNTER and field.block != "template":
                self._carry(field)
        self.target = self.target.with_values(self._with_boundaries_lifted(self._prose()))
        dropped = [f"{field.name} ({why})" if why else field.name for field, why in self.lost.items()]
        dropped += [
            f"the link to the template {name}" for name in items_of(self.source.values.get(TEMPLATE_NAME))
        ]
        if self.replaced_tools:
            tools = (
                f"{old} is now {listed(new, 'and') or 'left out'}" for old, new in self.replaced_tools.items()
            )
            dropped.append(f"{TOOLSET} ({'; '.join(tools)})")
        folded = dict.fromkeys(field.block or field.name for field in self.folded)
        return Conversion(
            self.target,
            tuple(folded),
            tuple(dict.fromkeys([*dropped, *self._extras()])),
            tuple(self._warnings()),
            self.lifted,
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
        if field.name == TOOLSET and target_field and value:
            value = self._translated(items_of(value))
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

    def _translated(self, tools: tuple[str, ...]) -> tuple[str, ...]:
        """Rename another runtime's usual tools, and drop its others. Unknown names stay as they are."""
        target, formats = self.target.format, list(detect.registered())
        usual = {name: kind for one in formats for kind, names in one.usual_tools.items() for name in names}
        translated: list[str] = []
        for tool in tools:
            name = tool.partition("(")[0]
            if not target.tools or name in target.tools or not any(name in one.tools for one in formats):
                translated.append(tool)
            else:
                new_names = target.usual_tools.get(usual.get(name, ""), ())
                self.replaced_tools[tool] = new_names
                translated += new_names
        return tuple(dict.fromkeys(translated))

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
        if before is not None and after is None:
            how = (
                "allows every tool"
                if TOOLSET in self.target_fields
                else "cannot limit tools, so its host decides"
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
