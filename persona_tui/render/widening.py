"""How one persona may do more than another, whatever their runtimes call the tools.

A conversion is compared with its source, and with the file that it replaces.
"""

from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.base import Format, tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.registry import registered
from persona_tui.formats.tools import Tools
from persona_tui.model.access import (
    ABILITIES,
    EDIT,
    HOOK,
    MCP_SERVER,
    MCP_SERVERS,
    OTHER_TOOL,
    PATH_FIELDS,
    READ,
    READ_PATH,
    SEARCH,
    SHELL,
    WRITE_PATH,
    Access,
    Grant,
    is_inside,
    listed_access,
)
from persona_tui.model.fields import BOUNDARIES, TOOLSET, items_of
from persona_tui.model.text import counted, listed, shortened

# Some runtimes split an ability between two tools, such as Edit and Write. These are its halves.
_BOTH_HALVES = frozenset({0, 1})
# The abilities that each kind of path limits.
_ABILITIES_USING_PATHS = {READ_PATH: {READ, SEARCH, SHELL}, WRITE_PATH: {EDIT, SHELL}}
_FIELDS_IN_ACCESS = {TOOLSET, MCP_SERVERS, BOUNDARIES, *PATH_FIELDS.values()}
_LONGEST_LIMIT = 300


def access_of(document: Document) -> Access | None:
    """Return what a persona may do. If its runtime is not known, a list of tools still limits it."""
    access = document.format.access(document)
    if access is None and document.values.get(TOOLSET) is not None:
        return listed_access(document.values, {})
    return access


def vocabulary_of(format: Format, tool: str) -> Tools | None:
    """Return the tools of the runtime that knows a tool. A file of no runtime may list any runtime's."""
    name = tool.partition("(")[0]
    if format.tools and name in format.tools.kinds:
        return format.tools
    for other in registered():
        if other.tools and name in other.tools.kinds:
            return other.tools
    return None


def classified(format: Format, grant: Grant) -> Grant:
    """Return a tool with its ability, even if only another runtime knows it."""
    if grant.kind != OTHER_TOOL:
        return grant
    vocabulary = vocabulary_of(format, grant.name)
    if vocabulary is None:
        return grant
    name, _, scope = grant.name.partition("(")
    limit = f"only {scope.removesuffix(')')}" if scope else grant.limit
    return replace(grant, kind=vocabulary.kinds[name], limit=limit)


class _Side:
    """One persona's access, in terms that every runtime shares."""

    def __init__(self, document: Document, access: Access) -> None:
        self.format = document.format
        self.values = document.values
        self.access = access
        self.has_other_tools = access.has_every_tool or access.inherits_other_tools
        self.tools = [self._in_effect(grant) for grant in access.of_kind(*ABILITIES, OTHER_TOOL)]
        if access.has_every_tool and not self.format.tools:
            self.tools += [Grant(ability, ability) for ability in ABILITIES]

    def _in_effect(self, grant: Grant) -> Grant:
        """Return a tool with the ability and the limit that it has in practice."""
        if not self.format.tools:
            return classified(self.format, grant)
        usual = self.format.tools.usual.get(grant.kind, ())
        # An unusual tool counts as limited if a usual one is denied, such as PowerShell where Bash is.
        if not grant.limit and grant.name not in usual and set(usual) & set(self.access.denied):
            denied = [tool for tool in usual if tool in self.access.denied]
            return replace(grant, limit=f"{listed(denied, 'and')} denied")
        return grant

    def of_ability(self, ability: str) -> list[Grant]:
        return [grant for grant in self.tools if grant.kind == ability]

    def usual_tools(self, grant: Grant) -> tuple[str, ...]:
        vocabulary = self.format.tools or vocabulary_of(self.format, grant.name)
        return vocabulary.usual.get(grant.kind, ()) if vocabulary else ()

    def halves(self, grant: Grant) -> frozenset[int]:
        """Return the halves of its ability that a tool gives."""
        usual = self.usual_tools(grant)
        if len(usual) != len(_BOTH_HALVES) or grant.name not in usual:
            return _BOTH_HALVES
        index = usual.index(grant.name)
        # The first tool sees files' contents and names. The second sees only names, so the first covers it.
        if grant.kind in (READ, SEARCH) and index == 0:
            return _BOTH_HALVES
        return frozenset({index})

    def unlimited_halves(self, ability: str) -> set[int]:
        halves: set[int] = set()
        for grant in self.of_ability(ability):
            if not grant.limit:
                halves |= self.halves(grant)
        return halves

    def covers(self, grant: Grant, other: "_Side") -> bool:
        """Return whether this side may do all that one of the other side's tools does."""
        is_copied_name = not other.format.tools and grant.name in items_of(self.values.get(TOOLSET))
        if is_copied_name:
            return True
        if grant.kind == OTHER_TOOL:
            if any(tool.name == grant.name and tool.limit in ("", grant.limit) for tool in self.tools):
                return True
            return self.has_other_tools and grant.name not in (*self.access.denied, *self.access.tools)
        if other.halves(grant) <= self.unlimited_halves(grant.kind):
            return True
        for tool in self.of_ability(grant.kind):
            if grant.limit and grant.limit == tool.limit and other.halves(grant) <= self.halves(tool):
                return True
            if grant.commands and set(grant.commands) <= set(tool.commands):
                return True
        return False

    def paths(self, kind: str) -> list[str] | None:
        """Return the paths that it is confined to, or None if it is not confined."""
        paths = self.access.names(kind)
        if paths or self.values.get(PATH_FIELDS[kind]) is not None:
            return paths
        return None


def wider_tools(old: Document, new: Document) -> list[Grant]:
    """Return the tools with which `new` has more of an ability than `old` has."""
    old_access = access_of(old)
    new_access = access_of(new)
    if old_access is None or new_access is None:
        return []
    before = _Side(old, old_access)
    after = _Side(new, new_access)
    wider = []
    for grant in after.tools:
        if grant.kind in ABILITIES and not before.covers(grant, after):
            wider.append(grant)
    return wider


def widenings(old: Document, new: Document, reason: str = "") -> list[str]:
    """Say each way in which `new` may do more than `old`. `reason` ends the sentence on gained abilities."""
    old_access = access_of(old)
    new_access = access_of(new)
    if old_access is None:
        return []  # Its file set no limits.
    before = _Side(old, old_access)
    # A file that cannot limit its access has whatever its runtime gives.
    after = _Side(new, new_access or Access(has_every_tool=True))
    tools = [*_abilities(before, after, reason), *_other_tools(before, after)]
    if tools and new_access is None:
        tools = ["its tools were limited, and the result cannot limit tools, so its runtime decides"]
    return [
        *tools,
        *_servers(before, after),
        *_hooks(before, after),
        *_paths(before, after),
        *_settings(before, after),
    ]


def _abilities(before: _Side, after: _Side, reason: str) -> Iterator[str]:
    gained = []
    missing_tools = []  # What it lacked of the abilities that it had only in part.
    loosened = []
    for ability in ABILITIES:
        wider = [grant for grant in after.of_ability(ability) if not before.covers(grant, after)]
        if not wider:
            continue
        old_grants = before.of_ability(ability)
        old_limits = _limits(old_grants)
        if not old_grants:
            gained.append(_described(ability, wider, after))
        elif old_limits:
            now = "has no limit"
            if all(grant.limit for grant in wider):
                now = f"has another limit ({_limits(wider)})"
            loosened.append(f"its {ability} was limited ({old_limits}), and now {now}")
        else:
            usual_tools = before.usual_tools(old_grants[0])
            missing_tools += [tool for tool in usual_tools if tool not in before.access.tools]
    if missing_tools:
        gained.append(f"what {listed(missing_tools, 'and')} can do")
    if gained:
        yield f"it gains {listed(gained, 'and')}{reason}"
    yield from loosened


def _limits(grants: list[Grant]) -> str:
    limits = dict.fromkeys(grant.limit for grant in grants if grant.limit)
    return shortened("; ".join(limits), _LONGEST_LIMIT)


def _described(ability: str, grants: list[Grant], side: _Side) -> str:
    if all(grant.limit for grant in grants):
        return f"{ability} ({_limits(grants)})"
    names = [grant.name for grant in grants if grant.name != ability]
    if names and not side.access.has_every_tool:
        return f"{ability} ({', '.join(names)})"
    return ability


def _other_tools(before: _Side, after: _Side) -> Iterator[str]:
    if after.has_other_tools and not before.has_other_tools:
        if TOOLSET in after.values and after.access.has_every_tool and not after.access.denied:
            allowed = counted(len(before.access.tools), "tool")
            yield f"it was allowed {allowed}, and is now allowed every tool"
        else:
            yield "it gains its runtime's other tools, such as those of MCP servers"
        return
    names = [grant.name for grant in after.of_ability(OTHER_TOOL) if not before.covers(grant, after)]
    if after.has_other_tools:
        for name in before.access.denied:
            is_own_tool = name in tools_of(before.format).kinds
            if not is_own_tool and name not in after.access.denied:
                names.append(name)
    if names:
        noun = "tool" if len(set(names)) == 1 else "tools"
        yield f"it gains the {noun} {listed(list(dict.fromkeys(names)), 'and')}"


def _servers(before: _Side, after: _Side) -> Iterator[str]:
    old_servers = before.access.names(MCP_SERVER)
    for server in after.access.of_kind(MCP_SERVER):
        if not server.is_implied and server.name not in old_servers:
            yield f"it gains the MCP server {server.name}"
    for runner in after.access.new_commands(before.access):
        if runner.kind != MCP_SERVER or runner.name in old_servers:
            yield f"it runs another command for {runner.name}"


def _hooks(before: _Side, after: _Side) -> Iterator[str]:
    old_hooks = {hook.name: hook for hook in before.access.of_kind(HOOK)}
    new_hooks = {hook.name: hook for hook in after.access.of_kind(HOOK)}
    for event, hook in old_hooks.items():
        if hook.limit and event not in new_hooks:
            yield f"the {event} hook that guarded {hook.limit} is gone"
    for event, hook in new_hooks.items():
        if event not in old_hooks:
            yield f"it gains a {event} hook, which runs commands"
        elif hook.settings != old_hooks[event].settings:
            yield f"its {event} hook is a different one"


def _paths(before: _Side, after: _Side) -> Iterator[str]:
    for kind, field in PATH_FIELDS.items():
        old_paths = before.paths(kind)
        new_paths = after.paths(kind)
        if old_paths is None or not any(grant.kind in _ABILITIES_USING_PATHS[kind] for grant in after.tools):
            continue
        if new_paths is None:
            old_reach = listed(old_paths, "and") if old_paths else "an empty list"
            yield f"it {kind} outside {old_reach} ({field})"
            continue
        outside = [path for path in new_paths if not _is_within(path, old_paths)]
        if outside:
            yield f"it {kind} {listed(outside, 'and')} too ({field})"


def _is_within(path: str, folders: list[str]) -> bool:
    return path in folders or any(is_inside(path, folder) for folder in folders)


def _settings(before: _Side, after: _Side) -> Iterator[str]:
    for restriction in before.access.restrictions:
        if restriction not in after.access.restrictions:
            yield f"the limit set by `{restriction}` is gone"
    for field in after.format.fields:
        guard = field.guard
        if guard is None or not guard.added or field.name in _FIELDS_IN_ACCESS:
            continue
        if guard.holds_paths or field.name not in before.values:
            continue
        known = (*items_of(before.values[field.name]), *guard.safe)
        added = [item for item in items_of(after.values[field.name]) if item not in known]
        if added:
            yield f"{guard.added} ({field.name}: {', '.join(added)})"
