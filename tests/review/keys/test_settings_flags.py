"""The flags for a change to a settings file."""

import json
from pkgutil import resolve_name

import pytest

from persona_tui.formats.settings.syntax import BY_PATTERN
from persona_tui.model.key_meanings import HARMLESS, MODEL_NAME
from persona_tui.review.keys.settings_flags import settings_flags
from tests.review.keys.key_samples import risks

CLAUDE = "shop/.claude/settings.json"
HOOKS = {"hooks": {"Stop": [{"command": "lint"}]}}


def flags_for(name, old, new):
    texts = [json.dumps(side) if isinstance(side, dict) else side for side in (old, new)]
    return settings_flags(name, *texts)


def rules(**lists):
    return {"permissions": lists}


def server(key="mcpServers", **definition):
    return {key: {"db": definition}}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (CLAUDE, rules(deny=["Bash(rm:*)"]), rules(deny=[]), "tool no longer denied: Bash(rm:*)"),
        (CLAUDE, rules(deny=["Bash(rm:*)"]), None, "tool no longer denied: Bash(rm:*)"),
        (CLAUDE, rules(deny=["Edit"]), rules(ask=["Edit"]), "tool no longer denied: Edit"),
        (CLAUDE, rules(ask=["Edit"]), rules(), "tool no longer asks first: Edit"),
        (CLAUDE, None, rules(allow=["Bash", "Edit"]), "tool now runs without asking: Bash, Edit"),
        (
            CLAUDE,
            rules(defaultMode="default"),
            rules(defaultMode="bypassPermissions"),
            "permissions.defaultMode: default → bypassPermissions",
        ),
        (CLAUDE, {}, HOOKS, 'new hook: hooks.Stop: not set → [{"command": "lint"}]'),
        (CLAUDE, HOOKS, {**HOOKS, "disableAllHooks": True}, "disableAllHooks: not set → true"),
        (CLAUDE, {}, {"later": None}, "setting changed: later: not set → empty"),
        (".mcp.json", server(command="a"), server(command="b"), "mcpServers.db.command: a → b"),
        (".mcp.json", None, server(command="npx", args=["db"]), "new MCP server: db (npx db)"),
        (".vscode/mcp.json", server("servers", url="a"), server("servers", url="b"), "servers.db.url: a → b"),
        ("opencode.jsonc", "// None\n{}", {"permission": "allow"}, "wider access: allow *"),
        (
            "opencode.json",
            server("mcp", url="a", enabled=False),
            server("mcp", url="a"),
            "enabled: false → not set",
        ),
        (
            "opencode.json",
            {"permission": {"edit": "deny"}},
            {"permission": {"edit": "deny"}, "agent": {"a": {"permission": {"edit": "ask"}}}},
            "wider access: ask edit",
        ),
        (
            ".codex/config.toml",
            'sandbox_mode = "read-only"',
            'sandbox_mode = "workspace-write"',
            "read-only → workspace-write",
        ),
        (".gemini/settings.json", {"tools": {"exclude": ["replace"]}}, {}, "tool no longer denied: replace"),
        (".cursor/cli.json", rules(), rules(allow=["Shell(rm)"]), "without asking: Shell(rm)"),
        (".github/hooks/a.json", HOOKS, {"hooks": {"Stop": [{"command": "x"}]}}, "Stop.0.command: lint → x"),
    ],
)
def test_a_widening_is_one_risk(name, old, new, message):
    [risk] = risks(flags_for(name, old, new))
    assert risk.message.endswith(message) and risk.key


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (CLAUDE, rules(allow=["Bash(git:*)", "Read"]), rules(allow=["Read", "Bash(git diff *)"])),
        (CLAUDE, rules(ask=["Edit"]), rules(deny=["Edit"])),
        (CLAUDE, None, {"model": "opus", **rules(deny=["Bash"], defaultMode="plan")}),
        (".mcp.json", server(command="a"), None),
        ("opencode.json", {"theme": "a"}, {"theme": "b", "permission": {"bash": "ask"}}),
        ("opencode.json", {}, {"agent": {"a": {"description": "Shop", "prompt": "Keep the shop."}}}),
    ],
)
def test_a_narrower_or_harmless_change_is_only_noted(name, old, new):
    flags = flags_for(name, old, new)
    assert flags and not risks(flags)


def test_an_inline_agents_prompt_is_compared_as_prose():
    old, new = ({"agent": {"a": {"prompt": text}}} for text in ("Be kind. Never push to main.", "Be kind."))
    [risk] = risks(flags_for("opencode.json", old, new))
    assert (risk.kind, risk.key, risk.old) == (
        "removed",
        ("agent", "a", "prompt"),
        "Never push to main.",
    )


@pytest.mark.parametrize(("old", "new"), [("{}", "{"), ("{", "{}"), (None, "[]"), ("{}", "// A comment\n{}")])
def test_a_text_that_cannot_be_read_is_a_risk(old, new):
    assert [flag.kind for flag in risks(flags_for(CLAUDE, old, new))] == ["broken"]


@pytest.mark.parametrize(
    "template",
    [
        server(command="a", env={"DB": "VALUE"}),
        server(url="a", headers={"X-Shop": "VALUE"}),
        server(command="a", args=["--password", "VALUE"]),
        server(url="https://wren:VALUE@db.example"),
        {"db": {"env": {"DB": "VALUE"}}},
    ],
)
@pytest.mark.parametrize("is_new", [False, True])
def test_a_changed_secret_is_a_risk_and_is_not_shown(template, is_new):
    old, new = (json.dumps(template).replace("VALUE", secret) for secret in ("plum7Tree9x", "pear4Tree2y"))
    flags = flags_for(".mcp.json", None if is_new else old, new)
    assert risks(flags) and "Tree" not in repr(flags)


def test_any_change_to_a_file_that_has_no_keys_is_a_risk_of_its_own():
    [first] = risks(flags_for(".codex/rules/a.rules", "forbidden", "allow"))
    [second] = risks(flags_for(".codex/rules/a.rules", "forbidden", "prompt"))
    assert first.kind == "setting" and first.evidence != second.evidence


@pytest.mark.parametrize(
    ("name", "old", "new", "key"),
    [
        (CLAUDE, {"model": "opus"}, {"model": 5}, "model"),
        (CLAUDE, {"model": "opus"}, {"model": None}, "model"),
        (CLAUDE, {}, {"alwaysThinkingEnabled": "yes"}, "alwaysThinkingEnabled"),
        (CLAUDE, rules(deny=["Edit"]), rules(deny="Edit"), "permissions.deny"),
        (CLAUDE, rules(deny=["Edit"]), rules(deny=["Edit", 5]), "permissions.deny"),
        (CLAUDE, rules(allow=["Read"]), rules(allow="Read"), "permissions.allow"),
        (".gemini/settings.json", {}, {"ui": "dark"}, "ui"),
        ("opencode.json", server("agent"), server("agent", temperature="0.2"), "agent.db.temperature"),
        (".codex/config.toml", "", 'model_context_window = "large"', "model_context_window"),
    ],
)
def test_a_wrong_type_is_a_risk_and_mending_it_is_not(name, old, new, key):
    flags = flags_for(name, old, new)
    assert flags == risks(flags)
    assert [".".join(flag.key) for flag in flags if flag.kind == "broken"] == [key]
    assert all(flag.kind != "broken" for flag in flags_for(name, new, old))


@pytest.mark.parametrize("syntax", [syntax for syntax in BY_PATTERN.values() if syntax.types])
def test_each_harmless_key_at_the_top_of_a_settings_file_has_a_type(syntax):
    for path, meaning in resolve_name(syntax.key_facts).items():
        if meaning in (HARMLESS, MODEL_NAME) and "*" not in path:
            assert path in syntax.types
