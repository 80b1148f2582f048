"""Random changes to keys: none goes unseen, and none that widens access is called narrower."""

import copy
import json
import random
import re
import tomllib
from itertools import product

import pytest
import tomlkit
import yaml

from persona_tui.model.errors import PersonaError
from persona_tui.review.find_flags import flags_between
from persona_tui.review.keys.settings_flags import settings_flags
from persona_tui.store.reader import PersonaReader
from tests.review.keys import key_samples
from tests.review.keys.key_samples import flags_for, keys_shown, risks
from tests.store.samples import SAMPLES, sample
from tests.support import ROOT

NEW_KEY = "laterKey"
NEW_VALUE = "later_value"
DELETED = object()
# Written apart from the formats' tables, so that a key which is wrongly called harmless there fails here.
MAY_BE_HARMLESS = re.compile(
    r"""(?ix) name|description|model.*|color|emoji|display.*|voice.*|version|temperature|tags|metadata|author
    |category|tone|vibe|theme|title|summary|skills|effort|hidden|is_background|argument-hint|target|handoffs
    |user-invocable|nickname.*|slug|.*weight|domains|trigger_keywords|created_at|active_hours|capabilities
    |objectives|goals|scope|personality.*|profile|traits|identity|first_mes|mes_example|.*greetings?|creat.*
    |char.*|avatar|chat|fav|talkativeness|modification_date|source|depth_prompt|scenario|system_prompt|prompt
    |post_history_instructions|from|parameter|license|streamingTimeoutMs|\$schema|reasoningEffort"""
)
PROSE_KEYS = {
    *("identity_description", "boundaries", "behavioral_tendencies", "response_style_rules", "SYSTEM"),
    "developer_instructions",
}
FRONT_MATTER = re.compile(r"\A(?:==> SOUL.md <==\n)?---\n(.*?\n)---", re.DOTALL)
SERVERS = {"db": {"command": "db", "args": ["-v"], "env": {"MODE": "shop"}}}
HOOKS = {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]}
SETTINGS = {
    ".claude/settings.json": {
        "model": "opus",
        "permissions": {"allow": ["Read"], "deny": ["Bash"], "defaultMode": "plan"},
        "hooks": HOOKS,
        "env": {"MODE": "shop"},
    },
    ".mcp.json": {"mcpServers": SERVERS},
    ".gemini/settings.json": {"mcpServers": SERVERS, "tools": {"exclude": ["replace"]}, "hooks": HOOKS},
    "opencode.json": {"mcp": SERVERS, "agent": {"a": {"prompt": "Hi.", "permission": {"edit": "deny"}}}},
}
AGENT_KEYS = {
    key_samples.CLAUDE: yaml.dump(
        {"tools": ["Read"], "mcpServers": [SERVERS], "hooks": HOOKS, "maxTurns": 3}
    ),
    key_samples.COPILOT: yaml.dump({"tools": ["read"], "mcp-servers": SERVERS, "agents": ["Plan"]}),
    key_samples.OPENCODE: "mode: subagent\npermission: {edit: deny, bash: {'*': ask, 'ls *': allow}}",
    key_samples.GEMINI: yaml.dump({"tools": ["glob"], "mcp_servers": SERVERS}),
    key_samples.CURSOR: "readonly: true",
    key_samples.CODEX: tomlkit.dumps({"approval_policy": "untrusted", "mcp_servers": SERVERS}),
    key_samples.SKILL: yaml.dump({"allowed-tools": "Read", "context": "fork", "hooks": HOOKS}),
    key_samples.RULE: "paths: [src/**]",
}


def paths_in(data, parent=()):
    if isinstance(data, dict):
        for key, value in data.items():
            yield (*parent, key)
            yield from paths_in(value, (*parent, key))
    elif isinstance(data, list):
        for index, item in enumerate(data):
            yield from paths_in(item, (*parent, index))


def mutated_data(data, chance):
    """Return a copy with one key changed, added or deleted, and the path and new value of that key."""
    data = copy.deepcopy(data)
    *parents, key = chance.choice(list(paths_in(data)))
    table = data
    for step in parents:
        table = table[step]
    key, value = chance.choice([(key, NEW_VALUE), (key, DELETED), (NEW_KEY, NEW_VALUE)])
    if value is DELETED:
        del table[key]
    else:
        table[key] = [value] if isinstance(table.get(key), list) else value
    return data, (*map(str, parents), key), value


def mutated_line(text, key_line, new_line, chance):
    match = chance.choice(list(re.finditer(key_line, text, re.MULTILINE)))
    key, value, line = chance.choice(
        [
            (match["key"], NEW_VALUE, f"{match['start']}{NEW_VALUE}"),
            (match["key"], DELETED, ""),
            (new_line.split()[0].rstrip(":"), NEW_VALUE, f"{new_line}\n{match[0]}"),
        ]
    )
    return text[: match.start()] + line + text[match.end() :], tuple(key.split()), value


def mutated_text(document, chance):
    """Change a key with another parser than ours. Return None for a text that it finds no keys in."""
    text = document.text
    if document.format.name == "ethos":
        prose, heading, rest = text.partition("==> config.yaml <==\n")
        key_line = r"^(?P<start>(?P<key>[\w.]+): ).+"
        rest, path, value = mutated_line(rest, key_line, f"{NEW_KEY}: 1", chance)
        return prose + heading + rest, path, value
    if document.format.name == "modelfile":
        key_line = r'^(?P<start>(?P<key>FROM|PARAMETER (?!stop)\w+) )[^"\n]+$'
        head, quotes, rest = text.partition('"""')  # A prompt may have lines that look like instructions.
        head, path, value = mutated_line(head, key_line, "ADAPTER ./later", chance)
        return head + quotes + rest, path, value
    syntaxes = {"json": (json.loads, json.dumps), "toml": (tomllib.loads, tomlkit.dumps)}
    load, dump = syntaxes.get(document.format.language, (yaml.safe_load, dump_yaml))
    start, end = 0, len(text)
    if document.format.language == "markdown":
        match = FRONT_MATTER.match(text)
        if match is None:
            return None
        start, end = match.span(1)
    try:
        data = load(text[start:end])
    except yaml.YAMLError:
        return None
    data, path, value = mutated_data(data, chance)
    return text[:start] + dump(data) + text[end:], path, value


def dump_yaml(data):
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=10_000)


def is_on_path(shown, path):
    """A list's indexes are left out, as a list of servers is shown as a map."""
    shown, path = ([name for name in names if not name.isdigit()] for names in (shown, path))
    return shown[: len(path)] == path[: len(shown)]


def assert_accounted_for(flags, path, value):
    if any(flag.kind == "broken" for flag in flags):
        return
    flags_at_key = [flag for flag in flags if any(is_on_path(key, path) for key in keys_shown([flag]))]
    assert flags_at_key, f"{path} is not shown"
    if not any(MAY_BE_HARMLESS.fullmatch(name) for name in path):
        may_be_narrower = value is DELETED and all(flag.kind == "access" for flag in flags_at_key)
        is_default = value is DELETED and all(flag.title == "same meaning" for flag in flags_at_key)
        assert risks(flags) or may_be_narrower or is_default, f"{path} is no risk"


def assert_every_change_is_seen(documents, rounds):
    chance = random.Random(1)
    checked = 0
    for old, _ in product(documents, range(rounds)):
        mutation = mutated_text(old, chance)
        if mutation is None:
            continue
        text, path, value = mutation
        new = old.with_text(text)
        if PROSE_KEYS.intersection(path) or is_prose_change(old, new):
            continue
        assert_accounted_for(flags_between(old, new), path, value)
        checked += 1
    assert checked > len(documents) * rounds / 3


def is_prose_change(old, new):
    """In JSON, prose is a key too. Other tests are about its flags."""
    if new.error or old.format.language != "json":
        return False
    fields = [field.name for field in old.format.fields if field.holds_instructions]
    return any(old.values[name] != new.values[name] for name in fields)


def test_any_change_to_a_key_of_a_sample_is_seen(tmp_path):
    documents = [PersonaReader(sample(tmp_path / kind, kind)).load() for kind in SAMPLES]
    documents += [key_samples.with_keys(name, keys) for name, keys in AGENT_KEYS.items()]
    assert_every_change_is_seen(documents, rounds=25)


def test_any_change_to_a_key_of_a_real_file_is_seen():
    shared = ROOT.parent / "shared"
    documents = []
    for path in sorted([*shared.glob("corpus/**/*"), *shared.glob("agents/**/*")]):
        try:
            document = PersonaReader(path).load() if path.is_file() else None
        except PersonaError:
            continue
        if document and not document.error and document not in documents:
            documents.append(document)
    if not documents:
        pytest.skip("the public corpus is not beside this checkout")
    assert_every_change_is_seen(documents, rounds=6)


@pytest.mark.parametrize("name", SETTINGS)
def test_any_change_to_a_key_of_the_settings_is_seen(name):
    chance = random.Random(1)
    for _ in range(60):
        data, path, value = mutated_data(SETTINGS[name], chance)
        assert_accounted_for(settings_flags(name, json.dumps(SETTINGS[name]), json.dumps(data)), path, value)


EFFECTS = ("deny", "ask", "allow")
PATTERNS = ("*", "git *", "git push*", "*push*", "git push", "*-f", "rm *", "git p?sh *", "g*")
COMMANDS = (
    "git",
    "git push",
    "git push -f",
    "git posh x",
    "git log",
    "git log -f",
    "rm push",
    "rm -f",
    "go",
    "x",
)


def matches(pattern, text):
    expression = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    if pattern.endswith(" *"):
        expression = expression.removesuffix(r"\ .*") + "(?: .*)?"
    return re.fullmatch(expression, text) is not None


def last_match(rules, tool, command):
    """OpenCode's way."""
    effect = "allow"
    for rule in rules:
        if matches(rule["action"], tool) and matches(rule["resource"], command):
            effect = rule["effect"]
    return EFFECTS.index(effect)


def strictest_match(rules, tool, command):
    """Claude Code's way. With no rule it asks, unless its mode allows the use."""
    ranks = [EFFECTS.index(rule["effect"]) for rule in rules if matches(rule["resource"], command)]
    return min(ranks, default=1.5)


def opencode_flags(old, new):
    return flags_for(key_samples.OPENCODE, *(f"permissions: {json.dumps(rules)}" for rules in (old, new)))


def claude_flags(old, new):
    texts = []
    for rules in (old, new):
        lists = {effect: [] for effect in EFFECTS}
        for rule in rules:
            lists[rule["effect"]].append(f"Bash({rule['resource']})")
        texts.append(json.dumps({"permissions": lists}))
    return settings_flags(".claude/settings.json", *texts)


@pytest.mark.parametrize(
    ("flags_of", "evaluate", "patterns"),
    [
        (opencode_flags, last_match, PATTERNS),
        (claude_flags, strictest_match, [pattern for pattern in PATTERNS if "?" not in pattern]),
    ],
)
def test_rules_that_raise_no_risk_allow_nothing_more(flags_of, evaluate, patterns):
    chance = random.Random(1)

    def random_rule():
        action = chance.choice(("shell", "shell", "edit", "*"))
        return {"action": action, "resource": chance.choice(patterns), "effect": chance.choice(EFFECTS)}

    narrower_count = 0
    for _ in range(600):
        old = [random_rule() for _ in range(chance.randint(1, 5))]
        new = list(old)
        for _ in range(chance.randint(1, 2)):
            taken = new.pop(chance.randrange(len(new))) if new and chance.random() < 0.6 else None
            if chance.random() < 0.7:
                new.insert(
                    chance.randint(0, len(new)), chance.choice([taken or random_rule(), random_rule()])
                )
        flags = flags_of(old, new)
        if risks(flags):
            continue
        narrower_count += any(flag.title == "narrower" for flag in flags)
        for tool, command in product(("shell", "edit", "webfetch"), COMMANDS):
            assert evaluate(new, tool, command) <= evaluate(old, tool, command), (old, new, tool, command)
    assert narrower_count > 60
