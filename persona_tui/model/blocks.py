"""The fields of the optional blocks: profile, capabilities, presentation, template and routing."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from persona_tui.model.clock import clock_time, is_time_zone
from persona_tui.model.emoji import is_one_emoji
from persona_tui.model.fields import Field, Guard, Kind, Rule

TEMPLATE_NAME = "template.name"
TEMPLATE_OVERRIDES = "template.overrides"
DOMAINS = "routing.domains"
KEYWORDS = "routing.trigger_keywords"
SKILLS = "routing.skills"
BASE_WEIGHT = "routing.base_weight"
CURRENT_WEIGHT = "routing.current_weight"
CREATED_AT = "routing.created_at"

DEFAULT_WEIGHT = 0.5
CALL_STYLES = ("liquid", "orb", "rings")
VOCABULARIES = ("profile.values", "profile.traits")
"""The blocks from which unknown keys are dropped."""

SECTION_NOTES = {
    "Profile": "Setting any field here adds the profile to the prompt.",
    "Routing": "Which messages go to this persona, when there are several.",
    "Access": "For the runtime. None of it is in the prompt.",
    "Look": "For the runtime. None of it is in the prompt.",
}

_VALUES = {
    "privacy": "keeping personal things private",
    "evidence": "having grounds for a claim",
    "kindness": "being kind",
    "curiosity": "finding things out",
    "accuracy": "getting details right",
    "autonomy": "letting people decide for themselves",
    "caution": "avoiding harm",
    "creativity": "new ideas",
    "persistence": "seeing things through",
}
_TRAITS = {
    "curiosity": "inquisitive",
    "scepticism": "slow to believe",
    "sociability": "outgoing",
    "humour": "playful",
    "patience": "patient",
    "verbosity": "talkative",
    "confidence": "sure of itself",
    "risk_tolerance": "at ease with risk",
    "novelty_preference": "drawn to the untried",
}
_HABITS = {
    "challenge_assumptions": "question what a request takes for granted",
    "ask_follow_ups": "ask follow-up questions",
    "prefer_evidence": "prefer evidence to opinion",
    "cite_uncertainty": "say how sure it is",
    "offer_alternatives": "offer alternatives",
    "notify_proactively": "speak up without being asked",
}
_DEFAULT_LEVELS = {"evidence": 0.8, "accuracy": 0.8, "privacy": 0.7, "scepticism": 0.6}
_OFF_BY_DEFAULT = ("challenge_assumptions", "notify_proactively")
_LEVEL_HELP = "In the prompt if ≥ 0.7 or ≤ 0.3."
_BAND_HELP = "The prompt's word for it changes at 0.34 and 0.67."
_RUNTIME_DEFAULT = "the runtime's default"


def _field(block: str, section: str, key: str, kind: Kind, help: str, **options: Any) -> Field:
    label = options.pop("label", key.replace("_", " ").capitalize())
    return Field(f"{block}.{key}", label, kind, help, section, **options)


_profile = partial(_field, "profile", "Profile")
_communication = partial(_field, "profile.communication", "Profile", group="Communication")
_capability = partial(_field, "capabilities", "Access", in_prompt=False)
_presentation = partial(_field, "presentation", "Look", in_prompt=False)
_template = partial(Field, in_prompt=False, editable=False)


def _value(key: str, meaning: str) -> Field:
    help_text = f"How much it values {meaning}. {_LEVEL_HELP}"
    default = _DEFAULT_LEVELS.get(key, 0.5)
    return _field("profile.values", "Profile", key, Kind.LEVEL, help_text, group="Values", default=default)


def _trait(key: str, adjective: str) -> Field:
    help_text = f"How {adjective} it is. {_LEVEL_HELP}"
    default = _DEFAULT_LEVELS.get(key, 0.5)
    return _field("profile.traits", "Profile", key, Kind.LEVEL, help_text, group="Traits", default=default)


def _habit(key: str, instruction: str) -> Field:
    help_text = f"Whether it is told to {instruction}."
    default = key not in _OFF_BY_DEFAULT
    return _field(
        "profile.behaviour", "Profile", key, Kind.SWITCH, help_text, group="Behaviour", default=default
    )


def _reach_guard(use: str) -> Guard:
    return Guard(added=f"wider reach ({use})", unset=f"reach limit removed ({use})", holds_paths=True)


PROFILE = (
    _profile("display_name", Kind.LINE, "What it goes by in the prompt.", unset="the name"),
    _profile("role", Kind.LINE, "Its job, in a few words.", default="general assistant"),
    _profile("pronouns", Kind.LINE, "Such as she/her, or it/its."),
    *(_value(key, meaning) for key, meaning in _VALUES.items()),
    *(_trait(key, adjective) for key, adjective in _TRAITS.items()),
    _communication("formality", Kind.LEVEL, f"How formal it is. {_BAND_HELP}", default=0.5),
    _communication("verbosity", Kind.LEVEL, f"How long its replies are. {_BAND_HELP}", default=0.5),
    _communication("language", Kind.LINE, "The language of its replies, as a name or a code.", default="en"),
    _communication("dialect", Kind.LINE, "Such as British English."),
    _communication("humour_style", Kind.LINE, "Such as dry, or gentle."),
    _communication("terminology", Kind.LINE, "The vocabulary that it uses, such as plain words."),
    *(_habit(key, instruction) for key, instruction in _HABITS.items()),
    _profile(
        "free_text",
        Kind.PROSE,
        "Anything else about its character. It ends the profile.",
        rule=Rule("text of at most 20,000 bytes", lambda text: len(text.encode()) <= 20_000),
    ),
    _profile("backstory", Kind.PROSE, "Its past, as a note for authors.", in_prompt=False),
    _profile("origin", Kind.LINE, "Where it came from, as a note for authors.", in_prompt=False),
)
CAPABILITIES = (
    _capability("model", Kind.LINE, "The model that its runtime should run it on.", unset=_RUNTIME_DEFAULT),
    _capability("provider", Kind.LINE, "Who serves that model.", unset=_RUNTIME_DEFAULT),
    _capability(
        "memory_scope", Kind.LINE, "Whose memory it uses, such as per-personality.", unset=_RUNTIME_DEFAULT
    ),
    _capability(
        "toolset",
        Kind.WORDS,
        "The tools it may use.",
        unset="not set: every tool",
        guard=Guard(added="new tool", unset="every tool allowed", unset_is_widest=True),
    ),
    _capability(
        "mcp_servers",
        Kind.WORDS,
        "The MCP servers it may use.",
        label="MCP servers",
        guard=Guard(added="new MCP server"),
    ),
    _capability("plugins", Kind.WORDS, "The plugins it may use.", guard=Guard(added="new plugin")),
    _capability(
        "fs_reach.read",
        Kind.WORDS,
        "The paths it may read.",
        label="May read",
        unset=_RUNTIME_DEFAULT,
        guard=_reach_guard("read"),
    ),
    _capability(
        "fs_reach.write",
        Kind.WORDS,
        "The paths it may write.",
        label="May write",
        unset=_RUNTIME_DEFAULT,
        guard=_reach_guard("write"),
    ),
    _capability(
        "fs_reach.workdir",
        Kind.LINE,
        "The folder it works in.",
        label="Works in",
        unset=_RUNTIME_DEFAULT,
        guard=_reach_guard("workdir"),
    ),
    _capability(
        "decisions.provider",
        Kind.LINE,
        "A second model, for yes-or-no decisions such as approvals.",
        label="Decision model",
    ),
    _capability(
        "decisions.sites",
        Kind.MODES,
        "Where that model decides: one site per line, with off, shadow or on, as in approvals: on",
        label="Decision sites",
        choices=("off", "shadow", "on"),
    ),
)
PRESENTATION = (
    _presentation(
        "emoji", Kind.LINE, "One emoji, shown beside its name.", rule=Rule("one emoji", is_one_emoji)
    ),
    _presentation(
        "avatar_url",
        Kind.LINE,
        "Its picture, for its runtime to show. It is never fetched here.",
        label="Avatar URL",
    ),
    _presentation(
        "tts_voice", Kind.LINE, "The voice that it speaks in.", label="Voice", unset=_RUNTIME_DEFAULT
    ),
    _presentation(
        "call_style",
        Kind.CHOICE,
        "How it is drawn in a call. Unless set, one is chosen for it.",
        choices=CALL_STYLES,
        unset="automatic",
    ),
)
TEMPLATE = (
    _template(TEMPLATE_NAME, "Template", Kind.LINE, "The template that it is based on."),
    _template(TEMPLATE_OVERRIDES, "Overrides", Kind.WORDS, "The fields that differ from it."),
)


def _routing(key: str, label: str, kind: Kind, help: str, **options: Any) -> Field:
    return Field(f"routing.{key}", label, kind, help, "Routing", in_prompt=False, aliases=(key,), **options)


_TIME_RULE = Rule("a time such as 09:00", lambda text: clock_time(text) is not None)
_ACTIVE_HOURS = "Active hours"

ROUTING = (
    _routing(
        "domains", "Domains", Kind.WORDS, "What it knows about. A message is compared with them by meaning."
    ),
    _routing(
        "trigger_keywords",
        "Keywords",
        Kind.WORDS,
        "It answers a message that holds one of these, in any case and even inside a word.",
    ),
    _routing(
        "examples",
        "Examples",
        Kind.SENTENCES,
        "Messages that it should answer. They improve the match by meaning.",
    ),
    _routing("skills", "Skills", Kind.WORDS, "The skills it may use, from the workspace's skills folder."),
    _routing(
        "base_weight",
        "Weight",
        Kind.LEVEL,
        "Its priority among the personas that answer. A current weight from its runtime overrides it.",
        default=DEFAULT_WEIGHT,
        clamps=False,
    ),
    _routing(
        "active_hours.start",
        "From",
        Kind.LINE,
        "Such as 09:00. Outside its hours it has 30% less weight.",
        group=_ACTIVE_HOURS,
        rule=_TIME_RULE,
        unset="always",
    ),
    _routing(
        "active_hours.end",
        "Until",
        Kind.LINE,
        "Such as 18:00. The hours may run past midnight.",
        group=_ACTIVE_HOURS,
        rule=_TIME_RULE,
        unset="always",
    ),
    _routing(
        "active_hours.timezone",
        "Time zone",
        Kind.LINE,
        "Such as America/Sao_Paulo.",
        group=_ACTIVE_HOURS,
        rule=Rule("a time zone such as Europe/Lisbon", is_time_zone),
        unset="the clock's own",
    ),
    _routing(
        "current_weight",
        "Current weight",
        Kind.LEVEL,
        "Set when it is created; its runtime changes it from then on.",
        clamps=False,
        editable=False,
    ),
    _routing("created_at", "Created", Kind.LINE, "The newest wins a tie in the fallback.", editable=False),
)


def look_up(block: object, path: str) -> Any:
    """Return the value at a dotted path in nested mappings, or None if it is missing."""
    value = block
    for key in path.split("."):
        if not isinstance(value, Mapping):
            return None
        value = value.get(key)
    return value
