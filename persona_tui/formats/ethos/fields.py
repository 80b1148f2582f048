"""The fields of an Ethos personality. A field's aliases are its keys in config.yaml."""

from dataclasses import replace
from typing import Any

from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Field, Guard, Kind
from persona_tui.model.persona import COMMON_FIELD

# Names of fields.
SITES = "capabilities.decisions.sites"
PROVIDER = "capabilities.provider"
WORKDIR = "capabilities.fs_reach.workdir"

# Keys in config.yaml.
PLAIN_MODEL = "model"
DEFAULT_MODEL = "model.default"
SITE_PREFIX = "decisions.sites."


def _common(name: str, *keys: str, **changes: Any) -> Field:
    return replace(COMMON_FIELD[name], aliases=keys, **changes)


def _custom(name: str, key: str, label: str, help_text: str, section: str, **options: Any) -> Field:
    kind = options.pop("kind", Kind.LINE)
    return Field(
        name, label, kind, help_text, section, in_prompt=False, optional=True, aliases=(key,), **options
    )


def _tier(tier: str, purpose: str) -> Field:
    label = f"{tier.title()} model"
    help_text = f"The model for {purpose}."
    return _custom(f"model_{tier}", f"model.{tier}", label, help_text, "Model", unset="as Model")


def _reach(verb: str, default: str) -> Field:
    key = f"fs_reach.{verb}"
    alert = f"wider reach ({verb})"
    guard = Guard(added=alert, unset=f"{alert}: Ethos's default applies", holds_paths=True)
    help_text = f"The paths it may {verb}. With none, Ethos grants {default}."
    return _common(f"capabilities.{key}", key, help=help_text, unset="Ethos's default", guard=guard)


FIELDS = (
    _common(
        "name",
        "name",
        help="What the agent is called. The model learns it only if the identity says it.",
        unset="the folder's name",
        optional=True,
        in_prompt=False,
    ),
    _custom("description", "description", "Description", "What it is for, in one line.", "Core"),
    _common(
        PROSE, label="Prompt", help="SOUL.md: who the agent is. It goes into the prompt whole.", is_long=True
    ),
    _common(
        MODEL,
        PLAIN_MODEL,
        DEFAULT_MODEL,
        section="Model",
        help="It applies only while Provider is the one that Ethos runs on.",
    ),
    _tier("trivial", "simple turns"),
    _tier("deep", "hard thinking"),
    _tier("dreaming", "dreaming"),
    _common(PROVIDER, "provider", section="Model"),
    _custom("platform", "platform", "Platform", "Where it talks, such as telegram or slack.", "Model"),
    _common("capabilities.decisions.provider", "decisions.provider", section="Model"),
    _common(SITES, "decisions.sites", section="Model"),
    _common(TOOLSET, "toolset"),
    _custom(
        "abilities",
        "capabilities",
        "Capabilities",
        "Labels for what it is good at, such as code or research. They grant no tool.",
        "Access",
        kind=Kind.WORDS,
    ),
    _common("capabilities.mcp_servers", "mcp_servers"),
    _common("capabilities.plugins", "plugins"),
    _reach("read", "its folder, skills and the working folder"),
    _reach("write", "its own folder and the working folder"),
    _common(WORKDIR, "fs_reach.workdir"),
    _common("presentation.emoji", "display.emoji"),
    _common("presentation.avatar_url", "display.avatar_url"),
    _common("presentation.tts_voice", "voice.tts_voice"),
    _common(
        "presentation.call_style",
        "voice.call_style",
        help="How it is drawn in a call. Unless set, the operator or its folder's name decides.",
    ),
)

FIELD_NAMED = {field.name: field for field in FIELDS}


def _fields_by_key() -> dict[str, Field]:
    by_key: dict[str, Field] = {}
    for field in FIELDS:
        # The tools have a file of their own, and each decision site has a key of its own.
        if field.name not in (TOOLSET, SITES):
            by_key |= dict.fromkeys(field.aliases, field)
    return by_key


FIELD_BY_KEY = _fields_by_key()


def field_with_key(key: str) -> Field | None:
    if key.startswith(SITE_PREFIX):
        return FIELD_NAMED[SITES]
    return FIELD_BY_KEY.get(key)
