"""Checking an agent's name and description, which a table in config.toml can give in place of its file."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from persona_tui.formats.agents.codex.checks import REQUIRED_KEYS, SKIPS
from persona_tui.formats.agents.codex.settings import CONFIG_FILE
from persona_tui.formats.places import NEAR_FOLDERS, without_archive
from persona_tui.formats.settings.reading import read_settings
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import MISSING_RULES, Severity


def undeclared_key_findings(table: Mapping[str, object], path: PurePath | None) -> Iterator[Finding]:
    missing_keys = [key for key in REQUIRED_KEYS if key not in table]
    if not missing_keys:
        return
    declaration = _declaration_of(Path(without_archive(path))) if path else {}
    for key in missing_keys:
        if not declaration.get(key):
            message = f"{SKIPS} unless config.toml gives it a {key}; add one here"
            yield Finding(MISSING_RULES[key], message, field=key, severity_override=Severity.WARNING)


def _declaration_of(path: Path) -> Mapping[str, object]:
    """Return the `[agents.NAME]` table whose `config_file` is this file, with NAME as its name."""
    for root in path.parents[: NEAR_FOLDERS + 2]:
        for settings in read_settings(root, [CONFIG_FILE]).applied:
            for name, table in settings.keys.table("agents").items():
                if isinstance(table, dict) and _points_to(table.get("config_file"), root, path):
                    return {**table, "name": name}
    return {}


def _points_to(config_file: object, root: Path, path: Path) -> bool:
    if not isinstance(config_file, str) or "\0" in config_file:
        return False
    if config_file.startswith("~/"):
        target = Path.home() / config_file.removeprefix("~/")
    else:
        target = root / ".codex" / config_file
    return os.path.realpath(target) == os.path.realpath(path)
