"""Giving an agent a tool or taking one away, in its runtime's terms and with no effect on its other tools."""

import shlex
from collections.abc import Sequence

from persona_tui.edits.result_checks import with_checked_values
from persona_tui.edits.steps import NotThereError, OtherToolError, Step
from persona_tui.formats.base import tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.registry import registered
from persona_tui.model.access import ABILITIES, OTHER_TOOL, Access, Grant
from persona_tui.model.access_fields import is_access_field
from persona_tui.model.access_rules import AccessRule, winning_rule
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET, items_of
from persona_tui.model.suggestions import suggestion
from persona_tui.model.text import listed, quoted

_HOW_TO_LIMIT = "list those that it may use with --set tools=LIST"


def add_tool(document: Document, item: str, is_new: bool) -> Step:
    """Add a tool or an ability. A list of tools is a limit, so one is started only in a new file."""
    if TOOLSET in document.values:
        step = _add_to_list(document, item, is_new)
    else:
        step = _add_without_list(document, item)
    denial = _project_denial(step.document, item)
    if denial:
        return Step(step.document, f"its own file allows {item}, but {denial.source} has {denial}")
    return step


def _project_denial(document: Document, item: str) -> AccessRule | None:
    """Return a rule of the project's that keeps a tool or an ability from the agent."""
    access = document.format.access_in_project(document)
    if access is None:
        return None
    for tool in _tools_meant_by(document, _without_scope(item)):
        if tool not in access.tools:
            return winning_rule(access.rules, tool)
    return None


def _add_to_list(document: Document, item: str, is_new: bool) -> Step:
    access = _access(document)
    known_tools = tools_of(document.format)
    tools = known_tools.usual.get(item) or (_runtime_spelling(document, item),)
    old_list = document.values[TOOLSET]
    missing = [tool for tool in tools if tool not in items_of(old_list)]
    after = with_checked_values(document, {TOOLSET: (*items_of(old_list), *missing)})
    _require_not_denied(document, tools)
    if not known_tools.takes_others and _access(after).ignored:
        _require_known(document, tools)
    starts_list = is_new and old_list is None
    if access.has_every_tool and not starts_list:
        for tool in tools:
            if tool in known_tools.kinds and tool not in access.tools:
                problem = f"{document.format.label} gives it {tool} only if that is listed"
                raise PersonaError(problem, _HOW_TO_LIMIT)
        cause = "it has no tool list" if old_list is None else "its list allows every tool"
        return Step(document, f"{cause}, so it can use {item} already; to limit it, use --set tools=LIST")
    if not missing:
        return Step(document, f"it has {item} already")
    return Step(after)


def remove_tool(document: Document, item: str) -> Step:
    """Remove a tool, an item of the tool list, or an ability, which means every tool that gives it."""
    old_access = _access(document)
    old_list = items_of(document.values.get(TOOLSET))
    meant_tools = _tools_meant_by(document, item)
    new_list = []
    for tool in old_list:
        if tool != item and _without_scope(tool) not in meant_tools:
            new_list.append(tool)
    after = document
    if len(new_list) < len(old_list):
        after = with_checked_values(document, {TOOLSET: tuple(new_list)})
    elif not meant_tools:
        return _remove_unknown(document, item)
    # It can also have a tool that is not listed: by default, or through another key.
    for tool in _tools_meant_by(after, item):
        after = _with_tool_denied(after, tool)
    if _tools_meant_by(after, item):
        problem = f"{document.format.label} has no way to take {item} from this agent"
        raise PersonaError(problem, "leave this file out")
    new_access = _access(after)
    if new_access.has_every_tool and not old_access.has_every_tool:
        raise PersonaError(f"without {item} its list is empty, which allows every tool", _HOW_TO_LIMIT)
    remarks = []
    if warning := _remaining_ability_warning(after, _without_scope(item)):
        remarks.append(warning)
    if old_access.has_every_tool and not new_access.has_every_tool and TOOLSET in document.values:
        remarks.append("it had every tool, and now has only those listed; add any MCP tools that it needs")
    return Step(after, "; ".join(remarks))


def set_abilities(document: Document, abilities: Sequence[str]) -> Step:
    """Limit an agent to these abilities, as nearly as its runtime allows."""
    known_tools = tools_of(document.format)
    tools: list[str] = []
    for ability in abilities:
        tools += known_tools.usual[ability]
    after = with_checked_values(document, known_tools.limit_to(tuple(tools)))
    if TOOLSET not in document.values and known_tools.can_be_limited:
        for grant in _access(after).of_kind(*ABILITIES):
            if grant.kind not in abilities:
                after = _with_tool_denied(after, grant.name)
    actual = _access(after).abilities
    lacking = [ability for ability in abilities if ability not in actual]
    if lacking:
        raise PersonaError(f"its other keys would still deny {listed(lacking, 'and')}", "edit its source")
    extra = [ability for ability in actual if ability not in abilities]
    if extra:
        return Step(after, f"it still has {listed(extra, 'and')}; `sheet` shows why")
    if after == document:
        return Step(document, "it has just those tools already")
    return Step(after)


def _runtime_spelling(document: Document, tool: str) -> str:
    """Return `Bash` for `bash`, if only the case differs from a tool that the runtime has."""
    known_names = tools_of(document.format).kinds
    name = _without_scope(tool)
    if name in known_names:
        return tool
    for known_name in known_names:
        if known_name.casefold() == name.casefold():
            return known_name + tool.removeprefix(name)
    return tool


def _require_not_denied(document: Document, tools: Sequence[str]) -> None:
    """A list of denied tools is a deliberate limit, so adding a tool does not lift it."""
    denied_names = _access(document).denied
    denied = [tool for tool in tools if _without_scope(tool) in denied_names]
    if not denied:
        return
    options = []
    for tool in denied:
        options += _options_to_lift_denial(document, _without_scope(tool))
    hint = f"to allow that, add {' '.join(options)}" if options else "edit its source to allow that"
    raise PersonaError(f"its file denies {listed(denied, 'and')}", hint)


def _options_to_lift_denial(document: Document, tool: str) -> list[str]:
    options = []
    for field in document.format.fields:
        if field.name == TOOLSET or not field.is_list or not is_access_field(field):
            continue
        for item in items_of(document.values[field.name]):
            if _without_scope(item) == tool:
                options.append("--remove " + shlex.quote(f"{field.name}={item}"))
    return options


def _require_known(document: Document, tools: Sequence[str]) -> None:
    known_tools = tools_of(document.format)
    with_only_these = document.with_values({TOOLSET: tuple(tools)})
    for tool in _access(with_only_these).ignored:
        hint = suggestion(tool, known_tools.kinds, f"name a tool, or one of {', '.join(known_tools.usual)}")
        raise PersonaError(f"{document.format.label} has no tool {quoted(tool)}", hint)


def _add_without_list(document: Document, item: str) -> Step:
    """Add a tool in a format that has a key for each tool or ability, and no list of them."""
    _access(document)  # A persona that has no say in its tools, such as a card, is skipped here.
    known_tools = tools_of(document.format)
    label = document.format.label
    tools = known_tools.usual.get(item, (item.lower(),))
    if not any(tools[0] in usual for usual in known_tools.usual.values()):
        raise PersonaError(
            f"{label} has no tool {quoted(item)}", f"name one of {', '.join(known_tools.usual)}"
        )
    after = document
    for tool in tools:
        if not _tools_meant_by(after, tool) or _project_denial(after, tool):
            after = with_checked_values(after, known_tools.allow(tool, _access(after)))
    if not all(_tools_meant_by(after, tool) for tool in tools):
        raise PersonaError(f"{label} has no way to give {item} to this agent", "edit its source")
    grants = [grant for grant in _access(after).grants if grant.name in tools]
    for grant in grants:
        if grant.limit:
            return Step(
                after,
                f"it has {grant.name} already, with a limit ({grant.limit}); {_how_to_lift(after, grant)}",
            )
    if after != document:
        return Step(after)
    if grants and grants[0].source:
        return Step(document, f"it has {item} already ({grants[0].source})")
    return Step(document, f"it has {item} already")


def _how_to_lift(document: Document, limited: Grant) -> str:
    """Return the options that lift a tool's limit, having tried them."""
    by_hand = "to lift that, edit its source"
    values = tools_of(document.format).allow(limited.name, _access(document))
    try:
        lifted = with_checked_values(document, values)
    except PersonaError:
        return by_hand
    if any(grant.limit for grant in _access(lifted).grants if grant.name == limited.name):
        return by_hand
    options = []
    for name, value in values.items():
        text = "null" if value is None else ",".join(items_of(value))
        options.append("--set " + shlex.quote(f"{name}={text}"))
    return f"to lift that, use {' '.join(options)}"


def _remove_unknown(document: Document, item: str) -> Step:
    """Remove a tool that the agent is not known to have. It may still have it, if it has every tool."""
    access = _access(document)
    has_no_list = TOOLSET in document.values and document.values[TOOLSET] is None
    if has_no_list and not document.format.tools:
        raise PersonaError("it has no tool list, so it has every tool", _HOW_TO_LIMIT)
    is_from_mcp_server = item.startswith("mcp_") or "/" in item
    if access.has_every_tool and is_from_mcp_server and item not in access.denied:
        after = _with_tool_denied(document, item)
        if item not in _access(after).denied:
            raise PersonaError(f"it has every tool, and {item} cannot be denied alone", _HOW_TO_LIMIT)
        return Step(after)
    if warning := _remaining_ability_warning(document, item):
        raise OtherToolError(warning, f"it has no tool {quoted(item)}")
    hint = "`sheet` shows what it can do"
    if document.values.get(TOOLSET) is None:
        raise NotThereError(f"it has no tool {quoted(item)}", hint)
    raise NotThereError(f"Toolset has no item {quoted(item)}", hint)


def _with_tool_denied(document: Document, tool: str) -> Document:
    """Return the document unchanged if its format has no field that could deny this tool."""
    values = tools_of(document.format).deny(tool, _access(document), document.values)
    if not all(name in document.values for name in values):
        return document
    return with_checked_values(document, values)


def _access(document: Document) -> Access:
    access = document.format.access(document)
    if access is not None:
        return access
    if TOOLSET not in document.values:
        raise NotThereError(f"{document.format.title} has no list of tools", "set them in its runtime")
    # Its runtime is not known, but in every runtime a list is a limit.
    return Access(has_every_tool=document.values[TOOLSET] is None)


def _without_scope(tool: str) -> str:
    """Return `Bash` for `Bash(git diff:*)`."""
    return tool.partition("(")[0]


def _tools_meant_by(document: Document, item: str) -> list[str]:
    """Return the agent's tools that a name means: one tool, or all that give an ability such as shell."""
    grants = _access(document).of_kind(*ABILITIES, OTHER_TOOL)
    return [grant.name for grant in grants if item.casefold() in (grant.name.casefold(), grant.kind)]


def _remaining_ability_warning(document: Document, tool: str) -> str:
    """Return a warning if the agent has this tool's ability through another tool, or else ""."""
    ability = _ability_of(tool)
    if ability is None:
        return ""
    other_tools = _access(document).names(ability)
    if not other_tools:
        return ""
    return f"it still has {ability}, through {', '.join(other_tools)}; remove `{ability}` to take them all"


def _ability_of(tool: str) -> str | None:
    """Return the ability that a tool gives, in the first runtime that has it."""
    for format_class in registered():
        kinds = tools_of(format_class).kinds
        if tool in kinds:
            return kinds[tool] if kinds[tool] in ABILITIES else None
    return None
