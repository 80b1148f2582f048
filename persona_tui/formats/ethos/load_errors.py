"""The mistakes in config.yaml for which Ethos refuses to load a personality."""

from collections.abc import Iterator
from typing import NamedTuple

from persona_tui.formats.ethos.config import SAFETY, Config, ConfigBlock, ConfigEntry, entry_in
from persona_tui.formats.ethos.files import EthosFile
from persona_tui.formats.ethos.lines import indent_of, trimmed
from persona_tui.model.findings import Fix
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted

_LAYERING_KEY = "context_layering.mode"
_LAYERING_MODES = ("static", "progressive", "off")
_APPROVAL_KEY = f"{SAFETY}.approvalMode"
_APPROVAL_MODES = ("manual", "smart", "off")
_PLATFORMS_THAT_NEED_APPROVAL = ("telegram", "discord", "slack", "whatsapp", "email")


class LoadError(NamedTuple):
    rule: LintRule
    line: int
    cause: str
    hint: str
    field: str | None = None
    fix: Fix | None = None

    @property
    def problem(self) -> str:
        return f"Ethos would fail to load, as {self.cause}"


def load_errors(file: EthosFile, config: Config) -> list[LoadError]:
    errors = list(_nesting_errors(file, config))
    errors += _mode_errors(config)
    for block in _safety_blocks(config):
        errors += _safety_list_errors(config, block)
    return errors


def has_nested_key(config: Config, block: ConfigBlock) -> bool:
    """Return whether a key is indented under a key that cannot have any."""
    key = block.head.key
    if not block.lines or key == SAFETY or "." in key:  # Under a dotted key, Ethos only ignores it.
        return False
    index = block.lines[0]
    return entry_in(config.lines[index].lstrip(" \t"), index) is not None


def _nesting_errors(file: EthosFile, config: Config) -> Iterator[LoadError]:
    for block in config.blocks:
        if has_nested_key(config, block):
            key = block.head.key
            cause = f"a key is indented under `{key}:`"
            hint = f"join them with a dot, as in `{key}.name: value`"
            fix = _dotted_keys_fix(file, config, block)
            yield LoadError(LintRule.NESTED_KEY, block.head.line, cause, hint, fix=fix)


def _dotted_keys_fix(file: EthosFile, config: Config, block: ConfigBlock) -> Fix | None:
    """Return a fix if every line of the block is a key with a value."""
    key_lines = {child.line for child in config.children(block) if child.written}
    if len(key_lines) < len(block.lines):
        return None
    lines = []
    for index in range(block.head.line + 1, block.lines[-1] + 1):
        line = config.lines[index]
        if index in key_lines:
            line = f"{block.head.key}.{line.lstrip()}"
        lines.append(line)
    return file.fix("Use dotted keys", block.head.line, block.lines[-1], "\n".join(lines))


def _mode_errors(config: Config) -> Iterator[LoadError]:
    layering = config.last.get(_LAYERING_KEY)
    if layering and layering.value and layering.value not in _LAYERING_MODES:
        yield _bad_mode(_LAYERING_KEY, layering, _LAYERING_MODES)
    approval = _approval_entry(config)
    if approval is None:
        return
    if approval.value not in _APPROVAL_MODES:
        yield _bad_mode(_APPROVAL_KEY, approval, _APPROVAL_MODES)
    platform = config.value("platform")
    if approval.value == "off" and platform in _PLATFORMS_THAT_NEED_APPROVAL:
        cause = f"`{_APPROVAL_KEY}` is off on {platform}"
        hint = "make it manual or smart, or change the platform"
        yield LoadError(LintRule.APPROVAL_OFF, approval.line, cause, hint, field="platform")


def _approval_entry(config: Config) -> ConfigEntry | None:
    last = None
    for block in _safety_blocks(config):
        for child in config.children(block):
            if child.key == "approvalMode":
                last = child
    return last


def _bad_mode(key: str, entry: ConfigEntry, modes: tuple[str, str, str]) -> LoadError:
    written = quoted(entry.value) if entry.value else "blank"
    hint = f"make it {modes[0]}, {modes[1]} or {modes[2]}"
    return LoadError(LintRule.BAD_MODE, entry.line, f"`{key}` is {written}", hint)


def _safety_blocks(config: Config) -> list[ConfigBlock]:
    return [block for block in config.blocks if block.head.key == SAFETY]


def _safety_list_errors(config: Config, block: ConfigBlock) -> Iterator[LoadError]:
    for child in config.children(block):
        if child.key == "denyRules" and child.written and not child.written.startswith("- "):
            hint = "put each rule under it, indented, after `- `"
            yield LoadError(LintRule.LIST_SYNTAX, child.line, "`denyRules` is on one line", hint)
    key_indent = 0
    for index in block.lines:
        line = config.lines[index]
        content = trimmed(line)
        if content.startswith("- "):
            if indent_of(line) <= key_indent:
                cause = f"an item in `{SAFETY}` is level with its key"
                yield LoadError(LintRule.SHALLOW_ITEM, index, cause, "indent it further")
        elif content.endswith(":"):
            key_indent = indent_of(line)
        else:
            key_indent = 0
