"""Agents that each coding tool loads as written, and ones that it does not. NAME stands for a unique name."""


def markdown(keys="", body="Be brief.", start="name: NAME\ndescription: Helps\n"):
    return f"---\n{start}{keys}\n---\n{body}\n"


def toml(keys="", instructions='developer_instructions = "Be brief."\n'):
    return f'name = "NAME"\ndescription = "Helps"\n{instructions}{keys}\n'


def each(form, *keys):
    return [form(key) for key in keys]


def from_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


_UNQUOTED_COLON = "name: NAME\ndescription: Use when: asked\n"
_BROKEN = ["\n" + markdown(), markdown("description: Twice")]
_NOT_STRICT_YAML = [markdown(start=_UNQUOTED_COLON), markdown("vibe: [calm")]
_NO_DESCRIPTION = [markdown(start="name: NAME\n"), "Be brief.\n"]

_NUMBER_AS_DESCRIPTION = markdown(start="name: NAME\ndescription: 12\n")

GOOD = {
    "copilot": [
        from_windows(markdown()),
        *each(markdown, "", "color: blue", "tools: []", "tools: ['*']", "tools: [nosuch]"),
        *each(
            markdown, "tools: [read, search]", "tools: Read, Grep", "tools: [edit]", "tools: [execute, agent]"
        ),
        *each(markdown, "tools: [editFiles, runCommands]", "tools: [edit/createFile, search/codebase]"),
    ],
    # Each of these sets `task`, which an agent that was handed work gets only if its file names it.
    "opencode": [
        from_windows(markdown("permission: deny")),
        markdown("description: Use when: asked", start="permission: deny\n"),
        markdown("permission: deny", start=_UNQUOTED_COLON),
        markdown("permission: {task: deny, write: deny}", start=""),
        *each(
            markdown,
            'permission: {"*": deny, read: allow, task: allow}',
            'permission: {read: allow, "*": deny}',
            "permission: {edit: deny, bash: ask, task: deny, webfetch: deny, websearch: deny}",
            'permission: {bash: {"*": deny, "git *": allow}, task: deny}',
            'permission: {bash: {"*": deny}, task: deny}',
            "tools: {write: false, bash: false, task: false}",
            'mode: subagent\nmodel: mock/m\ncolor: "#ff0000"\npermission: {task: allow}',
        ),
    ],
    "gemini": [
        from_windows(markdown()),
        markdown(body="Keep ${a.b} and $HOME."),
        *each(
            markdown,
            "",
            "tools: []",
            "tools: ['*']",
            "tools: [read_file, glob]",
            "tools: [search_file_content]",
        ),
        *each(
            markdown,
            "tools: [replace, run_shell_command, web_fetch]",
            "tools: [read_many_files, invoke_agent]",
        ),
    ],
    "codex": each(
        toml, "", 'sandbox_mode = "read-only"', 'web_search = "disabled"', "[features]\nshell_tool = false"
    ),
}
BAD = {
    "copilot": [
        *_BROKEN,
        *_NOT_STRICT_YAML,
        *_NO_DESCRIPTION,
        _NUMBER_AS_DESCRIPTION,
        *each(markdown, "tools: {read: true}", "tools:", "user-invocable: maybe"),
    ],
    "opencode": [
        *_BROKEN,
        *each(
            markdown, "permission:\n  edit: deny\n bash: deny", "model: sonnet", "vibe: [x\npermission: deny"
        ),
    ],
    "gemini": [
        *_BROKEN,
        *_NOT_STRICT_YAML,
        *_NO_DESCRIPTION,
        markdown(body=""),
        markdown(body="Look in ${HOME}."),
        markdown(start="description: Helps\n"),
        *each(markdown, "color: blue", "tools: [Read]", "tools: read_file", "tools:"),
        *each(markdown, "max_turns: 0", "temperature: hot", 'temperature: "1"', "kind: other"),
        _NUMBER_AS_DESCRIPTION,
    ],
    "codex": [
        toml(instructions=""),
        toml().replace("Helps", ""),
        toml(instructions='developer_instructions = " "\n'),
        *each(toml, 'color = "blue"', 'tools = ["Read"]', 'sandbox_mode = "none"', "model = 5"),
        *each(toml, "nickname_candidates = []", "model = ["),
    ],
}
STOPPING_OPENCODE = (
    "color: blue",
    "color: #ff0000",
    "tools: Read, Grep",
    "mode: other",
    "permission: {edit: no}",
    "steps: 0",
    "tools: {write: no}",
    'temperature: "1"',
    "hidden: maybe",
    "vibe: a: b\npermission: {edit: deny}",
)
