"""What an Ethos personality can do with its tools, and in which folders."""

from dataclasses import replace

from persona_tui.formats.ethos.fields import WORKDIR
from persona_tui.model.access import (
    DELEGATE,
    EDIT,
    OTHER_TOOL,
    READ,
    READ_PATH,
    SEARCH,
    SHELL,
    WEB,
    WRITE_PATH,
    Access,
    Grant,
    listed_access,
)
from persona_tui.model.fields import Values

_OTHER_TOOLS = """
    memory_read memory_write session_search think_deeper todo_add todo_clear todo_list todo_set todo_update
    image_generate vision_analyze
"""
KNOWN_TOOLS = {
    "read_file": READ,
    "search_files": SEARCH,
    **dict.fromkeys(("write_file", "patch_file", "scaffold_personality"), EDIT),
    **dict.fromkeys(("terminal", "execute_code", "run_code", "run_tests", "lint", "process_start"), SHELL),
    **dict.fromkeys(("web_search", "web_extract", "web_crawl", "browse_url"), WEB),
    **dict.fromkeys(("delegate_task", "route_to_agent", "dispatch_team", "broadcast_to_agents"), DELEGATE),
    **dict.fromkeys(_OTHER_TOOLS.split(), OTHER_TOOL),
}
"""The kind of each usual tool. Plugins add others."""
USUAL_TOOLS = {
    READ: ("read_file",),
    SEARCH: ("search_files",),
    EDIT: ("patch_file", "write_file"),
    SHELL: ("terminal",),
    WEB: ("web_extract", "web_search"),
    DELEGATE: ("delegate_task",),
}
_NARROW_TOOLS = ("run_tests", "lint", "scaffold_personality")
"""Each runs or writes only one kind of thing."""

_OWN_FOLDER = "${ETHOS_HOME}/personalities/${self}"
_WORKING_FOLDER = "${CWD}"
_DEFAULT_PATHS = {READ_PATH: (_OWN_FOLDER, "${ETHOS_HOME}/skills"), WRITE_PATH: (_OWN_FOLDER,)}
_BY_DEFAULT = "Ethos's default: its own folder and the working directory"


def access_of(values: Values) -> Access:
    access = listed_access(values, KNOWN_TOOLS)
    grants = []
    for grant in access.grants:
        if grant.name in _NARROW_TOOLS:
            grants.append(replace(grant, limit=f"only {grant.name}"))
        else:
            grants.append(grant)
    first_workdir = str(values[WORKDIR] or "").partition(",")[0].strip()
    for kind, default_paths in _DEFAULT_PATHS.items():
        if not access.of_kind(kind):
            for path in (*default_paths, first_workdir or _WORKING_FOLDER):
                grants.append(Grant(kind, path, _BY_DEFAULT))
        elif first_workdir:
            grants.append(Grant(kind, first_workdir, "its working directory"))
    unlimited_kinds = {grant.kind for grant in grants if grant.name not in _NARROW_TOOLS}
    held_back = set(access.abilities) - unlimited_kinds
    return replace(access, grants=tuple(grants), held_back=tuple(held_back))
