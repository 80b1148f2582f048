"""A project with every kind of instruction file. Each text that might be sent holds a marker."""

import re

_MARKER = re.compile(r"MARK-([\w-]*\w)")
_AGENT = (
    "---\nname: helper\ndescription: Helps.\n{}---\nMARK-body <!-- MARK-body-comment --> @docs/never.md\n"
)
_CODEX_AGENT = 'name = "helper"\ndescription = "Helps."\n{}developer_instructions = "MARK-body"\n'
AGENT_PATHS = {
    "claude": ".claude/agents/helper.md",
    "copilot": ".github/agents/helper.agent.md",
    "opencode": ".opencode/agents/helper.md",
    "gemini": ".gemini/agents/helper.md",
    "codex": ".codex/agents/helper.toml",
    "cursor": ".cursor/agents/helper.md",
}
AGENT_KEYS = {
    "claude": "skills: [style, manual, ship]\n",
    "copilot": "skills: [style]\ninclude-custom-instructions: true\n",
}
TASK = "MARK-task"

_CLAUDE_MD = """\
---
note: MARK-front
---
MARK-claude

<!-- MARK-block
more -->

Text <!-- MARK-inline --> and @docs/hop1.md, then `@docs/never.md` and @docs/missing.md for @alice.

```
<!-- MARK-fenced -->
@docs/never.md
```

- **@docs/bold.md**
- (@docs/bracket.md)

MARK-claude-end
"""
FILES = {
    "CLAUDE.md": _CLAUDE_MD,
    ".claude/CLAUDE.md": "MARK-dot-claude\r\n",
    "AGENTS.md": "MARK-agents\n\n<!-- MARK-agents-comment -->\n",
    "GEMINI.md": "MARK-gemini @docs/hop1.md and `@docs/never.md`\nMARK-gemini-end\n",
    ".github/copilot-instructions.md": "MARK-copilot\n",
    ".github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\nMARK-all\n",
    ".github/instructions/python.instructions.md": "---\napplyTo: '**/*.py'\n---\nMARK-python\n",
    ".claude/rules/always.md": "MARK-rule\n",
    ".claude/rules/source.md": "---\npaths: ['src/*.{ts,js}']\n---\nMARK-source\n",
    ".claude/skills/style/SKILL.md": "---\nname: style\ndescription: Styles.\n---\nMARK-skill\n",
    ".claude/skills/manual/SKILL.md": "---\ndisable-model-invocation: true\n---\nMARK-manual\n",
    ".claude/commands/ship.md": "---\ndescription: Ships.\n---\nMARK-command\n",
    "opencode.json": '{"instructions": ["docs/**/list*.md"]}',
    "src/CLAUDE.md": "MARK-nested\n",
    "src/AGENTS.md": "MARK-nested\n",
    "docs/hop1.md": "MARK-hop1 @hop2.md\n",
    "docs/hop2.md": "MARK-hop2 @hop1.md @hop3.md\n",
    **{f"docs/hop{hop}.md": f"MARK-hop{hop} @hop{hop + 1}.md\n" for hop in range(3, 11)},
    **{f"docs/{name}.md": f"MARK-{name}\n" for name in ("never", "bold", "bracket", "listed")},
}


def agent_file(runtime, keys=""):
    """Return the agent `helper`, as a path and its text."""
    template = _CODEX_AGENT if runtime == "codex" else _AGENT
    return {AGENT_PATHS[runtime]: template.format(keys)}


def markers(text):
    return _MARKER.findall(text)


def markers_by_role(messages):
    """Return each role with its markers in order. Messages in a row from one role count as one."""
    result = []
    for message in messages:
        names = markers(message["content"])
        if result and result[-1][0] == message["role"]:
            result[-1][1].extend(names)
        elif names:
            result.append((message["role"], names))
    return [(role, " ".join(names)) for role, names in result]
