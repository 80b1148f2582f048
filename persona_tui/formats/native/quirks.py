"""What we read as the author meant it, but Missy would reject, ignore or misread."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from yaml import SafeLoader

from persona_tui.formats.base import Finding, Fix, utf8_fix
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.native.fields import BLOCKS, FIELD_NAMED
from persona_tui.formats.native.values import is_out_of_range
from persona_tui.formats.patch import LineNumbers, Patch
from persona_tui.formats.yaml_text.scalars import Speller, plain_type, typed_text
from persona_tui.formats.yaml_text.splice import value_patch
from persona_tui.formats.yaml_text.tree import Node
from persona_tui.model.blocks import VOCABULARIES
from persona_tui.model.fields import Values
from persona_tui.model.wording import quoted

_REJECTS = "Missy would reject the whole file"
_TYPE_NAMES = {"bool": "true or false", "int": "a number", "float": "a number", "timestamp": "a date"}
_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
# One space before the hash and none after it: a channel or a number, more likely than a comment.
_SWALLOWED = re.compile(r" #[^\s#].*?(?= {2,}#|\s+# |\s*$)", re.MULTILINE)
_DANGLING = re.compile(r"\b(?:a|an|and|as|at|by|for|from|in|into|is|like|of|on|or|the|to|use|with)$", re.I)
_SAFE_TAGS = {"!", *SafeLoader.yaml_constructors}
_TOP_KEYS = list(dict.fromkeys(name.partition(".")[0] for name in FIELD_NAMED))
_MAX_KEY_HINTS = 200


class Quirks:
    def __init__(self, text: str, form: TextForm, root: Node, values: Values) -> None:
        self.text = text
        self.form = form
        self.root = root
        self.values = values
        self.speller = Speller(text, form)
        self.aliased = {node.anchor for node in root.walk() if node.is_alias}
        self.lines = LineNumbers(text)

    def find(
        self, known: Mapping[str, tuple[Node, Node]], unknown: Sequence[tuple[str, Node, Node]]
    ) -> Iterator[Finding]:
        if self.form.encoding != "utf-8":
            message = f"the file is {self.form.encoding_name}, which Missy cannot read; save it as UTF-8"
            yield Finding("encoding", message, fix=utf8_fix(self.form))
        for name, (key, value) in known.items():
            if name in BLOCKS:
                continue
            if FIELD_NAMED[name].block:
                yield from self._nested(name, value)
                continue
            if key.text != name:
                fix = Fix(f"Rename to {name}", Patch(key.start, key.end, name))
                message = f"Missy would ignore `{key.text}`; write `{name}`"
                yield self._finding("key-spelling", key.start, message, name, fix)
            yield from self._field(name, key, value)
        for index, (block, key, _) in enumerate(unknown):
            yield self._unknown(block, key, known, suggest=index < _MAX_KEY_HINTS)
        yield from self._controls()
        for node in self.root.walk():
            if node.tag not in _SAFE_TAGS:
                message = f"{_REJECTS}, as `{node.tag}` is read as a tag; put quotes around the text"
                yield self._finding("wrong-type", node.start, message)

    def _field(self, name: str, key: Node, node: Node) -> Iterator[Finding]:
        value = self.values[name]
        if isinstance(value, str):
            yield from self._text(name, node, value)
        elif isinstance(value, int):
            if not node.is_plain or plain_type(node.text) != "int":
                yield self._rewrite(name, key, node, "is not a bare whole number", f"write `{name}: {value}`")
        elif node.kind != "list":
            mend = "start each item with `- `" if value else "write `[]`"
            yield self._rewrite(name, key, node, "is not a list", mend)
        elif any(item.is_blank for item in node.items):
            yield self._rewrite(name, key, node, "has an empty item", "remove it")
        else:
            for item in node.items:
                yield from self._text(name, item, typed_text(self.text, item) or "")

    def _nested(self, name: str, node: Node) -> Iterator[Finding]:
        """Missy ignores the blocks, so their types cannot upset it."""
        if is_out_of_range(FIELD_NAMED[name], node):
            value = self.values[name]
            message = f"{name} is {node.text}, and counts as {value}; give it a number from 0 to 1"
            fix = Fix(f"Write {value}", Patch(node.start, node.end, str(value)))
            yield self._finding("out-of-range", node.start, message, name, fix)
        if isinstance(self.values[name], str | tuple):
            for item in node.items or [node]:
                yield from self._swallowed(name, item)

    def _rewrite(self, name: str, key: Node, node: Node, fault: str, mend: str) -> Finding:
        value = self.values[name]
        patch = value_patch(self.speller, self.root, key, node, value)
        message = f"{_REJECTS}, as {name} {fault}; {mend}"
        # Where the text has several lines, which of them start an item is a guess.
        is_clear = node.kind != "scalar" or "\n" not in self.text[node.start : node.end]
        fix = Fix("Rewrite it", patch, certain=is_clear)
        return self._finding("wrong-type", key.start, message, name, fix)

    def _text(self, name: str, node: Node, value: str) -> Iterator[Finding]:
        is_bare = node.is_plain and not (node.tag or "").endswith(":str")
        read_as: str = "str" if node.kind == "scalar" else node.kind
        if is_bare:
            read_as = plain_type(node.text)
        if read_as != "str":
            fix = Fix("Put quotes around it", node.replaced_by(self.speller.double_quoted(value)))
            what = _TYPE_NAMES.get(read_as, "nothing" if read_as == "null" else f"a {read_as}")
            message = f"{_REJECTS}, as YAML reads {quoted(value)} as {what}; put quotes around it"
            yield self._finding("wrong-type", node.start, message, name, fix)
        else:
            yield from self._swallowed(name, node)

    def _swallowed(self, name: str, node: Node) -> Iterator[Finding]:
        """Text that YAML takes for something else, without any error."""
        value, written = node.text, self.text[node.start : node.end]
        if node.is_plain and node.anchor and not node.is_alias and node.anchor not in self.aliased:
            start = self.text.rfind(f"&{node.anchor}", 0, node.start)
            patch = Patch(start, node.end, self.speller.double_quoted(f"&{node.anchor} {value}"))
            message = (
                f"`&{node.anchor}` is read as an anchor, not as text; if it is text, quote the whole text"
            )
            yield self._finding("swallowed-text", start, message, name, Fix("Quote it", patch, certain=False))
        if node.is_plain and (dash := re.search(r"\n +- ", written)):
            message = "this line is indented so far that it continues the item above; line its dash up"
            yield self._finding("swallowed-text", node.start + dash.end(), message, name)
        if node.is_plain and value and not node.is_alias and (rest := _SWALLOWED.match(self.text, node.end)):
            patch = Patch(node.start, rest.end(), self.speller.double_quoted(value + rest[0]))
            fix = Fix("Quote it, to make it part of the text", patch, certain=bool(_DANGLING.search(value)))
            message = (
                f"the rest of the line, {quoted(rest[0].strip())}, is a comment; "
                "if it is part of the text, quote the whole text"
            )
            yield self._finding("swallowed-text", node.end, message, name, fix)

    def _unknown(self, block: str, key: Node, known: Mapping[str, object], suggest: bool) -> Finding:
        keys = BLOCKS.get(block, _TOP_KEYS)
        close = get_close_matches(key.text.lower()[:60], keys, 1, 0.7) if suggest else []
        close = close or [name for name in keys if key.text.lower() in name.split("_")]
        what = f"{quoted(key.text)} is not a field{block and f' of {block}'}"
        fate = "the next save drops it" if block in VOCABULARIES else "it is ignored"
        if not close:
            rest = (
                f"it takes {', '.join(keys)}" if block else "it is kept here, but Missy's own save erases it"
            )
            return self._finding("unknown-key", key.start, f"{what}, so {fate}; {rest}")
        name = f"{block}.{close[0]}".lstrip(".")
        fix = Fix(f"Rename to {close[0]}", Patch(key.start, key.end, close[0]), certain=False)
        message = f"{what}, so {fate}; did you mean `{close[0]}`?"
        return self._finding("misspelt-key", key.start, message, name, None if name in known else fix)

    def _controls(self) -> Iterator[Finding]:
        if not (first := _CONTROL.search(self.text)):
            return
        scalars = (node for node in self.root.walk() if node.kind == "scalar")
        holders = [node for node in scalars if _CONTROL.search(self.text, node.start, node.end)]
        message = f"{_REJECTS}, as it holds a raw control character; escape or remove it"
        for node in holders:
            spelling = Speller(self.text, self.form, cautious=True).spell(node.text, node, None)
            fix = Fix("Write it as an escape", Patch(node.start, node.end, spelling))
            yield self._finding("control-character", node.start, message, None, fix)
        if not holders:
            yield self._finding("control-character", first.start(), message)

    def _finding(
        self, rule: str, offset: int, message: str, field: str | None = None, fix: Fix | None = None
    ) -> Finding:
        return Finding(rule, message, self.lines.at(offset), field, fix=fix)
