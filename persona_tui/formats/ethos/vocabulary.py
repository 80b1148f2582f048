"""The keys, tools and providers that Ethos knows, and the access that a personality has."""

from dataclasses import replace

from persona_tui.formats.ethos.fields import FIELDS, WORKDIR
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

KEYS = (
    *(key for field in FIELDS for key in field.aliases if key not in ("toolset", "decisions.sites")),
    *("streamingTimeoutMs", "budgetCapUsd", "execution", "evolution_approval_mode", "context_engine"),
    *("context_layering.mode", "context_layering.discovery_files", "skill_evolution.enabled"),
)
"""Ethos has more, and adds them often, so only a key that is close to one of these is reported."""

PROVIDERS = ("anthropic", "openai", "openrouter", "openai-compat", "ollama", "azure")

_OTHER_TOOLS = """
    memory_read memory_write session_search think_deeper todo_add todo_clear todo_list todo_set todo_update
    image_generate vision_analyze
"""
TOOLS = {
    "read_file": READ,
    "search_files": SEARCH,
    **dict.fromkeys(("write_file", "patch_file", "scaffold_personality"), EDIT),
    **dict.fromkeys(("terminal", "execute_code", "run_code", "run_tests", "lint", "process_start"), SHELL),
    **dict.fromkeys(("web_search", "web_extract", "web_crawl", "browse_url"), WEB),
    **dict.fromkeys(("delegate_task", "route_to_agent", "dispatch_team", "broadcast_to_agents"), DELEGATE),
    **dict.fromkeys(_OTHER_TOOLS.split(), OTHER_TOOL),
}
"""The usual ones. Plugins add others."""
_NARROW_TOOLS = ("run_tests", "lint", "scaffold_personality")
"""Each runs or writes only one kind of thing."""
USUAL_TOOLS = {
    READ: ("read_file",),
    SEARCH: ("search_files",),
    EDIT: ("patch_file", "write_file"),
    SHELL: ("terminal",),
    WEB: ("web_extract", "web_search"),
    DELEGATE: ("delegate_task",),
}

_OWN_FOLDER, _WORKING_FOLDER = "${ETHOS_HOME}/personalities/${self}", "${CWD}"
_DEFAULT_REACH = {READ_PATH: (_OWN_FOLDER, "${ETHOS_HOME}/skills"), WRITE_PATH: (_OWN_FOLDER,)}
_BY_DEFAULT = "Ethos's default: its own folder and the working directory"


def provider_of(model: str) -> str | None:
    """Return the provider that a model's name suggests."""
    return {"claude": "anthropic", "gpt": "openai"}.get(model.partition("-")[0])


def access_of(values: Values) -> Access:
    access, workdir = listed_access(values, TOOLS), str(values[WORKDIR] or "").partition(",")[0].strip()
    grants = list(access.grants)
    for kind, defaults in _DEFAULT_REACH.items():
        if not access.of_kind(kind):
            grants += [Grant(kind, path, _BY_DEFAULT) for path in (*defaults, workdir or _WORKING_FOLDER)]
        elif workdir:
            grants.append(Grant(kind, workdir, "its working directory"))
    general = {grant.kind for grant in grants if grant.name not in _NARROW_TOOLS}
    return replace(access, grants=tuple(grants), held_back=tuple(set(access.abilities) - general))
