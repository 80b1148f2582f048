"""What in config.yaml stops Ethos from loading the personality at all."""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.base import Finding, Fix
from persona_tui.formats.ethos.config import SAFETY, Block, Config, Entry, entry_in
from persona_tui.formats.ethos.files import File
from persona_tui.model.wording import quoted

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
    is_clear = not any(key in config.last for key in dotted.values())
    return file.fix("Use dotted keys", head.line, block.lines[-1], "\n".join(lines), certain=is_clear)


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
