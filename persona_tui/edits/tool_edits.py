"""Giving an agent a tool, or taking one away, in its runtime's own terms and with no effect on the others."""

from collections.abc import Sequence

from persona_tui.edits.result_checks import with_checked_values
from persona_tui.edits.steps import NotThereError, OtherToolError, Step
from persona_tui.formats.base import tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.registry import registered
from persona_tui.model.access import ABILITIES, OTHER_TOOL, Access
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, items_of
from persona_tui.model.suggestions import suggestion
from persona_tui.model.text import listed, quoted

_HOW_TO_LIMIT = "list those that it may use with --set tools=LIST"


def add_tool(document: Document, item: str, is_new: bool) -> Step:
    """`item` is a tool or an ability. Only in a new file does it start a list, as a list is a limit."""
    format, access = document.format, _access(document)
    if TOOLSET not in document.values:
        return _add_without_list(document, item)
    tools = tools_of(format).usual.get(item, (item,))
    old_list = document.values[TOOLSET]
    missing = [tool for tool in tools if tool not in items_of(old_list)]
    after = with_checked_values(document, {TOOLSET: (*items_of(old_list), *missing)})
    for tool in tools:
        if tool.partition("(")[0] in access.denied:
            raise PersonaError(f"its file denies {tool}", "take it out of the denied tools")
    if not tools_of(format).takes_others and _access(after).ignored:
        _require_known(document, tools)
    if access.has_every_tool and not (is_new and old_list is None):
        for tool in tools:
            if tool in tools_of(format).kinds and tool not in access.tools:
                raise PersonaError(f"{format.label} gives it {tool} only if that is listed", _HOW_TO_LIMIT)
        cause = "it has no tool list" if old_list is None else "its list allows every tool"
        return Step(document, f"{cause}, so it can use {item} already; to limit it, use --set tools=LIST")
    if not missing:
        return Step(document, f"it has {item} already")
    return Step(after)


def _require_known(document: Document, tools: Sequence[str]) -> None:
    format = document.format
    for tool in _access(document.with_values({TOOLSET: tuple(tools)})).ignored:
        known = tools_of(format)
        hint = suggestion(tool, known.kinds, f"name a tool, or one of {', '.join(known.usual)}")
        raise PersonaError(f"{format.label} has no tool {quoted(tool)}", hint)


def _add_without_list(document: Document, item: str) -> Step:
    format = document.format
    tools = tools_of(format).usual.get(item, (item.lower(),))
    if not any(tools[0] in usual for usual in tools_of(format).usual.values()):
        abilities = ", ".join(tools_of(format).usual)
        raise PersonaError(f"{format.label} has no tool {quoted(item)}", f"name one of {abilities}")
    after = document
    for tool in tools:
        if not _own_tools(after, tool):
            after = with_checked_values(after, tools_of(format).allow(tool, _access(after)))
    if not all(_own_tools(after, tool) for tool in tools):
        raise PersonaError(f"{format.label} has no way to give {item} to this agent", "edit its source")
    if after != document:
        return Step(after)
    source = next(grant.source for grant in _access(document).grants if grant.name == tools[0])
    return Step(document, f"it has {item} already ({source})" if source else f"it has {item} already")


def remove_tool(document: Document, item: str) -> Step:
    """`item` is a tool, an item of its list, or an ability, which stands for all the tools that give it."""
    format, access = document.format, _access(document)
    old_list = items_of(document.values.get(TOOLSET))
    own = _own_tools(document, item)
    gone = [tool for tool in old_list if tool == item or tool.partition("(")[0] in own]
    if not gone and not own:
        return _remove_unknown(document, item)
    after = document
    if gone:
        after = with_checked_values(after, {TOOLSET: tuple(tool for tool in old_list if tool not in gone)})
    # It can also have a tool that is not listed: by default, or through another key.
    for tool in _own_tools(after, item):
        after = _without_tool(after, tool)
    if _own_tools(after, item):
        raise PersonaError(f"{format.label} has no way to take {item} from this agent", "leave this file out")
    new_access = _access(after)
    if new_access.has_every_tool and not access.has_every_tool:
        raise PersonaError(f"without {item} its list is empty, which allows every tool", _HOW_TO_LIMIT)
    remarks = [_remaining_ability(after, item.partition("(")[0])]
    if access.has_every_tool and not new_access.has_every_tool and TOOLSET in document.values:
        remarks.append("it had every tool, and now has only those listed; add any MCP tools that it needs")
    return Step(after, "; ".join(filter(None, remarks)))


def _remove_unknown(document: Document, item: str) -> Step:
    """Remove a tool that the agent is not known to have, though it may if it has every tool."""
    format, access = document.format, _access(document)
    has_no_list = TOOLSET in document.values and document.values[TOOLSET] is None
    if has_no_list and not format.tools:
        raise PersonaError("it has no tool list, so it has every tool", _HOW_TO_LIMIT)
    is_from_server = item.startswith("mcp_") or "/" in item
    if access.has_every_tool and is_from_server and item not in access.denied:
        after = _without_tool(document, item)
        if item not in _access(after).denied:
            raise PersonaError(f"it has every tool, and {item} cannot be denied alone", _HOW_TO_LIMIT)
        return Step(after)
    remaining = _remaining_ability(document, item)
    if remaining:
        raise OtherToolError(remaining, f"it has no tool {quoted(item)}")
    hint = "`sheet` shows what it can do"
    if document.values.get(TOOLSET) is None:
        raise NotThereError(f"it has no tool {quoted(item)}", hint)
    raise NotThereError(f"Toolset has no item {quoted(item)}", hint)


def set_abilities(document: Document, abilities: Sequence[str]) -> Step:
    """Limit an agent to these abilities, as nearly as its runtime allows."""
    format = document.format
    tools: list[str] = []
    for ability in abilities:
        tools += tools_of(format).usual[ability]
    after = with_checked_values(document, tools_of(format).limit_to(tuple(tools)))
    if TOOLSET not in document.values and tools_of(format).can_be_limited:
        for grant in _access(after).of_kind(*ABILITIES):
            if grant.kind not in abilities:
                after = _without_tool(after, grant.name)
    actual = _access(after).abilities
    lacking = [ability for ability in abilities if ability not in actual]
    if lacking:
        raise PersonaError(f"its other keys would still deny {listed(lacking, 'and')}", "edit its source")
    others = [ability for ability in actual if ability not in abilities]
    if others:
        return Step(after, f"it still has {listed(others, 'and')}; `sheet` shows why")
    return Step(after, "it has just those tools already" if after == document else "")


def _without_tool(document: Document, tool: str) -> Document:
    """Return the document as it is if its format has no field that could deny this tool."""
    values = tools_of(document.format).deny(tool, _access(document), document.values)
    if not values.keys() <= document.values.keys():
        return document
    return with_checked_values(document, values)


def _access(document: Document) -> Access:
    access = document.format.access(document)
    if access is not None:
        return access
    if TOOLSET not in document.values:
        raise NotThereError(f"{document.format.title} has no list of tools", "set them in its runtime")
    # Its runtime is not known, but in each one a list is a limit.
    return Access(has_every_tool=document.values[TOOLSET] is None)


def _own_tools(document: Document, item: str) -> list[str]:
    """Return the agent's tools that a name means: one tool, or all that give an ability such as shell."""
    grants = _access(document).of_kind(*ABILITIES, OTHER_TOOL)
    return [grant.name for grant in grants if item.casefold() in (grant.name.casefold(), grant.kind)]


def _remaining_ability(document: Document, tool: str) -> str:
    """Return a warning if the agent has this tool's ability through another tool."""
    kind = None
    for format in registered():
        if format.tools and tool in format.tools.kinds:
            kind = format.tools.kinds[tool]
            break
    if kind not in ABILITIES:
        return ""
    others = _access(document).names(kind)
    if not others:
        return ""
    return f"it still has {kind}, through {', '.join(others)}; remove `{kind}` to take them all"
