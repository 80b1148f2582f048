"""What Ethos would reject, ignore or misread in a personality's files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from persona_tui.formats.base import Finding, Fix, utf8_fix
from persona_tui.formats.ethos.fields import (
    COMMA_LISTS,
    DEFAULT_MODEL,
    PLAIN_MODEL,
    SPACE_LISTS,
    field_with_key,
    has_tiers,
    is_usable,
)
from persona_tui.formats.ethos.files import (
    CONFIG,
    SAFETY,
    SOUL,
    Block,
    Config,
    Entry,
    File,
    entry_in,
    indent_of,
    trimmed,
    unquoted,
)
from persona_tui.formats.text import Encoding
from persona_tui.model.fields import PROSE
from persona_tui.model.text import quoted

_LIVING = {"# Core", "# Expression"}
_HEADINGS = {*_LIVING, "# Learning Log"}


def file_findings(files: Mapping[str, File], encoding: Encoding) -> Iterator[Finding]:
    for name, file in files.items():
        yield from _encoding(name, file, encoding)
    if SOUL in files:
        yield from _preamble(files[SOUL])
    if CONFIG in files:
        yield from _config_form(files[CONFIG], encoding)
    if SOUL not in files and CONFIG not in files:
        yield Finding("no-soul", f"Ethos skips a folder with neither {SOUL} nor {CONFIG}; write an identity")


def _encoding(name: str, file: File, encoding: Encoding) -> Iterator[Finding]:
    own = encoding if name == SOUL else encoding.of(name)
    # A mark alone is left alone: without it, a toolset would have no bytes, and allow every tool.
    if own.codec != "utf-8" and file.text:
        fix = utf8_fix(encoding, None if name == SOUL else name)
        message = f"{name} is {own.name}, which Ethos cannot read; save it as UTF-8"
        yield file.finding("encoding", 0, message, fix=fix)


def _config_form(file: File, encoding: Encoding) -> Iterator[Finding]:
    own = encoding.of(CONFIG)
    with_lf = Encoding(own.codec) if own.is_guessed else Encoding()
    plain = Fix("Save it with LF and no mark", encoding=encoding.with_companion(CONFIG, with_lf))
    if own.codec == "utf-8" and own.bom:
        message = f"a byte order mark makes Ethos lose the first line of {CONFIG}; save it without one"
        yield file.finding("bom", 0, message, fix=plain)
    message = f"Ethos silently ignores each line of {CONFIG} that ends in CRLF or CR; save it with LF"
    if own.newline != "\n":
        yield file.finding("crlf", 0, message, fix=plain)
    elif "\r" in file.text:
        # A CR with no LF after it may be a line end or a stray character.
        is_clear = "\r" not in file.text.replace("\r\n", "")
        fix = file.fix("End every line with LF", 0, -1, re.sub("\r\n?", "\n", file.text), certain=is_clear)
        yield file.finding("crlf", file.text.count("\n", 0, file.text.index("\r")), message, fix=fix)


def _preamble(file: File) -> Iterator[Finding]:
    lines = [trimmed(line) for line in file.lines]
    first = next((index for index, line in enumerate(lines) if line), 0)
    if _LIVING.issubset(lines) and lines[first] not in _HEADINGS:
        message = f"Ethos drops the text above `# Core` when it rewrites {SOUL}; move it under that heading"
        yield file.finding("lost-preamble", first, message, PROSE)


_LAYERING, _APPROVAL = "context_layering.mode", f"{SAFETY}.approvalMode"
_MODES = {_LAYERING: ("static", "progressive", "off"), _APPROVAL: ("manual", "smart", "off")}
_CHANNELS = ("telegram", "discord", "slack", "whatsapp", "email")


def load_errors(file: File, config: Config) -> list[Finding]:
    found = (*_nesting(file, config), *_modes(file, config))
    return [
        replace(finding, message=f"Ethos would fail to load, as {finding.message}", severity="error")
        for finding in found
    ]


def is_nested(config: Config, block: Block) -> bool:
    """Whether a key is indented under a bare key that cannot have any."""
    first = config.lines[block.lines[0]] if block.lines else ""
    return block.head.key != SAFETY and entry_in(first.lstrip(" \t"), 0) is not None


def _nesting(file: File, config: Config) -> Iterator[Finding]:
    for block in config.blocks:
        if is_nested(config, block):
            key = block.head.key
            message = f"a key is indented under `{key}:`; join them with a dot, as in `{key}.name: value`"
            yield file.finding("nested-key", block.head.line, message, fix=_flattening(file, config, block))


def _flattening(file: File, config: Config, block: Block) -> Fix | None:
    head, children = block.head, config.children(block)
    dotted = {child.line: f"{head.key}.{child.key}" for child in children if child.written}
    if len(dotted) < len(block.lines):
        return None
    lines = (
        f"{head.key}.{config.lines[index].lstrip()}" if index in dotted else config.lines[index]
        for index in range(head.line + 1, block.lines[-1] + 1)
    )
    return file.fix("Use dotted keys", head.line, block.lines[-1], "\n".join(lines))


def _modes(file: File, config: Config) -> Iterator[Finding]:
    entries: dict[str, Entry | None] = {_LAYERING: config.last.get(_LAYERING)}
    for block in config.blocks:
        if block.head.key == SAFETY:
            entries |= {f"{SAFETY}.{child.key}": child for child in config.children(block)}
    for key, modes in _MODES.items():
        if (entry := entries.get(key)) and entry.value and entry.value not in modes:
            message = f"`{key}` is {quoted(entry.value)}; make it {modes[0]}, {modes[1]} or {modes[2]}"
            yield file.finding("bad-mode", entry.line, message)
    approval, platform = entries.get(_APPROVAL), config.value("platform")
    if approval and approval.value == "off" and platform in _CHANNELS:
        message = f"`{_APPROVAL}` is off on {platform}; make it manual or smart, or change the platform"
        yield file.finding("approval-off", approval.line, message, "platform")


_BLOCK_SCALAR = re.compile(r"[|>][-+0-9]{0,2}")
_COMMENT = re.compile(r"(?:\A|\s)#")
_ESCAPES = {'"': re.compile(r'\\(?:["\\nt]|u[0-9a-fA-F]{4})'), "'": re.compile("''")}
_HYPHENATED = re.compile(r"[\w.]+-[\w.-]*:")
_SWITCH_WORDS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


class ConfigTraps:
    def __init__(self, file: File, config: Config) -> None:
        self.file = file
        self.config = config

    def all(self) -> Iterator[Finding]:
        config = self.config
        for entry in config.entries:
            if config.last[entry.key] is not entry:
                message = f"`{entry.key}` is set again further down, and only the last counts; keep one"
                yield self._finding("duplicate-key", entry, message)
            elif finding := self._unread(entry) or self._misread(entry) or self._unusable(entry):
                yield finding
        for block in config.blocks:
            if block.head.key == SAFETY:
                yield from self._shallow_items(block)
            elif block.lines and not is_nested(config, block):
                message = (
                    f"Ethos ignores the lines under `{block.head.key}:`; put the value on the key's line"
                )
                yield self._finding("ignored-line", block.head, message)
        for index in config.strays:
            line = config.lines[index]
            hint = (
                "a key cannot have a hyphen" if _HYPHENATED.match(line) else "write `key: value`, unindented"
            )
            yield self.file.finding("ignored-line", index, f"Ethos ignores {quoted(line)}; {hint}")

    def _unread(self, entry: Entry) -> Finding | None:
        if entry.key.partition(".")[0] == SAFETY:
            message = f"Ethos reads `{SAFETY}` only as a block; indent its keys under a bare `{SAFETY}:`"
            return self._finding("ignored-line", entry, message)
        if entry.key != PLAIN_MODEL or not has_tiers(self.config):
            return None
        message = f"Ethos ignores `model` beside a `model.` key; use `{DEFAULT_MODEL}` instead"
        line = DEFAULT_MODEL + self.config.lines[entry.line].removeprefix(PLAIN_MODEL)
        fix = self.file.fix(f"Rename to {DEFAULT_MODEL}", entry.line, entry.line, line)
        return self._finding(
            "ignored-model", entry, message, None if DEFAULT_MODEL in self.config.last else fix
        )

    def _misread(self, entry: Entry) -> Finding | None:
        key, written = entry.key, entry.written
        if _BLOCK_SCALAR.fullmatch(written):
            message = f"Ethos has no block text, so `{key}` is just `{written}`; put the text on this line"
            return self._finding("block-text", entry, message)
        if not entry.quote and (mark := _COMMENT.search(written)):
            message = (
                f"Ethos takes the `#` and what follows as part of `{key}`; move a comment to its own line"
            )
            line = self.config.respelt(entry, trimmed(written[: mark.start()]))
            fix = self.file.fix(
                "Move the comment up", entry.line, entry.line, f"{written[mark.end() - 1 :]}\n{line}"
            )
            return self._finding("inline-comment", entry, message, fix)
        if key in COMMA_LISTS or key in SPACE_LISTS:
            return self._list(entry)
        if entry.quote and (escape := _ESCAPES[entry.quote].search(entry.value)):
            message = (
                f"Ethos undoes no escapes, so `{escape[0]}` stays in `{key}`; write the character itself"
            )
            return self._finding("escape", entry, message)
        if not entry.quote and entry.value != written:
            message = f"Ethos drops a quote at either end of `{key}`; put double quotes around all of it"
            fix = self._respelling("Put quotes around it", entry, f'"{written}"')
            return self._finding("lost-quote", entry, message, fix)
        return None

    def _list(self, entry: Entry) -> Finding | None:
        is_spaced, value = entry.key in SPACE_LISTS, entry.value
        inner = value[1:-1] if value.startswith("[") and value.endswith("]") else value
        items = [trimmed(item) for item in re.split(r"[,\s]" if is_spaced else ",", inner) if trimmed(item)]
        meant = [unquoted(item) for item in items]
        if inner == value and meant == items and not (is_spaced and "," in value):
            return None
        between = "spaces" if is_spaced else "commas"
        message = f"Ethos only splits `{entry.key}` at {between}; take out the other punctuation"
        # Not certain, as the agent may gain a server or a path that it does not have now.
        fix = self._respelling("Write a plain list", entry, (" " if is_spaced else ", ").join(meant) or '""')
        return self._finding("list-syntax", entry, message, fix)

    def _unusable(self, entry: Entry) -> Finding | None:
        key, value = entry.key, entry.value
        if field := field_with_key(key):
            wanted = " or ".join(field.choices) or field.wanted
            message = f"Ethos ignores {quoted(value)} as `{key}`; give it {wanted}"
            return None if is_usable(field, entry) else self._finding("ignored-value", entry, message)
        word = value.lower()
        word = _SWITCH_WORDS.get(word, word) if key.endswith(("enable", "enabled")) else word
        if word == value or word not in ("true", "false"):
            return None
        message = f"Ethos takes only `true` and `false` as switches; write `{key}: {word}`"
        return self._finding("boolean", entry, message, self._respelling(f"Write {word}", entry, word))

    def _shallow_items(self, block: Block) -> Iterator[Finding]:
        key_depth = 0
        for index in block.lines:
            line = self.config.lines[index]
            if not trimmed(line).startswith("- "):
                key_depth = indent_of(line) if trimmed(line).endswith(":") else 0
            elif indent_of(line) <= key_depth:
                message = f"Ethos misses an item in `{SAFETY}` that is level with its key; indent it further"
                yield self.file.finding("shallow-item", index, message)

    def _respelling(self, label: str, entry: Entry, spelling: str) -> Fix | None:
        return self.file.fix(label, entry.line, entry.line, self.config.respelt(entry, spelling))

    def _finding(self, rule: str, entry: Entry, message: str, fix: Fix | None = None) -> Finding:
        field = field_with_key(entry.key)
        return self.file.finding(rule, entry.line, message, field.name if field else None, fix)
