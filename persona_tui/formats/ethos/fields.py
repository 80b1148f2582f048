"""The fields of a personality, in the form's order. A field's first alias is its key in config.yaml."""

from dataclasses import replace
from typing import Any

from persona_tui.formats.native.fields import FIELD_NAMED as NATIVE_FIELDS
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Field, Kind

SITES = "capabilities.decisions.sites"
PLAIN_MODEL, DEFAULT_MODEL = "model", "model.default"
SITE_PREFIX = "decisions.sites."

COMMA_LISTS = {
    "capabilities",
    "fs_reach.read",
    "fs_reach.write",
    "fs_reach.workdir",
    "context_layering.discovery_files",
    *(f"skills.global_ingest.{key}" for key in ("accept_tags", "reject_tags", "allow", "deny")),
}
SPACE_LISTS = {"mcp_servers", "plugins", "outbound_policy.channels", "mcp_export.expose_tools"}

NOTES = dict.fromkeys(("Model", "Reach", "Look"), "For Ethos. None of it is in the prompt.")


def _native(name: str, *aliases: str, **changes: Any) -> Field:
    return replace(NATIVE_FIELDS[name], aliases=aliases, **changes)


def _own(name: str, key: str, label: str, help: str, section: str, **options: Any) -> Field:
    kind = options.pop("kind", Kind.LINE)
    return Field(name, label, kind, help, section, in_prompt=False, optional=True, aliases=(key,), **options)


def _tier(tier: str, use: str) -> Field:
    help = f"The model for {use}. With any tier set, Model is written as `model.default`."
    return _own(f"model_{tier}", f"model.{tier}", f"{tier.title()} model", help, "Model", unset="as Model")


FIELDS = (
    _native(
        "name",
        "name",
        help="What the agent is called. The model learns it only if the identity says it.",
        unset="the folder's name",
        optional=True,
        in_prompt=False,
    ),
    _own("description", "description", "Description", "What it is for, in one line.", "Core"),
    _native(PROSE, help="SOUL.md: who the agent is. It goes into the prompt whole.", roomy=True),
    _native(MODEL, PLAIN_MODEL, DEFAULT_MODEL, section="Model"),
    _tier("trivial", "simple turns"),
    _tier("deep", "hard thinking"),
    _tier("dreaming", "dreaming"),
    _native("capabilities.provider", "provider", section="Model"),
    _own("platform", "platform", "Platform", "Where it talks, such as telegram or slack.", "Model"),
    _native("capabilities.decisions.provider", "decisions.provider", section="Model"),
    _native(SITES, "decisions.sites", section="Model"),
    _native(TOOLSET, "toolset"),
    _own(
        "abilities",
        "capabilities",
        "Capabilities",
        "Labels for what it is good at, such as code or research. They grant no tool.",
        "Reach",
        kind=Kind.WORDS,
    ),
    *(
        _native(f"capabilities.{key}", key)
        for key in ("mcp_servers", "plugins", "fs_reach.read", "fs_reach.write", "fs_reach.workdir")
    ),
    _native("presentation.emoji", "display.emoji"),
    _native("presentation.avatar_url", "display.avatar_url"),
    _native("presentation.tts_voice", "voice.tts_voice"),
    _native(
        "presentation.call_style",
        "voice.call_style",
        help="How it is drawn in a call. Unless set, the operator or its folder's name decides.",
    ),
)

FIELD_NAMED = {field.name: field for field in FIELDS}
_FIELD_WITH_KEY = {key: f for f in FIELDS if f.name not in (TOOLSET, SITES) for key in f.aliases}


def field_with_key(key: str) -> Field | None:
    return FIELD_NAMED[SITES] if key.startswith(SITE_PREFIX) else _FIELD_WITH_KEY.get(key)
