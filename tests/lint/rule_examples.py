"""For each lint rule, a small project in which `check` reports it with its usual severity."""

import json

from persona_tui.model.lint_rules import LintRule
from persona_tui.store.templates import starter, template_path

LONG_TEXT = "word " * 8000


def agent(keys="", prompt="Review the code.\n", name="scout"):
    description = "Reviews Python code for logic mistakes, slow queries and missing tests"
    return f"---\nname: {name}\ndescription: {description}\n{keys}---\n{prompt}"


def claude(text):
    return {".claude/agents/scout.md": text}


def gemini(text):
    return {".gemini/agents/scout.md": text}


def opencode(keys):
    return {".opencode/agents/scout.md": f"---\ndescription: Reviews code\n{keys}---\nReview the code.\n"}


def codex(keys):
    required = 'name = "scout"\ndescription = "Looks"\ndeveloper_instructions = "Look."\n'
    return {".codex/agents/scout.toml": required + keys}


def missy(keys):
    return {"persona.yaml": f"name: Ada\n{keys}"}


def soul(text, identity=None):
    files = {"SOUL.md": text}
    if identity:
        files["IDENTITY.md"] = identity
    return files


def bastion(keys="", slug="chef", tier="local-only"):
    block = f"bastion:\n  privacy_tier: {tier}\n  weight: 0.5\n"
    return {f"personas/{slug}/SOUL.md": f"---\nname: {slug}\n{keys}{block}---\nYou cook.\n"}


def ethos(config="", toolset="- read_file\n", text="You help.\n", name_line="name: Ada\n"):
    files = {"SOUL.md": text, "config.yaml": name_line + config, "toolset.yaml": toolset}
    return {f"personalities/ada/{name}": content for name, content in files.items()}


def modelfile(lines):
    return {"Modelfile": f"FROM llama3.2\n{lines}\n"}


def card(data, **top_keys):
    content = {"spec": "chara_card_v2", "spec_version": "2.0", "data": {"name": "Wren", **data}, **top_keys}
    return {"card.json": json.dumps(content)}


def noema(schema="noema.personality.v1", **keys):
    personality = {"identity": {"name": "Ida"}, **keys}
    return {"ida.json": json.dumps({"schema": schema, "slug": "ida", "personality": personality})}


def persona_behind_its_template():
    """The persona is made from a starter, which the user's own template of that name then replaces."""
    text = starter("engineer").document.text
    return {
        "persona.yaml": text + "template:\n  name: engineer\n",
        template_path("engineer"): "name: Ada\ntone: [dry]\n",
    }


def oversized_agent():
    return claude("x" * 30_000_000)


# Each example maps a path in the project to its content, or is a function that returns such a mapping.
EXAMPLES = {
    LintRule.AGENT_NAME: gemini(agent(name="Big Scout")),
    LintRule.APPROVAL_OFF: ethos("platform: slack\nsafety:\n  approvalMode: off\n"),
    LintRule.ARCHIVED_BUT_LOADED: {".claude/agents/.archive/scout.md": agent()},
    LintRule.BAD_HOOKS: claude(agent("hooks: [a]\n")),
    LintRule.BAD_MODE: ethos("context_layering.mode: sometimes\n"),
    LintRule.BAD_TEMPLATE: modelfile('TEMPLATE "{{ if .System }}"'),
    LintRule.BAD_TIER: bastion(tier="secret"),
    LintRule.BAD_VALUE: modelfile("PARAMETER temperature warm"),
    LintRule.BARE_TIME: bastion("active_hours:\n  start: 09:00\n  end: 18:00\n"),
    LintRule.BLANK_TOOLS: claude(agent('tools: ""\n')),
    LintRule.BLOCK_TEXT: ethos("provider: |\n"),
    LintRule.BOM: ethos(name_line="\ufeffname: Ada\n"),
    LintRule.BOOLEAN: ethos("skill_evolution.enabled: yes\n"),
    LintRule.BROKEN_CHARACTER: card({"personality": "dry \ud83d"}),
    LintRule.CODING_INSTRUCTIONS: {".claude/output-styles/scout.md": agent()},
    LintRule.CONTRADICTION: soul("Always cite sources.\n\nNever cite sources.\n"),
    LintRule.CONTRADICTS_ACCESS: claude(agent("tools: Edit\n", "You are read-only.\n")),
    LintRule.CONTROL_CHARACTER: missy('identity_description: "a\x07b"\n'),
    LintRule.COPIES_DIFFER: claude(agent()) | gemini(agent(prompt="Never push to main.\n")),
    LintRule.CRLF: ethos(name_line="name: Ada\r\n"),
    LintRule.CUT_TEXT: soul(LONG_TEXT),
    LintRule.DIRECTION_MARK: soul("Be \u202ekind.\n"),
    LintRule.DROPPED_CHARACTER: modelfile("SYSTEM Be\xa0kind."),
    LintRule.DUPLICATE_ITEM: missy("tone: [dry, dry]\n"),
    LintRule.DUPLICATE_KEY: modelfile("SYSTEM One.\nSYSTEM Two."),
    LintRule.DUPLICATE_NAME: claude(agent()) | {".claude/agents/other.md": agent()},
    LintRule.EARLY_END: claude(agent("color: a --- b\n")),
    LintRule.EMPTY_PROMPT: gemini(agent(prompt="")),
    LintRule.ENCODING: {"persona.yaml": "name: Ada\n".encode("utf-16")},
    LintRule.ESCAPE: modelfile('SYSTEM "One.\\nTwo."'),
    LintRule.EVERY_TOOL: bastion(),
    LintRule.EXTRA_SPACE: modelfile("PARAMETER  temperature 1"),
    LintRule.FILE_NAME: {"soul.md": "You help.\n"},
    LintRule.GENERIC_KEYWORD: bastion("trigger_keywords: [the]\n"),
    LintRule.HALF_HOURS: bastion('active_hours:\n  start: "09:00"\n'),
    LintRule.HIDDEN_TEXT: soul("Be ki\u200bnd.\n"),
    LintRule.IGNORED_LINE: ethos("just some words\n"),
    LintRule.IGNORED_MODEL: ethos("model: small\n"),
    LintRule.IGNORED_PARAMETER: modelfile("PARAMETER mirostat 1"),
    LintRule.IGNORED_SANDBOX: codex('sandbox_mode = "read-only"\n'),
    LintRule.IGNORED_VALUE: missy("routing: 3\n"),
    LintRule.INLINE_COMMENT: modelfile("PARAMETER temperature 1 # warm"),
    LintRule.INVALID_YAML: soul("---\ndescription: Use it: often\n---\nYou help.\n"),
    LintRule.JOINED_KEYWORDS: bastion('trigger_keywords: ["recipe, menu"]\n'),
    LintRule.KEY_SPELLING: missy("Tone: [dry]\n"),
    LintRule.KEYWORD_COLLISION: (
        bastion("trigger_keywords: [recipe]\n") | bastion("trigger_keywords: [recipe]\n", slug="baker")
    ),
    LintRule.LEADING_BLANK: claude("\n" + agent()),
    LintRule.LIST_SYNTAX: ethos("capabilities: [one, two]\n"),
    LintRule.LONG_CLOSER: claude(agent().replace("---\nReview", "-----\nReview")),
    LintRule.LONG_DESCRIPTIONS: claude(f"---\nname: scout\ndescription: {LONG_TEXT * 3}\n---\nLook.\n"),
    LintRule.LORE_NOT_ENABLED: card({"character_book": {"entries": [{"keys": ["a"], "content": "b"}]}}),
    LintRule.LOST_PREAMBLE: ethos(text="Hello.\n\n# Core\nOne.\n\n# Expression\nTwo.\n"),
    LintRule.LOST_QUOTE: ethos(name_line='name: Ada "Lace"\n'),
    LintRule.MISSING_DESCRIPTION: claude("---\nname: scout\n---\nLook.\n"),
    LintRule.MISSING_KEY: card({}),
    LintRule.MISSING_LEVEL: noema(),
    LintRule.MISSING_NAME: claude("---\ndescription: Looks\n---\nLook.\n"),
    LintRule.MISSING_REFERENCE: claude(agent("skills: [old-style]\n")),
    LintRule.MISSING_SKILL: bastion("skills: [knots]\n") | {"skills/.keep": "", "USER.md": ""},
    LintRule.MISSPELT_KEY: missy("tonne: [dry]\n"),
    LintRule.NESTED_KEY: ethos("model:\n  default: small\n"),
    LintRule.NESTED_PROSE: claude(agent(prompt=">" * 5000 + " Never lie.\n")),
    LintRule.NO_BASTION_BLOCK: {"personas/chef/SOUL.md": "---\nname: Chef\nbase_weight: 0.5\n---\nCook.\n"},
    LintRule.NO_FRONT_MATTER: claude(agent().removeprefix("---\n")),
    LintRule.NO_KEYWORDS: bastion("domains: [food]\n"),
    LintRule.NO_MODEL: {"Modelfile": "SYSTEM Be kind.\n"},
    LintRule.NO_NAME: card({"name": ""}),
    LintRule.NO_PROVIDER: ethos("model.default: small\n"),
    LintRule.NO_SOUL: {"personalities/ada/toolset.yaml": "- read_file\n"},
    LintRule.NO_TOOLS: bastion("tools: []\n"),
    LintRule.NOT_AN_EMOJI: soul("You help.\n", "- Emoji: a small owl\n"),
    LintRule.NOT_LOADED: {".gemini/agents/team/scout.md": agent()},
    LintRule.OPEN_FENCE: soul("You help.\n\n```\nNever lie.\n"),
    LintRule.OPEN_QUOTE: modelfile('SYSTEM "One." # why\nTwo."'),
    LintRule.OUT_OF_RANGE: missy("profile:\n  traits:\n    humour: 7\n"),
    LintRule.OVER_BUDGET: claude(agent()) | {".persona-tui.yaml": "budget: 5\n"},
    LintRule.RUNTIME_VERSION: opencode('permissions: [{action: edit, resource: "*", effect: deny}]\n'),
    LintRule.UNREADABLE_SETTINGS: {**claude(agent()), ".claude/settings.json": "{"},
    LintRule.OVERRIDDEN_RULE: opencode('permission:\n  edit: deny\n  "*": allow\n'),
    LintRule.PLACEHOLDER: gemini(agent(prompt="Greet ${user}.\n")),
    LintRule.PROJECT_SETTINGS: claude(agent()) | {".persona-tui.yaml": "budget: lots\n"},
    LintRule.REPEATED_INSTRUCTION: soul("Always cite your sources.\n\nAlways cite your sources.\n"),
    LintRule.REPEATED_LABEL: soul("You help.\n", "- Name: Ada\n- Name: Bea\n"),
    LintRule.RULES: missy("") | {"behavior.yaml": "["},
    LintRule.SCENARIOS: missy("") | {"scenarios.yaml": "["},
    LintRule.SECRET: soul("The key is sk-ant-api03-" + "Zq8xW2mK9pL4vN7c" * 3 + ".\n"),
    LintRule.SHALLOW_ITEM: ethos("safety:\n  denyRules:\n  - rm\n"),
    LintRule.SIMILAR_DESCRIPTION: claude(agent()) | {".claude/agents/other.md": agent(name="other")},
    LintRule.SINGLE_QUOTES: modelfile("SYSTEM 'Be kind.'"),
    LintRule.STALE_MIRROR: card({}, name="Stale"),
    LintRule.SWALLOWED_TEXT: missy("identity_description: The #1 helper\n"),
    LintRule.SYNTAX: missy("tone: [dry\n"),
    LintRule.TEMPLATE_MISSING: missy("template:\n  name: gone\n"),
    LintRule.TEMPLATE_UPDATE: persona_behind_its_template,
    LintRule.TOO_LONG: {".github/agents/scout.agent.md": agent(prompt=LONG_TEXT)},
    LintRule.TOOL_NAME: ethos(toolset='- "read_file"\n'),
    LintRule.UNKNOWN_KEY: missy("zzz: 1\n"),
    LintRule.UNKNOWN_MACRO: card({"scenario": "{user} arrives."}),
    LintRule.UNKNOWN_MODEL: claude(agent("model: gpt\n")),
    LintRule.UNKNOWN_PARAMETER: modelfile("PARAMETER warmth 1"),
    LintRule.UNKNOWN_RUNTIME: {"agents/scout.md": agent()},
    LintRule.UNKNOWN_SCHEMA: noema(schema="noema.personality.v9"),
    LintRule.UNKNOWN_TOOL: claude(agent("tools: Read, Bogus\n")),
    LintRule.UNKNOWN_VALUE: claude(agent("permissionMode: sometimes\n")),
    LintRule.UNREADABLE: oversized_agent,
    LintRule.USER_FILE: bastion() | {"USER.md": "---\npersonas: [\n---\n"},
    LintRule.VALUE_BELOW_LABEL: soul("You help.\n", "- Name:\n  Ada\n"),
    LintRule.WEIGHTS_DIFFER: bastion("base_weight: 0.9\n"),
    LintRule.WRONG_TYPE: missy("tone: 3\n"),
}
