"""Agent files that Claude Code does and does not load. The runtime tests check both lists against it."""

WHOLE = "---\nname: NAME\ndescription: d\ntools: Read\n---\nBody.\n"


def agent_text(case, name="scout"):
    """A case is a whole file with NAME in it, or some keys, to which the usual others are added."""
    if "NAME" in case:
        return case.replace("NAME", name)
    usual = {"description": "description: d", "ools": "tools: Read"}
    lines = [f"name: {name}", case, *(line for word, line in usual.items() if word not in case)]
    return "---\n" + "".join(f"{line}\n" for line in lines if line) + "---\nBody.\n"


LOADING = [
    *(
        "# no tools",
        "tools: Read Bash",
        "tools: [Read Bash]",
        "tools: []",
        "tools:",
        'tools: "*"',
        "tools: *",
    ),
    *("tools: read, Grep", "tools: Bash(git:*), Read", "tools: Read, Task", "tools: Read, Agent(a, b)"),
    *("tools: LS, MultiEdit, KillShell, Read", "tools: Read, AskUserQuestion", "tools: Read\n  Grep"),
    *("tools: Grep, Glob, Edit, Write, NotebookEdit, WebFetch, WebSearch", "tools:\n  - Read\n  - Bash"),
    *(
        "disallowedTools: Bash",
        "disallowedTools: Write Edit\ntools: Read, Write, Edit",
        'disallowedTools: "*"',
    ),
    *("disallowedTools: Bash(rm:*)\ntools: Read, Bash, Grep", "disallowedTools: Read\ntools: Read"),
    *("memory: project", "memory: user\ntools: []", "memory: local\ntools: Raed", "memory: Project"),
    *("memory: project\ndisallowedTools: Write\ntools: Grep", "model: sonet", "permissionMode: yolo"),
    *(
        "hooks:",
        "hooks: {}",
        "hooks:\n  Stop: x",
        "hooks:\n  PreToolUse: []",
        "mcpServers: [a]",
        "color: magenta",
    ),
    "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n"
    "        - type: command\n          command: exit",
    *('description: "a -\\x2d- b"', "description: yes", "description: 2024-01-01", "description: 12:30"),
    *("description: Use when: x", "description: Use when: x #b", "description: a\\nb", "description: `a` b"),
    *(
        "description: Use x\n  more",
        "description: [a] b",
        "description: *a*",
        "description: d\ndescription: e",
    ),
    *("description: a: b\ntools: [Read, Grep]", "vibe: a: b", "x: 2025-13-45", "description: >\n  a\n  b"),
    "\ufeff" + WHOLE,
    WHOLE.replace("\n", "\r\n"),
    WHOLE.replace("\n---\n", "\n----\n"),
    WHOLE.replace("\n---\n", "\n ---\n"),
    WHOLE.replace("---\n", "--- \n\n", 1),
    WHOLE.replace("NAME", "NAME The Second"),
    WHOLE.replace("Body.", "\n  Body.\n\n---\n\n$ARGUMENTS <!-- c -->\n"),
]

FAILING = [
    ("description: Reviews code --- carefully", "early-end"),
    ('description: "a --- b"', "early-end"),
    ("description: |\n  a\n  ---\n  b", "early-end"),
    ("# a --- b", "early-end"),
    *((f"description: {value}", "wrong-type") for value in ("42", "true", "1e3", "0x1F", "[a]", "{a: b}")),
    *((f"description: {value}", "missing-description") for value in ("null", '""')),
    ('description: Use: x\n<example>\nuser: "a"\n</example>', "invalid-yaml"),
    *(
        (f"description: {value}", "invalid-yaml")
        for value in ("x\n  more: y", '"a" b', '"a', "- a", '"a\nb"')
    ),
    ("description: |\n  a\nvibe: a: b", "invalid-yaml"),
    ("x2: a: b", "invalid-yaml"),
    *(
        (f"tools: {value}", "unknown-tool")
        for value in ("Raed", "LS", "All tools", "AskUserQuestion", "read_file")
    ),
    ("tools: {read: true}", "wrong-type"),
    ("tools: |\n  - Read\n  - Grep", "wrong-type"),
    ("allowedTools: Read", "misspelt-key"),
    *((f"hooks:{value}", "bad-hooks") for value in (" x", " []", "\n  PreToolUse:\n    - command: x")),
    (WHOLE.replace("NAME", "123 # NAME"), "wrong-type"),
    (WHOLE.replace("NAME", "-NAME"), "agent-name"),
    (WHOLE.replace("NAME", "a:NAME"), "agent-name"),
    (WHOLE.replace("NAME", "NAME" + "x" * 256), "agent-name"),
    ("\n" + WHOLE, "leading-blank"),
    (WHOLE.removeprefix("---\n"), "no-front-matter"),
    ("You are NAME.\n", "no-front-matter"),
    (WHOLE.replace("\n---\n", "\n"), "syntax"),
]

AWKWARD_TEXTS = [
    *(
        "Reviews code --- carefully",
        "a ------- b",
        "---",
        "a\n---\nb",
        "a\n\n  b\nuser: c",
        "42",
        "true",
        "1e3",
    ),
    *(
        "0o7",
        ".inf",
        "~",
        "Use when: x",
        "a #b",
        '"a" b',
        "it's",
        "[a]",
        "{a}",
        "- a",
        "*a*",
        "| a",
        "a:",
        "!a b",
    ),
    *("C:\\temp", "Zoë 🦀 雨", "a\tb", " a ", "a\u2028b", "<example>\nuser: hi\n</example>"),
]
