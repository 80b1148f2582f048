"""Which of Copilot's tool names stand for which others. VS Code has renamed and regrouped its tools."""

from functools import lru_cache

_MEMBERS = {
    "read": """
        readfile problems terminallastcommand terminalselection getnotebooksummary readnotebookcelloutput
        gettaskoutput viewimage
    """,
    "search": "codebase usages changes searchresults textsearch filesearch listdirectory findtestfiles",
    "edit": "editfiles createfile createdirectory editnotebook createjupyternotebook rename",
    "execute": """
        runinterminal getterminaloutput awaitterminal killterminal sendtoterminal runtask createandruntask
        runtests testfailure runnotebookcell
    """,
    "web": "fetch githubrepo websearch",
    "agent": "runsubagent",
    "vscode": """
        extensions installextension vscodeapi opensimplebrowser newworkspace getprojectsetupinfo runcommand
        askquestions memory
    """,
}
_FORMER_SETS = {
    "runcommands": "runinterminal getterminaloutput terminallastcommand terminalselection",
    "runtasks": "runtask createandruntask gettaskoutput",
    "runnotebooks": "runnotebookcell getnotebooksummary readnotebookcelloutput",
    "new": "newworkspace runcommand getprojectsetupinfo installextension",
}
_OTHER_NAMES = {
    "read": "view",
    "readfile": "read_file",
    "edit": "write multiedit",
    "editfiles": "replace_string_in_file insert_edit_into_file",
    "createfile": "create_file",
    "execute": "shell bash powershell",
    "runinterminal": "run_in_terminal",
    "codebase": "semantic_search",
    "textsearch": "grep grep_search",
    "filesearch": "glob file_search",
    "listdirectory": "list_dir",
    "fetch": "webfetch fetch_webpage",
    "agent": "task custom-agent",
    "runcommand": "runvscodecommand",
    "todo": "todos todowrite manage_todo_list",
}
_WHOLE_SETS = {"readfile": "read", "editfiles": "edit", "runinterminal": "execute", "runsubagent": "agent"}
"""With one of these tools, the others of its set allow nothing more."""
_ACTING_SETS = ("execute", "edit", "web", "agent")


def tool_covers(outer: str, inner: str) -> bool:
    """Return whether an agent with the tool `outer` gains nothing from `inner`."""
    if outer == "*" or (outer.endswith("/*") and inner.startswith(outer.removesuffix("*"))):
        return True
    reach = _reach_of(outer)
    set_name = inner.lower().rpartition("/")[0]
    if set_name in _MEMBERS and _tools_in(set_name) <= reach:
        return True
    if set_name in _ACTING_SETS and not _tools_in(inner) <= _tools_in(set_name):
        return False  # Copilot's CLI may give the whole set for a name that is not in it.
    return _tools_in(inner) <= reach


@lru_cache(maxsize=1024)
def _reach_of(name: str) -> frozenset[str]:
    tools = _tools_in(name)
    for tool, set_name in _WHOLE_SETS.items():
        if tool in tools:
            tools |= _tools_in(set_name)
    if "textsearch" in tools:
        tools |= _tools_in("search")
    return tools


@lru_cache(maxsize=1024)
def _tools_in(name: str) -> frozenset[str]:
    """Return the single tools that a name stands for. A server's or an extension's keeps its prefix."""
    sets = _MEMBERS | _FORMER_SETS
    prefix, _, tool = name.lower().rpartition("/")
    if prefix and prefix not in sets:
        return frozenset([name])
    if tool == "*":
        tool = prefix or tool
    for usual_name, other_names in _OTHER_NAMES.items():
        if tool in other_names.split():
            tool = usual_name
    return frozenset(sets.get(tool, tool).split())
