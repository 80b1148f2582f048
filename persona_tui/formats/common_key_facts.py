"""What keys mean in several formats: labels, tuning, lists of tools, hooks and MCP servers."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from persona_tui.model.access import is_inside
from persona_tui.model.fields import TOOLSET, Field
from persona_tui.model.key_data import Data, KeyChange, KeyData, as_map
from persona_tui.model.key_meanings import (
    HARMLESS,
    HOOK,
    HOOK_EVENTS,
    MODEL_NAME,
    RUNS,
    TEXT,
    Allowed,
    Always,
    Covers,
    Denied,
    Judgement,
    KeyFacts,
    Meaning,
    Outcome,
    Ranked,
    Verdict,
    each,
    limit_switch,
    under,
)
from persona_tui.model.persona import COMMON_FIELD

_ADDRESS_KEYS = ("command", "url", "httpUrl", "serverUrl")
_LIMITING_KEYS = ("enabled", "disabled", "enabled_tools", "disabled_tools", "includeTools", "excludeTools")


def wildcard_covers(outer: str, inner: str) -> bool:
    """For names in which only a final `*` is special."""
    return outer.endswith("*") and fnmatchcase(inner, outer.replace("[", "[[]").replace("?", "[?]"))


def _path_covers(folder: str, path: str) -> bool:
    return is_inside(path, folder)


def tool_list(covers: Covers = wildcard_covers, has_spaces: bool = False) -> Allowed:
    return Allowed("new tool", "every tool allowed", True, covers, has_spaces)


def folder_list(title: str, unset_title: str = "") -> Allowed:
    return Allowed(title, unset_title, covers=_path_covers, has_spaces=True)


def guarded_list(field: Field) -> Allowed:
    """Return the meaning of a list whose field has a guard."""
    guard = field.guard
    assert guard
    if guard.holds_paths:
        return folder_list(guard.added, guard.unset)
    return Allowed(guard.added, guard.unset, guard.unset_is_widest, has_spaces=True)


class _Server(Meaning):
    def judge(self, change: KeyChange) -> Judgement:
        if change.old is None and (_has_any(change.new, _ADDRESS_KEYS) or not as_map(change.new)):
            is_inline = bool(as_map(change.new))
            yield Verdict(change, Outcome.WIDER, "new MCP server", [_server_name(change)], is_inline)
        elif change.new is None and not _has_any(change.old, _LIMITING_KEYS):
            # An entry with limits may be all that holds back a server which another file defines.
            yield Verdict(change, Outcome.NARROWER, items=[f"-{change.path[-1]}"])
        elif change.is_between_maps:
            yield from change.children()
        else:
            yield Verdict(change, Outcome.WIDER, "MCP server changed")


class _ServerList(Meaning):
    """A map of servers, or a list whose items are names or such maps."""

    def judge(self, change: KeyChange) -> Judgement:
        old = _servers_by_name(change.old)
        new = _servers_by_name(change.new)
        if old is None or new is None:
            yield Verdict(change, Outcome.UNKNOWN, is_dangerous=True)
        else:
            yield from change._replace(old=old, new=new).children()


def _servers_by_name(value: Data) -> KeyData | None:
    servers: KeyData = {}
    for item in value if isinstance(value, list) else [value or {}]:
        if isinstance(item, str):
            for name in item.split(","):
                servers.setdefault(name.strip(), "by name")
        elif isinstance(item, dict) and servers.keys().isdisjoint(item):
            servers |= item
        else:
            return None
    return servers


def _has_any(definition: Data, keys: Iterable[str]) -> bool:
    return not as_map(definition).keys().isdisjoint(keys)


def _server_name(change: KeyChange) -> str:
    """Name a server, with what it runs or where it is."""
    words: list[Data] = []
    for key in (*_ADDRESS_KEYS, "args"):
        value = as_map(change.new).get(key, [])
        words += value if isinstance(value, list) else [value]
    address = " ".join(word for word in words if isinstance(word, str))
    return f"{change.path[-1]} ({address})" if address else change.path[-1]


SERVER_KEYS: KeyFacts = {
    **each(RUNS, "command args"),
    **each(Always(Outcome.WIDER, "MCP server changed"), "url httpUrl serverUrl cwd type"),
    **each(Always(Outcome.WIDER, "environment changed"), "env/* environment/* headers/* http_headers/*"),
    **each(tool_list(), "tools enabled_tools includeTools"),
    **each(Denied("tool no longer denied"), "disabled_tools excludeTools"),
    **each(HARMLESS, "description timeout startup_timeout_sec startup_timeout_ms tool_timeout_sec"),
    "enabled": Ranked("MCP server switched on", (False, None, True)),
    "disabled": limit_switch("MCP server switched on"),
}
SERVER = _Server()


def servers_at(path: str) -> KeyFacts:
    return {path: _ServerList(), f"{path}/*": SERVER, **under(f"{path}/*", SERVER_KEYS)}


HOOKS: KeyFacts = {"hooks": HOOK_EVENTS, "hooks/*": HOOK}
LABELS: KeyFacts = each(
    HARMLESS,
    """
    name description title display_name displayName summary color colour emoji icon avatar version author
    authors license homepage repository category tags keywords metadata created updated last_updated
    """,
)
"""Keys that only describe a file, to people or to the agent that chooses it."""
TUNING: KeyFacts = {"model": MODEL_NAME, **each(HARMLESS, "temperature top_p top_k")}

MARKDOWN: KeyFacts = {
    **LABELS,
    **TUNING,
    **each(HARMLESS, "tone vibe creature theme"),
    "tools": guarded_list(COMMON_FIELD[TOOLSET]),
}
SOUL: KeyFacts = {**MARKDOWN, "IDENTITY.md": HARMLESS, "#": TEXT}
"""All of SOUL.md is sent, even the comments in its front matter. IDENTITY.md is compared as prose."""

SERVERS_FILE: KeyFacts = {"$schema": HARMLESS, **servers_at("mcpServers"), **servers_at("servers")}
HOOKS_FILE: KeyFacts = {**each(HARMLESS, "$schema description"), **HOOKS}
EDITOR_SETTINGS: KeyFacts = {**each(Meaning(), "chat* github* mcp* claude* gemini* cursor*"), "*": HARMLESS}
"""VS Code's settings, of which only those for its agents matter here."""
