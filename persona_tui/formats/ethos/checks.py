"""What Ethos would reject, ignore or misread in a personality's files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from persona_tui.formats.ethos import fields, files
from persona_tui.formats.ethos.fields import (
    DEFAULT_MODEL,
    KEYS,
    KNOWN_TOOLS,
    PLAIN_MODEL,
    PROVIDERS,
    field_with_key,
    provider_of,
)
from persona_tui.formats.ethos.files import CONFIG, SAFETY, SOUL, TOOLS, Block, Config, Entry, File, trimmed
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import MODEL, PROSE, TOOLSET
from persona_tui.model.findings import Finding, Fix, utf8_fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest
from persona_tui.model.text import quoted

_REWRITTEN_HEADINGS = {"# Core", "# Expression"}
_HEADINGS = {*_REWRITTEN_HEADINGS, "# Learning Log"}
_LAYERING, _APPROVAL = "context_layering.mode", f"{SAFETY}.approvalMode"
_MODES = {_LAYERING: ("static", "progressive", "off"), _APPROVAL: ("manual", "smart", "off")}
_CHANNELS = ("telegram", "discord", "slack", "whatsapp", "email")
_BLOCK_SCALAR = re.compile(r"[|>][-+0-9]{0,2}")
_COMMENT = re.compile(r"(?:\A|\s)#")
_ESCAPES = {'"': re.compile(r'\\(?:["\\nt]|u[0-9a-fA-F]{4})'), "'": re.compile("''")}
_HYPHENATED = re.compile(r"[\w.]+-[\w.-]*:")
_SWITCH_WORDS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_HARMLESS_TOOLSET_LINE = re.compile(r"#.*|---|\.\.\.|-|\[\]|\w+:", re.DOTALL)
_SAME_BUT_A_LETTER = 0.88  # Ethos has many tools with names alike, such as team_memory_read.
_TOOL_COMMENT = re.compile(r"\s#")


def file_findings(by_name: Mapping[str, File], encoding: Encoding, *, loads: bool) -> Iterator[Finding]:
    for name, file in by_name.items():
        yield from _encoding(name, file, encoding)
    if SOUL in by_name:
        yield from _preamble(by_name[SOUL])
    if CONFIG in by_name:
        yield from _config_bom_and_line_ends(by_name[CONFIG], encoding, loads)
    if SOUL not in by_name and CONFIG not in by_name:
        yield Finding(
            LintRule.NO_SOUL, f"Ethos skips a folder with neither {SOUL} nor {CONFIG}; write an identity"
        )


def toolset_findings(file: File, *, allows_all: bool) -> Iterator[Finding]:
    if allows_all:
        message = f"{TOOLS} is missing or empty, so Ethos allows every built-in tool; list those it needs"
        fix = Fix("Allow no tools", values={TOOLSET: ()})
        yield file.finding(LintRule.EVERY_TOOL, 0, message, TOOLSET, fix)
    for index, name in files.tools_in(file.lines).items():
        bare, *comment = _TOOL_COMMENT.split(name, maxsplit=1)
        if (intended := files.unquoted(trimmed(bare))) != name:
            line = file.lines[index]
            margin = line[: files.indent_of(line)]
            fixed = "".join(f"{margin}#{text}\n" for text in comment) + line.replace(name, intended, 1)
            # Not certain, as the agent gains a tool that it does not have now.
            unquote = file.fix("Leave the name alone on its line", index, index, fixed)
            message = (
                f"Ethos takes quotes and comments as part of a tool's name; write only {quoted(intended)}"
            )
            yield file.finding(LintRule.TOOL_NAME, index, message, TOOLSET, unquote)
        elif name not in KNOWN_TOOLS and (meant := nearest(name, KNOWN_TOOLS, _SAME_BUT_A_LETTER)):
            rename = file.fix(f"Write {meant}", index, index, file.lines[index].replace(name, meant, 1))
            message = f"Ethos has no built-in tool {quoted(name)}; {did_you_mean(meant)}"
            yield file.finding(LintRule.UNKNOWN_TOOL, index, message, TOOLSET, rename)
    for index, line in files.other_lines_in(file.lines).items():
        if not _HARMLESS_TOOLSET_LINE.fullmatch(line):
            message = f"Ethos ignores {quoted(line)}; write each tool on a line that starts with `- `"
            # The tool on this line is lost, so this is worse than in config.yaml.
            yield file.finding(LintRule.IGNORED_LINE, index, message, TOOLSET).with_severity(Severity.ERROR)


def load_errors(file: File, config: Config) -> list[Finding]:
    found = (*_nesting(file, config), *_modes(file, config), *_safety_lists(file, config))
    return [replace(finding, message=f"Ethos would fail to load, as {finding.message}") for finding in found]


class ConfigChecks:
    def __init__(self, file: File, config: Config) -> None:
        self.file = file
        self.config = config

    def all(self) -> Iterator[Finding]:
        config = self.config
        for entry in config.entries:
            if config.last[entry.key] is not entry:
                message = f"`{entry.key}` is set again further down, and only the last counts; keep one"
                yield self._finding(LintRule.DUPLICATE_KEY, entry, message)
            elif (
                finding := self._ignored_key(entry)
                or self._misread_value(entry)
                or self._ignored_value(entry)
            ):
                yield finding
        yield from self._model_findings()
        for block in config.blocks:
            if block.head.key != SAFETY and block.lines and not _is_nested(config, block):
                key = block.head.key
                message = f"Ethos ignores the lines under `{key}:`; put the value on the key's line"
                yield self._finding(LintRule.IGNORED_LINE, block.head, message)
        for index in config.ignored_lines:
            line = config.lines[index]
            hint = "write `key: value`, unindented"
            if _HYPHENATED.match(line):
                hint = "a key cannot have a hyphen"
            yield self.file.finding(LintRule.IGNORED_LINE, index, f"Ethos ignores {quoted(line)}; {hint}")

    def _ignored_key(self, entry: Entry) -> Finding | None:
        if entry.key.partition(".")[0] == SAFETY:
            message = f"Ethos reads `{SAFETY}` only as a block; indent its keys under a bare `{SAFETY}:`"
            return self._finding(LintRule.IGNORED_LINE, entry, message)
        if entry.key != PLAIN_MODEL:
            return self._misspelt_key(entry)
        message = f"a plain `model` has no effect in Ethos; use `{DEFAULT_MODEL}`, with a `provider`"
        line = DEFAULT_MODEL + self.config.lines[entry.line].removeprefix(PLAIN_MODEL)
        fix = None
        if DEFAULT_MODEL not in self.config.last:
            fix = self.file.fix(f"Rename to {DEFAULT_MODEL}", entry.line, entry.line, line)
        summary = "" if fields.has_tiers(self.config) else "a plain `model`, which has no effect in Ethos"
        return replace(self._finding(LintRule.IGNORED_MODEL, entry, message, fix), summary=summary)

    def _misspelt_key(self, entry: Entry) -> Finding | None:
        meant = None if entry.key in KEYS else nearest(entry.key, KEYS, _SAME_BUT_A_LETTER)
        if meant is None or meant in self.config.last:
            return None
        line = meant + self.config.lines[entry.line].removeprefix(entry.key)
        fix = self.file.fix(f"Rename to {meant}", entry.line, entry.line, line)
        return self._finding(
            LintRule.MISSPELT_KEY, entry, f"Ethos ignores `{entry.key}`; {did_you_mean(meant)}", fix
        )

    def _model_findings(self) -> Iterator[Finding]:
        provider = self.config.value("provider")
        tiers = (entry for key, entry in self.config.last.items() if key.startswith(f"{PLAIN_MODEL}."))
        if not provider and (tier := next(tiers, None)):
            message = f"`{tier.key}` has no effect without a `provider`; set it to the one that Ethos runs on"
            likely = provider_of(tier.value)
            fix = Fix(f"Set it to {likely}", values={fields.PROVIDER: likely}) if likely else None
            yield self.file.finding(LintRule.NO_PROVIDER, tier.line, message, MODEL, fix)
        elif provider not in PROVIDERS and (meant := nearest(provider, PROVIDERS, VERY_LIKELY)):
            entry = self.config.last["provider"]
            message = f"{quoted(provider)} is not a provider that Ethos knows; {did_you_mean(meant)}"
            yield self._finding(
                LintRule.UNKNOWN_VALUE, entry, message, self._value_fix(f"Write {meant}", entry, meant)
            )

    def _misread_value(self, entry: Entry) -> Finding | None:
        key, written = entry.key, entry.written
        if _BLOCK_SCALAR.fullmatch(written):
            message = f"Ethos has no block text, so `{key}` is just `{written}`; put the text on this line"
            return self._finding(LintRule.BLOCK_TEXT, entry, message)
        if not entry.quote and (mark := _COMMENT.search(written)):
            problem = f"Ethos takes the `#` and what follows as part of `{key}`"
            line = self.config.line_with_value(entry, trimmed(written[: mark.start()]))
            comment = written[mark.end() - 1 :]
            fix = self.file.fix("Move the comment up", entry.line, entry.line, f"{comment}\n{line}")
            return self._finding(
                LintRule.INLINE_COMMENT, entry, f"{problem}; move a comment to its own line", fix
            )
        if key in fields.COMMA_LISTS or key in fields.SPACE_LISTS:
            return self._list(entry)
        if entry.quote and (escape := _ESCAPES[entry.quote].search(entry.value)):
            problem = f"Ethos undoes no escapes, so `{escape[0]}` stays in `{key}`"
            return self._finding(LintRule.ESCAPE, entry, f"{problem}; write the character itself")
        if not entry.quote and entry.value != written:
            message = f"Ethos drops a quote at either end of `{key}`; put double quotes around all of it"
            fix = self._value_fix("Put quotes around it", entry, f'"{written}"')
            return self._finding(LintRule.LOST_QUOTE, entry, message, fix)
        return None

    def _list(self, entry: Entry) -> Finding | None:
        is_spaced, value = entry.key in fields.SPACE_LISTS, entry.value
        inner = value[1:-1] if value.startswith("[") and value.endswith("]") else value
        items = [trimmed(item) for item in re.split(r"[,\s]" if is_spaced else ",", inner) if trimmed(item)]
        intended = [files.unquoted(item) for item in items]
        if inner == value and intended == items and not (is_spaced and "," in value):
            return None
        separator, between = (" ", "spaces") if is_spaced else (", ", "commas")
        message = f"Ethos only splits `{entry.key}` at {between}; take out the other punctuation"
        # Not certain, as the agent may gain a server or a path that it does not have now.
        fix = self._value_fix("Write a plain list", entry, separator.join(intended) or '""')
        return self._finding(LintRule.LIST_SYNTAX, entry, message, fix)

    def _ignored_value(self, entry: Entry) -> Finding | None:
        key, value = entry.key, entry.value
        if field := field_with_key(key):
            wanted = " or ".join(field.choices) or field.wanted
            message = f"Ethos ignores {quoted(value)} as `{key}`; give it {wanted}"
            return (
                None
                if fields.is_usable(field, entry)
                else self._finding(LintRule.IGNORED_VALUE, entry, message)
            )
        word = value.lower()
        word = _SWITCH_WORDS.get(word, word) if key.endswith(("enable", "enabled")) else word
        if word == value or word not in ("true", "false"):
            return None
        message = f"Ethos takes only `true` and `false` as switches; write `{key}: {word}`"
        return self._finding(LintRule.BOOLEAN, entry, message, self._value_fix(f"Write {word}", entry, word))

    def _value_fix(self, label: str, entry: Entry, source: str) -> Fix | None:
        return self.file.fix(label, entry.line, entry.line, self.config.line_with_value(entry, source))

    def _finding(self, rule: LintRule, entry: Entry, message: str, fix: Fix | None = None) -> Finding:
        field = field_with_key(entry.key)
        finding = self.file.finding(rule, entry.line, message, field.name if field else None, fix)
        # A misread description does little harm, and a `#` in it may be meant.
        return finding.with_severity(Severity.WARNING) if finding.field == "description" else finding


def _encoding(name: str, file: File, encoding: Encoding) -> Iterator[Finding]:
    stored = encoding if name == SOUL else encoding.of(name)
    # A file with only a byte order mark stays as it is: an empty toolset.yaml would allow every tool.
    if stored.codec != "utf-8" and file.text:
        fix = utf8_fix(encoding, None if name == SOUL else name)
        message = f"{name} is {stored.name}, which Ethos cannot read; save it as UTF-8"
        yield file.finding(LintRule.ENCODING, 0, message, fix=fix)


def _config_bom_and_line_ends(file: File, encoding: Encoding, loads: bool) -> Iterator[Finding]:
    """Yield what hides lines from Ethos. The fix is certain only if the personality `loads` with them."""
    stored = encoding.of(CONFIG)
    with_lf = Encoding(stored.codec) if stored.is_guessed else Encoding()
    fixed = encoding.with_companion(CONFIG, with_lf)
    plain = Fix("Save it with LF and no byte order mark", encoding=fixed, certain=loads)
    if stored.codec == "utf-8" and stored.bom:
        message = f"a byte order mark makes Ethos lose the first line of {CONFIG}; save it without one"
        yield file.finding(LintRule.BOM, 0, message, fix=plain)
    message = f"Ethos silently ignores each line of {CONFIG} that ends in CRLF or CR; save it with LF"
    if stored.newline != "\n":
        yield file.finding(LintRule.CRLF, 0, message, fix=plain)
    elif "\r" in file.text:
        # A CR with no LF after it may be a line end or a stray character.
        is_clear = loads and "\r" not in file.text.replace("\r\n", "")
        fix = file.fix("End every line with LF", 0, -1, re.sub("\r\n?", "\n", file.text), certain=is_clear)
        yield file.finding(LintRule.CRLF, file.text.count("\n", 0, file.text.index("\r")), message, fix=fix)


def _preamble(file: File) -> Iterator[Finding]:
    lines = [trimmed(line) for line in file.lines]
    first = next((index for index, line in enumerate(lines) if line), 0)
    if _REWRITTEN_HEADINGS.issubset(lines) and lines[first] not in _HEADINGS:
        message = f"Ethos drops the text above `# Core` when it rewrites {SOUL}; move it under that heading"
        yield file.finding(LintRule.LOST_PREAMBLE, first, message, PROSE)


def _is_nested(config: Config, block: Block) -> bool:
    """Return whether a key is indented under a bare key that cannot have any."""
    first = config.lines[block.lines[0]] if block.lines else ""
    can_fail = block.head.key != SAFETY and "." not in block.head.key  # Under a dotted key, it is ignored.
    return can_fail and files.entry_in(first.lstrip(" \t"), 0) is not None


def _nesting(file: File, config: Config) -> Iterator[Finding]:
    for block in config.blocks:
        if _is_nested(config, block):
            key = block.head.key
            message = f"a key is indented under `{key}:`; join them with a dot, as in `{key}.name: value`"
            yield file.finding(
                LintRule.NESTED_KEY, block.head.line, message, fix=_dotted_keys_fix(file, config, block)
            )


def _dotted_keys_fix(file: File, config: Config, block: Block) -> Fix | None:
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
        entry = entries.get(key)
        if entry and (entry.value or key == _APPROVAL) and entry.value not in modes:
            written = quoted(entry.value) if entry.value else "blank"
            message = f"`{key}` is {written}; make it {modes[0]}, {modes[1]} or {modes[2]}"
            yield file.finding(LintRule.BAD_MODE, entry.line, message)
    approval, platform = entries.get(_APPROVAL), config.value("platform")
    if approval and approval.value == "off" and platform in _CHANNELS:
        message = f"`{_APPROVAL}` is off on {platform}; make it manual or smart, or change the platform"
        yield file.finding(LintRule.APPROVAL_OFF, approval.line, message, "platform")


def _safety_lists(file: File, config: Config) -> Iterator[Finding]:
    for block in (block for block in config.blocks if block.head.key == SAFETY):
        for child in config.children(block):
            if child.key == "denyRules" and child.written and not child.written.startswith("- "):
                message = "`denyRules` is on one line; put each rule under it, indented, after `- `"
                yield file.finding(LintRule.LIST_SYNTAX, child.line, message)
        key_depth = 0
        for index in block.lines:
            line = config.lines[index]
            if not trimmed(line).startswith("- "):
                key_depth = files.indent_of(line) if trimmed(line).endswith(":") else 0
            elif files.indent_of(line) <= key_depth:
                message = f"an item in `{SAFETY}` is level with its key; indent it further"
                yield file.finding(LintRule.SHALLOW_ITEM, index, message)
