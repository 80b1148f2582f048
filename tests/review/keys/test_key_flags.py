"""Outside the prose, a changed key is harmless, narrower, or a risk."""

import pytest

from persona_tui.review.find_flags import flags_between
from tests.review.keys.key_samples import (
    BASTION,
    CARD,
    CLAUDE,
    CODEX,
    COMMAND,
    COPILOT,
    CURSOR,
    ETHOS,
    GEMINI,
    MISSY,
    MODELFILE,
    OPENCODE,
    PROMPT_FILE,
    RULE,
    SKILL,
    document_at,
    flags_for,
    keys_shown,
    risks,
    text_with,
    with_keys,
)

HOOK = "hooks: {PreToolUse: [{hooks: [{type: command, command: guard}]}]}"
PUSH_DENIED = 'permission: {bash: {"*": allow, "git push*": deny}}'
CODEX_SERVER = '[mcp_servers.db]\ncommand = "db"\n'
TIER = "bastion: {{weight: 0.5, privacy_tier: {}}}"


def lorebook(**keys):
    return {"character_book": {"entries": [{"keys": ["safe"], "content": "Never open it.", **keys}]}}


WIDER = [
    (OPENCODE, PUSH_DENIED, PUSH_DENIED.replace("deny", "allow"), "permission"),
    (OPENCODE, PUSH_DENIED, 'permission: {bash: {"*": allow}}', "permission"),
    (OPENCODE, PUSH_DENIED, 'permission: {bash: {"git push*": deny, "*": allow}}', "permission"),
    (OPENCODE, 'permission: {"*": allow, edit: deny}', 'permission: {edit: deny, "*": allow}', "permission"),
    (OPENCODE, "", "permission: {external_directory: allow}", "permission"),
    (OPENCODE, "permission: {edit: deny}", "permission: {edit: deny, webfetch: allow}", "permission"),
    (OPENCODE, "permission: {db_drop: ask}", "permission: {db_drop: allow}", "permission"),
    (
        OPENCODE,
        'permission: {skill: {"*": deny}}',
        'permission: {skill: {"*": deny, ship: allow}}',
        "permission",
    ),
    (
        OPENCODE,
        "permission: {bash: deny}",
        'permissions: [{action: shell, resource: "*", effect: deny}]',
        "permission",
    ),
    (OPENCODE, "tools: {bash: false}", "tools: {bash: true}", "tools"),
    (OPENCODE, "disable: true", "", "disable"),
    (OPENCODE, "steps: 5", "steps: 50", "steps"),
    (CLAUDE, "mcpServers: [{db: {command: a}}]", "mcpServers: [{db: {command: b}}]", "mcpServers"),
    (
        CLAUDE,
        "mcpServers: [{db: {command: a, args: [x, y]}}]",
        "mcpServers: [{db: {command: a, args: [y, x]}}]",
        "mcpServers",
    ),
    (CLAUDE, "mcpServers: [db]", "mcpServers: [{db: {command: a}}]", "mcpServers"),
    (CLAUDE, "isolation: worktree", "", "isolation"),
    (CLAUDE, "", "omitClaudeMd: true", "omitClaudeMd"),
    (CLAUDE, "tools: Bash(git diff:*)", "tools: Bash(git:*)", "tools"),
    (CLAUDE, "tools: mcp__gh__get_issue", "tools: mcp__gh", "tools"),
    (CLAUDE, "disallowedTools: Bash, Edit", "disallowedTools: Edit", "disallowedTools"),
    (CLAUDE, "permissionMode: plan", "", "permissionMode"),
    (CLAUDE, "summary: &t [Read]\ntools: *t", "summary: &t [Read, Bash]\ntools: *t", "tools"),
    (CLAUDE, "metadata: &m {tools: Read}\n<<: *m", "metadata: &m {tools: Bash}\n<<: *m", "tools"),
    (CLAUDE, "tools: Read", "tools: Read\ntools: Bash", "tools"),
    (CLAUDE, "color: red\ntools: Read", "color: red --- blue\ntools: Read", "tools"),
    (CLAUDE, HOOK, "", "hooks"),
    (COPILOT, "", HOOK, "hooks"),
    (
        COPILOT,
        "mcp-servers: {db: {url: 'https://a.example'}}",
        "mcp-servers: {db: {url: 'https://b.example'}}",
        "mcp-servers",
    ),
    (COPILOT, "agents: [Plan]", "agents: [Plan, Ship It]", "agents"),
    (COPILOT, "tools: [execute/runTests]", "tools: [execute]", "tools"),
    (COPILOT, "tools: [read]", "tools: [read, execute/readFile]", "tools"),
    (COPILOT, "tools: [gh/get_issue]", "tools: [gh/*]", "tools"),
    (GEMINI, "mcp_servers: {db: {command: a}}", "mcp_servers: {db: {command: b}}", "mcp_servers"),
    (GEMINI, "", "max_turns: 90", "max_turns"),
    (CURSOR, "readonly: true", "readonly: false", "readonly"),
    (CODEX, CODEX_SERVER + 'enabled_tools = ["get"]', CODEX_SERVER, "mcp_servers"),
    (CODEX, "[mcp_servers.db]\nenabled = false", "", "mcp_servers"),
    (CODEX, 'approval_policy = "on-request"', 'approval_policy = "never"', "approval_policy"),
    (CODEX, 'sandbox_mode = "read-only"', "", "sandbox_mode"),
    (SKILL, "allowed-tools: Read", "allowed-tools: Read Bash", "allowed-tools"),
    (COMMAND, "", "allowed-tools: Bash(git:*)", "allowed-tools"),
    (PROMPT_FILE, "", "tools: [execute]", "tools"),
    (BASTION, TIER.format("local-only"), TIER.format("cloud-ok"), "bastion"),
    (BASTION, TIER.format("local-only") + "\ntools: [a]", TIER.format("local-only") + "\ntools:", "tools"),
    (
        MISSY,
        "capabilities: {fs_reach: {read: [/srv/a]}}",
        "capabilities: {fs_reach: {read: [/srv]}}",
        "capabilities",
    ),
    (ETHOS, "fs_reach.read: /srv", "fs_reach.read: /srv/../etc", "fs_reach.read"),
    (ETHOS, "safety:\n  approvalMode: manual", "safety:\n  approvalMode: off", "safety"),
    (ETHOS, "budgetCapUsd: 2", "budgetCapUsd: 20", "budgetCapUsd"),
]


@pytest.mark.parametrize(("name", "old", "new", "key"), WIDER)
def test_wider_access_is_a_risk_at_its_key(name, old, new, key):
    understood = [flag for flag in risks(flags_for(name, old, new)) if flag.kind in ("access", "hook")]
    assert key in {path[0] for path in keys_shown(understood)}
    assert {flag.stakes.name for flag in understood} == {"ACCESS"}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (CLAUDE, "", "initialPrompt: Ship it", "initialPrompt: not set → Ship it"),
        (CLAUDE, "later: {a: {b: 1, c: 2}}", "later: {a: {b: 3, c: 2}}", "later.a.b: 1 → 3"),
        (RULE, "", "paths: [docs/**]", "paths: not set → docs/**"),
        (RULE, "paths: ['**', '!a']", "paths: ['!a', '**']", "paths: **, !a → !a, **"),
        (OPENCODE, "permission: {bash: deny}", "permission: {bash: dney}", "permission.bash: deny → dney"),
        (OPENCODE, "prompt: '{file:a.md}'", "prompt: '{file:b.md}'", "prompt: {file:a.md} → {file:b.md}"),
        (MODELFILE, "", "TEMPLATE {{ .Prompt }}", "TEMPLATE: not set → {{ .Prompt }}"),
        (MODELFILE, "", "MESSAGE system Be bold.", "MESSAGE: not set → system: Be bold."),
        (MODELFILE, "ADAPTER ./a", "ADAPTER ./b", "ADAPTER: ./a → ./b"),
        (CARD, lorebook(enabled=True), lorebook(enabled=False), "entries.0.enabled: true → false"),
        (CARD, {}, {"extensions": {"world": "Other"}}, "data.extensions.world: not set → Other"),
        (
            ETHOS,
            "safety:\n  denyRules:\n    - rm",
            "safety:\n  denyRules:\n    - ls",
            "denyRules: - rm → - ls",
        ),
        (
            MISSY,
            "capabilities: {memory_scope: a}",
            "capabilities: {memory_scope: b}",
            "capabilities.memory_scope: a → b",
        ),
    ],
)
def test_a_key_that_is_not_understood_is_shown_before_and_after(name, old, new, message):
    [flag] = [flag for flag in flags_for(name, old, new) if flag.kind == "setting"]
    assert flag.is_risk and flag.message.endswith(message)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (CLAUDE, "permissionMode: bypassPermissions", "permissionMode: default"),
        (CLAUDE, "tools: mcp__gh", "tools: mcp__gh__get_issue"),
        (CLAUDE, "tools: Bash", "tools: Bash(git:*)"),
        (CLAUDE, "", "tools: Read"),
        (CLAUDE, "", "maxTurns: 5"),
        (CLAUDE, "", "disallowedTools: Bash"),
        (CLAUDE, "mcpServers: [a, {b: {command: b}}]", "mcpServers: [a]"),
        (COPILOT, "tools: [gh/*, execute]", "tools: [gh/get_issue, execute/runTests]"),
        (OPENCODE, "", 'permission: {bash: {"*": deny, "git diff*": allow}}'),
        (OPENCODE, PUSH_DENIED.replace("deny", "ask"), PUSH_DENIED),
        (CURSOR, "", "readonly: true"),
        (CODEX, "", 'sandbox_mode = "read-only"'),
        (ETHOS, "fs_reach.read: /srv", "fs_reach.read: /srv/shop"),
    ],
)
def test_narrower_access_is_a_note_that_says_so(name, old, new):
    assert [(flag.severity, flag.title) for flag in flags_for(name, old, new)] == [("note", "narrower")]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (CLAUDE, "tools: Read, Task", "tools: [Agent, Read]"),
        (CLAUDE, "tools: Bash(git:*)", "tools: Bash(git *)"),
        (CLAUDE, "color: red\nown: [a, b]", "color: blue\nown: b, a"),
        (
            COPILOT,
            "tools: [codebase, editFiles, fetch]",
            "tools: [web/fetch, search/codebase, edit/editFiles]",
        ),
        (
            COPILOT,
            "tools: [runCommands, todos]",
            "tools: [execute/runInTerminal, read/terminalSelection, todo]",
        ),
        (COPILOT, "", "handoffs: [{label: Go, agent: Plan, prompt: Plan it., send: true}]"),
        (GEMINI, "tools: [search_file_content]\ntemperature: 1", "tools: [grep_search]\ntemperature: 0.2"),
        (
            OPENCODE,
            "permission: {edit: deny, bash: ask}",
            "permission: {bash: ask, edit: deny}\ntemperature: 1",
        ),
        (OPENCODE, "tools: {bash: false}", "permission: {bash: deny}"),
        (CODEX, 'model = "a"', 'model = "b"\nmodel_reasoning_effort = "high"'),
        (MODELFILE, "PARAMETER temperature 1", "PARAMETER temperature 0.5"),
        (MISSY, "tone: [dry]", "tone: [warm]\nprofile: {traits: {humour: 0.9}}"),
        (CARD, {"first_mes": "Hi."}, {"first_mes": "Never mind the stairs.", **lorebook()}),
        (ETHOS, "display.emoji: a", "voice.call_style: orb"),
    ],
)
def test_a_harmless_change_or_another_spelling_is_only_noted(name, old, new):
    flags = flags_for(name, old, new)
    assert flags and not risks(flags)


def test_many_new_tools_are_one_risk_with_a_part_for_each():
    [flag] = flags_for(CLAUDE, "tools: Read", "tools: Read, Bash, Edit")
    assert (flag.message, flag.key, flag.field) == (
        "new tool: Bash, Edit",
        ("tools",),
        "capabilities.toolset",
    )
    assert [part.message for part in flag.parts] == ["new tool: Bash", "new tool: Edit"]


def test_another_risk_hides_no_tools_that_a_default_gives():
    old = TIER.format("local-only") + "\ntools: [a]"
    flags = flags_for(BASTION, old, TIER.format("cloud-ok") + "\ntools:")
    assert {(flag.is_risk, flag.key[0]) for flag in flags} == {(True, "tools"), (True, "bastion")}


def test_a_change_at_the_end_of_a_long_value_is_in_view():
    [flag] = flags_for(CLAUDE, f"later: {'a' * 500} safe", f"later: {'a' * 500} wild")
    assert "safe →" in flag.message and flag.message.endswith("wild")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (OPENCODE, "---\n", "\n---\n"),
        (OPENCODE, "Shop", '"Shop'),
        (COPILOT, "Shop", "Use: shop"),
        (CLAUDE, "---\n", "\n---\n"),
        (CLAUDE, "description: Shop\n", ""),
        (CLAUDE, "color: red", "color: blue\ncolor: red"),
        (SKILL, "Shop", "Use: shop\nallowed-tools: Bash"),
        (MISSY, "name: Wren", "name: 42"),
        (ETHOS, "color: red", "color: red\r"),
    ],
)
def test_keys_that_the_runtime_may_stop_reading_are_a_risk(name, old, new):
    text = text_with(name, "color: red")
    assert risks(flags_between(document_at(name, text), document_at(name, text.replace(old, new, 1))))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (CARD, {"system_prompt": "Never open the safe."}, {"system_prompt": ""}),
        (CARD, lorebook(), {}),
        (OPENCODE, "prompt: Never open the safe.", "prompt: Be kind."),
        (BASTION, TIER.format("cloud-ok") + "\nscope: Never open the safe.", TIER.format("cloud-ok")),
    ],
)
def test_text_for_the_model_outside_the_prompt_is_compared_as_prose(name, old, new):
    assert [flag.kind for flag in risks(flags_for(name, old, new))] == ["removed"]


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        (CLAUDE, "permissionMode: bypassPermissions"),
        (CLAUDE, "mcpServers: [{db: {command: db}}]"),
        (CLAUDE, HOOK),
        (COPILOT, "hooks: [{command: a}]"),
        (COPILOT, "mcp-servers: {db: {url: 'https://a.example'}}"),
        (GEMINI, "mcp_servers: {db: {command: db}}"),
        (CODEX, CODEX_SERVER),
        (CODEX, 'approval_policy = "never"'),
        (SKILL, "allowed-tools: Bash"),
        (SKILL, "argument-hint: [a] [b]\nallowed-tools: Read, Bash"),
        (COMMAND, HOOK),
    ],
)
def test_a_new_file_that_runs_something_or_stops_the_questions_is_a_risk(name, keys):
    [risk] = risks(flags_between(None, with_keys(name, keys)))
    assert risk.key[0] in keys


@pytest.mark.parametrize(
    ("keys", "note"),
    [("tools: Read, Bash\nlater: 1", "has read, shell"), ("mcpServers: [db]", "has every tool")],
)
def test_any_other_new_agent_gets_a_note_of_what_it_can_do(keys, note):
    [flag] = flags_between(None, with_keys(CLAUDE, keys))
    assert (flag.is_risk, flag.message) == (False, f"new agent: {note}")


@pytest.mark.parametrize(
    ("source", "old", "target", "new", "risk"),
    [
        (COPILOT, "tools: [read]", CURSOR, "tools: [read]", "every tool"),
        (CURSOR, "readonly: true", CLAUDE, "readonly: true", "every tool"),
        (CLAUDE, "tools: Read", COPILOT, "tools: [read, execute]", "shell"),
        (CLAUDE, "tools: Bash(git:*)", COPILOT, "tools: [execute]", "shell without its limit"),
        (CLAUDE, "disallowedTools: Bash", CURSOR, "disallowedTools: Bash", "Bash"),
        (CLAUDE, HOOK, CURSOR, HOOK, "hook removed"),
        (CURSOR, "permissionMode: bypassPermissions", CLAUDE, "permissionMode: bypassPermissions", "bypass"),
        (".agents/skills/wren/SKILL.md", "allowed-tools: Bash", SKILL, "allowed-tools: Bash", "Bash"),
        (CLAUDE, "tools: Read, Grep", GEMINI, "tools: [read_file, grep_search]", None),
        (CLAUDE, "color: red", CURSOR, "color: red", None),
    ],
)
def test_a_moved_agent_is_judged_by_what_it_can_do_there(source, old, target, new, risk):
    messages = [flag.message for flag in risks(flags_between(with_keys(source, old), with_keys(target, new)))]
    if risk is None:
        assert messages == []
    else:
        assert risk in " ".join(messages)


@pytest.mark.parametrize("name", [SKILL, COMMAND])
def test_new_shell_commands_in_a_body_are_one_risk(name):
    old = with_keys(name, "")
    [flag] = flags_between(old, old.with_text(old.text + "\n!`env`\n\n!`id`\n"))
    assert flag.is_risk and [part.new for part in flag.parts] == ["!`env`", "!`id`"]
