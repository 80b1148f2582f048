"""A set of changes that name their fields, as `edit` takes them, applied to one document and checked."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from persona_tui.edits.field_edits import (
    TOOL_FIELD_NAMES,
    Pairs,
    add_item,
    remove_item,
    replace_text,
    set_from_text,
    set_values,
)
from persona_tui.edits.result_checks import require_loadable
from persona_tui.edits.steps import NotThereError, OtherToolError, Step
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values, split_commas
from persona_tui.model.findings import Finding
from persona_tui.review.masking.secrets import new_secrets, secret_warning


@dataclass(frozen=True)
class Edited:
    document: Document
    missed: Mapping[int, NotThereError]
    """The steps that found nothing to change, by their position."""
    skipped: tuple[str, ...]
    """The reason for each step that changed nothing."""
    warnings: tuple[str, ...]
    findings: tuple[Finding, ...] = ()
    """What `check` finds in the result, and did not find before."""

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
    """Allow adding what looks like an API key."""
    values: Values = field(default_factory=dict)
    """Like `sets`, but already parsed."""

    def __bool__(self) -> bool:
        return bool(self.sets or self.adds or self.removes or self.replacements or self.values)

    def apply(self, before: Document, is_new: bool = False) -> Edited:
        """Return the checked result, or raise PersonaError.

        If `is_new`, the caller must still add what a new file needs, and then call `require_loadable`.
        """
        edited = self._take_steps(before, is_new)
        after = edited.document
        if not self.force:
            for key in new_secrets(before.text, after.text):
                raise PersonaError(secret_warning(key), "remove it, or save anyway with --force")
        if after == before:
            return edited
        warnings = list(edited.warnings)
        findings = [] if is_new else require_loadable(before, after)
        if new_secrets("", self.note):
            warnings.append("the note has what looks like a key, so the history gets a marker in its place")
        return Edited(after, edited.missed, edited.skipped, tuple(warnings), tuple(findings))

    def _take_steps(self, before: Document, is_new: bool) -> Edited:
        document = before
        has_changed = False
        missed: dict[int, NotThereError] = {}
        skipped: list[str] = []
        warnings: list[str] = []
        for position, take_step in enumerate(self._steps(is_new)):
            try:
                step = take_step(document)
            except NotThereError as error:
                missed[position] = error
                remarks = warnings if isinstance(error, OtherToolError) else skipped
                remarks.append(error.message)
                continue
            is_change = step.document != document
            if step.remark and is_change:
                warnings.append(step.remark)
            elif step.remark:
                skipped.append(step.remark)
            has_changed = has_changed or is_change
            document = step.document
        if has_changed and document.values == before.values:
            # Steps that cancel out must not change the file's layout.
            return Edited(before, missed, skipped=("the changes cancel out",), warnings=())
        return Edited(document, missed, tuple(skipped), tuple(warnings))

    def _steps(self, is_new: bool) -> Iterator[Callable[[Document], Step]]:
        if self.values:
            yield partial(set_values, values=self.values)
        if self.sets:
            yield partial(set_from_text, pairs=self.sets)
        for old, new in self.replacements:
            yield partial(replace_text, old=old, new=new)
        for name, item in _with_tools_split(self.removes):
            yield partial(remove_item, name=name, item=item)
        for name, item in _with_tools_split(self.adds):
            yield partial(add_item, name=name, item=item, is_new=is_new)


def _with_tools_split(pairs: Pairs) -> Iterator[tuple[str, str]]:
    """Read `tools=Read,Grep` as two tools, as --set does."""
    for name, item in pairs:
        if name.lower() in TOOL_FIELD_NAMES and split_commas(item):
            for tool in split_commas(item):
                yield name, tool
        else:
            yield name, item
