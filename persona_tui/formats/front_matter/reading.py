"""A text as its front matter's fields and its body."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from persona_tui.formats.base import Finding, Fix, Reading
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.front_matter.head import Entry, Head, entries_of
from persona_tui.formats.front_matter.keys import Key, unheld
from persona_tui.formats.front_matter.layout import EMPTY, Dialect, lay_out, trimmed
from persona_tui.formats.patch import LineNumbers, Patch, patched
from persona_tui.formats.yaml_text.scalars import Speller, is_null
from persona_tui.model.assigning import nested
from persona_tui.model.errors import PersonaError, error_at
from persona_tui.model.fields import PROSE, TOOLSET, Value, Values
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.wording import quoted

Path = tuple[str, ...]

# One space before the hash and none after it: a channel or a number, more likely than a comment.
_SWALLOWED = re.compile(r" #[^\s#][^\r\n]*")


class FrontMatterReading(Reading):
    dialect = Dialect.RARE

    def __init__(self, text: str, form: TextForm, keys: Sequence[Key]) -> None:
        self.text = text
        self.form = form
        self.lines = LineNumbers(text)
        self.keys = keys
        self.head = Head(text, self.dialect)
        self.written: dict[str, Entry] = {}
        self.misread: dict[str, PersonaError] = {}
        """The fields whose keys hold something else. They spoil no other."""
        self.values = {PROSE: self.head.layout.body} | {key.field.name: self._read(key) for key in keys}
        self.spans = {name: (key.start, value.end) for name, (key, value, _) in self.written.items()}
        self.spans[PROSE] = self.head.layout.body_span
        self.fragile = bool(self.head.fault) or any(
            node.is_alias for section in self.head.sections if section.root for node in section.root.walk()
        )

    def _read(self, key: Key) -> Any:
        if not (entry := next(filter(None, map(self.head.find, key.paths)), None)):
            return None
        self.written[key.field.name] = entry
        try:
            return key.read(self.text, entry.value)
        except PersonaError as error:
            self.misread[key.field.name] = error
            # A list of tools that cannot be read must not come to allow them all.
            return () if key.field.is_list else None

    def write(self, changes: Values) -> Self:
        wanted = {**self.values, **changes}
        text = self._with_keys(self.places(changes))
        if PROSE in changes:
            wanted[PROSE] = body = trimmed(str(changes[PROSE] or ""))
            layout = lay_out(text, self.dialect)
            text = layout.with_body(body)
            if layout.opener is None and lay_out(text, self.dialect).opener is not None:
                text = EMPTY + text  # Or the top of the body would be taken for front matter.
        result = type(self)(text, self.form, self.keys)
        if wrong := [name for name, value in wanted.items() if result.values[name] != value]:
            name = next((name for name in wrong if name in changes), next(iter(changes)))
            mend = "run `check --fix` first, or edit the source" if self.head.fault else "edit the source"
            raise unheld(name, f"{wrong[0]} would not read back the same", mend)
        return result

    def places(self, changes: Values) -> list[tuple[Key, Path, Value]]:
        """Where each value goes: wherever the file has it, or else in its first place."""
        return [
            (key, path, changes[key.field.name])
            for key in self.keys
            if key.field.name in changes
            for path in [path for path in key.paths if self.head.find(path)] or [key.path]
        ]

    def _with_keys(self, places: list[tuple[Key, Path, Value]]) -> str:
        if not places:
            return self.text
        head = self.head
        if head.layout.opener is None:
            gap = "\n" if self.text.strip() else ""
            head = Head(EMPTY + gap + self.text, self.dialect)
        olds = {path: entry.value for _, path, _ in places if (entry := head.find(path))}
        for block in {path[0] for _, path, _ in places if path[1:]} & set(self.false_blocks()):
            at = self.head.entries[block].key.start
            raise error_at(self.text, at, f"{block} must hold keys", "mend it in the source")
        changes = nested((path, key.change(value, olds.get(path))) for key, path, value in places)
        head = Head(head.spliced(changes, self.form), self.dialect)
        speller = Speller(head.text, self.form)
        entries = ((key, path, entry) for key, path, _ in places if (entry := head.find(path)))
        return patched(
            head.text,
            (
                p
                for key, path, entry in entries
                for p in key.respellings(speller, entry.value, olds.get(path))
            ),
        )

    def false_blocks(self) -> list[str]:
        """The keys that should hold others, and hold something else."""
        blocks = {path[0] for key in self.keys for path in key.paths if path[1:]}
        written = ((name, entry.value) for name, entry in self.head.entries.items() if name in blocks)
        return [name for name, node in written if node.kind != "map" and not is_null(node)]

    def extras(self) -> Mapping[str, str]:
        read = {path for key in self.keys if key.field.name not in self.misread for path in key.paths}
        blocks = {path[0] for path in read if path[1:]} - set(self.false_blocks())
        found = {note: note for note in self.head.notes()}
        for name, entry in self.head.entries.items():
            paths = [(name, inner) for inner in entries_of(entry.value)] if name in blocks else [(name,)]
            found |= {f"{'.'.join(path)}:": "" for path in paths if path not in read}
        return found

    def findings(self) -> Iterator[Finding]:
        for name, (_, node, _) in self.written.items():
            if not isinstance(self.values[name], str | tuple):
                continue
            for item in node.items or [node]:
                if item.is_plain and not item.is_alias and (rest := _SWALLOWED.match(self.text, item.end)):
                    spelling = Speller(self.text, self.form).double_quoted(item.text + rest[0].rstrip())
                    patch = Patch(item.start, rest.end(), spelling)
                    fix = Fix("Quote it, to make it part of the text", patch, certain=False)
                    message = (
                        f"the rest of the line, {quoted(rest[0].strip())}, is a comment; "
                        "if it is part of the text, quote the whole text"
                    )
                    yield self.finding("swallowed-text", item.end, message, name, fix if item.text else None)

    def misread_findings(self, names: Sequence[str]) -> Iterator[Finding]:
        for name in names:
            if error := self.misread.get(name):
                yield Finding("wrong-type", error.message, error.line or 1, name, "error")

    def opening_findings(self, fate: str) -> Iterator[Finding]:
        """For a runtime that wants the dashes as the first three bytes of UTF-8."""
        if self.form.mark or self.form.encoding != "utf-8":
            is_utf8 = self.form.encoding == "utf-8"
            fault = "starts with a byte order mark" if is_utf8 else f"is {self.form.encoding_name}"
            fix = Fix("Save as plain UTF-8", form=TextForm(newline=self.form.newline))
            yield Finding("encoding", f"{fate}, as it {fault}; save it as plain UTF-8", fix=fix)
        if opener := self.head.layout.opener:
            fix = Fix("Remove the blank lines", Patch(0, opener, ""))
            yield Finding("leading-blank", f"{fate}, as a blank line is above the `---`; remove it", fix=fix)

    def every_tool(self) -> Finding:
        message = "with no list of tools, it may use every tool; list those that it needs"
        return self.about(TOOLSET, "every-tool", message)

    def about(self, name: str, rule: str, message: str, fix: Fix | None = None) -> Finding:
        return self.finding(rule, self.spans.get(name, (0, 0))[0], message, name, fix)

    def finding(
        self, rule: str, offset: int, message: str, field: str | None = None, fix: Fix | None = None
    ) -> Finding:
        return Finding(rule, message, self.lines.at(offset), field, fix=fix)


def body_prompt(values: Values) -> Prompt:
    body = str(values[PROSE] or "").strip()
    return Prompt((Part("Prompt", body, PROSE, opens_section=True),) if body else ())
