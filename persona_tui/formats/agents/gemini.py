"""Gemini CLI's agents, as version 0.72 reads them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from persona_tui.formats import markdown
from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.agents.table_agent import (
    A_NUMBER,
    DESCRIPTION,
    NUMBER,
    TEXT,
    WHOLE_NUMBER,
    ParsedTableAgent,
    TableAgent,
    number_key,
    own_servers_of,
)
from persona_tui.formats.base import PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.front_matter_keys import Style, common_key
from persona_tui.formats.places import ARCHIVE
from persona_tui.formats.tool_folders import ToolFolders
from persona_tui.formats.tools import Tools
from persona_tui.model.access import (
    EDIT,
    MCP_SERVER,
    OTHER_TOOL,
    READ,
    SEARCH,
    SHELL,
    WEB,
    Access,
    Grant,
    listed_access,
)
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.slugs import slug_of

_USUAL = {
    READ: ("read_file", "list_directory"),
    SEARCH: ("grep_search", "glob"),
    EDIT: ("replace", "write_file"),
    SHELL: ("run_shell_command",),
    WEB: ("web_fetch", "google_web_search"),
}
_OTHERS = """
    write_todos activate_skill ask_user complete_task get_internal_docs enter_plan_mode exit_plan_mode
    update_topic read_mcp_resource list_mcp_resources tracker_create_task tracker_update_task tracker_get_task
    tracker_list_tasks tracker_add_dependency tracker_visualize
"""
_TOOLS = {name: kind for kind, names in _USUAL.items() for name in names} | {"search_file_content": SEARCH}
_TOOLS |= dict.fromkeys(_OTHERS.split(), OTHER_TOOL)
_NEVER_OFFERED = ("read_many_files", "invoke_agent")
_OPEN_ENDED = re.compile(r"\*|mcp_(?:\*|(?P<server>[^_]+)_.+)|discovered_tool_.+")
_UNKNOWN_INPUT = re.compile(r"\$\{(?!(?:query|today|cliVersion|activeModel)\})(\w+)\}")


class GeminiFormat(TableAgent):
    runtime = "gemini"
    title = "a Gemini CLI agent"
    label = "Gemini CLI"
    agent = CodingAgent(".gemini/agents/{}.md")
    tool_folders = ToolFolders((".gemini/agents",))
    tools = Tools(_TOOLS, _USUAL, takes_others=False)
    export = ExportOption(agent.project_path, "an agent in .gemini/agents", is_common=True)
    signs = re.compile(
        r"^(?:timeout_mins:|kind: *local\b)|\b(?:list_directory|run_shell_command)\b", re.MULTILINE
    )
    rejection = "Gemini CLI rejects this file"
    required_keys = ("name", "description")
    other_keys = ("kind", "display_name", "mcp_servers", "agent_card_url", "auth")
    rejects_unknown_keys = True
    types = {"description": TEXT, **dict.fromkeys(("temperature", "max_turns", "timeout_mins"), A_NUMBER)}
    own_model = r"inherit|auto|pro|flash|gemini-\S+"
    caveat = (
        "Gemini CLI adds its environment and rules, and asks you to acknowledge the agent after each edit."
    )
    declared = (
        common_key("name", "name", "What it is called by, in lower case, digits, - and _."),
        DESCRIPTION,
        replace(markdown.TOOLS, style=Style.TEXT),
        common_key(MODEL, "model", "inherit, or a Gemini model's id.", unset="inherit"),
        number_key("temperature", "Temperature", "Higher is more varied.", NUMBER),
        number_key("max_turns", "Turn limit", "How many turns it may take.", WHOLE_NUMBER),
        number_key("timeout_mins", "Time limit", "How many minutes it may run.", WHOLE_NUMBER),
    )

    def access(self, state: PersonaState) -> Access:
        listed = items_of(state.values[TOOLSET])
        own_servers = own_servers_of(state, "mcp_servers")
        if state.values[TOOLSET] is None or "*" in listed:
            access = listed_access({}, _TOOLS)
            return replace(access, grants=(*access.grants, *own_servers))
        given = tuple(tool for tool in listed if tool in _TOOLS or _OPEN_ENDED.fullmatch(tool))
        servers = (found["server"] or "all" for tool in given if (found := _OPEN_ENDED.fullmatch(tool)))
        grants = (
            *listed_access({TOOLSET: given}, _TOOLS).grants,
            *(Grant(MCP_SERVER, name, is_implied=True) for name in servers),
            *own_servers,
        )
        return Access(grants, ignored=tuple(tool for tool in listed if tool not in given))

    def key_findings(self, parsed: ParsedTableAgent) -> Iterator[Finding]:
        values, tools = parsed.values, parsed.front.entries.get("tools")
        if values["name"] and not re.fullmatch("[a-z0-9_-]+", str(values["name"])):
            message = f"{self.rejection}, as a name takes only lower case, digits, - and _; change it"
            yield parsed.at_key("name", LintRule.AGENT_NAME, message)
        if (kind := parsed.front.entries.get("kind")) and kind.value.text not in ("local", "remote"):
            message = f"{self.rejection}, as `kind` is not local or remote; remove it"
            yield parsed.at_key("kind", LintRule.BAD_VALUE, message)
        if tools and tools.value.kind != "list":
            message = f"{self.rejection}, as `tools` is not a list; write it as [read_file, glob]"
            yield parsed.at_key("tools", LintRule.WRONG_TYPE, message)
        for tool in items_of(values[TOOLSET]) if tools and tools.value.kind == "list" else ():
            if tool not in (*_TOOLS, *_NEVER_OFFERED) and not _OPEN_ENDED.fullmatch(tool):
                yield parsed.unknown_tool(tool, f"{self.rejection}, as it does not know", Severity.ERROR)
        if values[MODEL] and not re.fullmatch(self.own_model, str(values[MODEL])):
            message = f"the model {values[MODEL]} is sent as written; use inherit, or a Gemini model's id"
            yield parsed.at_key("model", LintRule.UNKNOWN_MODEL, message)
        start, end = parsed.spans[PROSE]
        if start == end:
            yield parsed.field_finding(
                PROSE, LintRule.EMPTY_PROMPT, "each call fails, as the prompt is empty; write one"
            )
        if found := _UNKNOWN_INPUT.search(parsed.text, start):
            message = f"each call fails, as Gemini CLI takes {found[0]} for an input; write ${found[1]}"
            yield parsed.finding(LintRule.PLACEHOLDER, found.start(), message, PROSE)

    def location_findings(self) -> Iterator[Finding]:
        path = self.location.path if self.location else None
        if path and ARCHIVE not in path.parts:
            is_nested = "/.gemini/agents/" in path.parent.as_posix()
            if is_nested or path.name.startswith("_"):
                why = "is in a subfolder; move it up" if is_nested else "starts with _; rename it to use it"
                yield Finding(
                    LintRule.NOT_LOADED,
                    f"Gemini CLI skips this file, as it {why}",
                    severity_override=Severity.ERROR if is_nested else Severity.WARNING,
                )

    def name_scope(self, path: Path) -> Path:
        return path.parent

    def required(self, values: Values) -> Values:
        prose = _UNKNOWN_INPUT.sub(r"$\1", str(values[PROSE])) or "Do the task that you are given."
        return {**super().required(values), "name": slug_of(str(values["name"] or ""), "agent"), PROSE: prose}
