"""An agent that is part of a Claude Code plugin, where some of its keys have no effect."""

from contextlib import suppress
from pathlib import Path, PurePath

from persona_tui.formats.agents.claude.loader import LoadedFile
from persona_tui.formats.front_matter_fields import ParsedFrontMatter
from persona_tui.formats.places import NEAR_FOLDERS, place_of
from persona_tui.model.access import IgnoredKey

_IGNORED_KEYS = ("hooks", "mcpServers", "permissionMode")


def plugin_root(path: PurePath) -> Path | None:
    """Return the folder of the plugin that an agent is in, if it is in one."""
    if place_of(path):  # It is in .claude/agents, so a project or the user loads it.
        return None
    for folder in path.parents[:NEAR_FOLDERS]:
        if folder.name == "agents" and _is_plugin(Path(folder.parent)):
            return Path(folder.parent)
    return None


def ignored_keys(parsed: ParsedFrontMatter) -> tuple[IgnoredKey, ...]:
    ignored = []
    for name, entry in parsed.front.entries.items():
        if name in _IGNORED_KEYS:
            ignored.append(IgnoredKey(name, parsed.lines.at(entry.key.start)))
    return tuple(ignored)


def without_ignored_keys(loaded: LoadedFile) -> LoadedFile:
    keys = {name: value for name, value in loaded.keys.items() if name not in _IGNORED_KEYS}
    return loaded._replace(keys=keys)


def _is_plugin(folder: Path) -> bool:
    with suppress(OSError):
        if (folder / ".claude-plugin").is_dir():
            return True
        # A plugin that a marketplace lists needs no manifest of its own.
        for above in folder.parents[:NEAR_FOLDERS]:
            if (above / ".claude-plugin/marketplace.json").is_file():
                return True
    return False
