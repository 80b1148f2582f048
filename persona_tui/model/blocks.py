"""The fields of the optional blocks: profile, capabilities, presentation, template and routing."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import time
from functools import partial
from typing import Any

from persona_tui.model.fields import Field, Guard, Kind, Rule, Value
from persona_tui.model.text import is_one_emoji, slug_of

VOCABULARIES = ("profile.values", "profile.traits")
"""The blocks from which unknown keys are dropped."""
CALL_STYLES = ("liquid", "orb", "rings")
TEMPLATE_NAME, TEMPLATE_OVERRIDES = "template.name", "template.overrides"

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
_DEFAULTS = {"evidence": 0.8, "accuracy": 0.8, "privacy": 0.7, "scepticism": 0.6}
_OFF_BY_DEFAULT = ("challenge_assumptions", "notify_proactively")
_LEVEL_HELP = "In the prompt if ≥ 0.7 or ≤ 0.3."
_BAND_HELP = "The prompt's word for it changes at 0.34 and 0.67."
_RUNTIME_DEFAULT = "the runtime's default"


def _field(block: str, section: str, key: str, kind: Kind, help: str, **options: Any) -> Field:
    label = options.pop("label", key.replace("_", " ").capitalize())
    return Field(f"{block}.{key}", label, kind, help, section, **options)


_profile = partial(_field, "profile", "Profile")
_value = partial(_field, "profile.values", "Profile", group="Values")
_trait = partial(_field, "profile.traits", "Profile", group="Traits")
_habit = partial(_field, "profile.behaviour", "Profile", group="Behaviour")
_communication = partial(_field, "profile.communication", "Profile", group="Communication")
_capability = partial(_field, "capabilities", "Access", in_prompt=False)
_presentation = partial(_field, "presentation", "Look", in_prompt=False)
_template = partial(Field, in_prompt=False, editable=False)


def _reach_guard(kind: str) -> Guard:
    return Guard(added=f"wider reach ({kind})", unset=f"reach limit removed ({kind})", holds_paths=True)


PROFILE = (
    _profile("display_name", Kind.LINE, "What it goes by in the prompt.", unset="the name"),
    _profile("role", Kind.LINE, "Its job, in a few words.", default="general assistant"),
    _profile("pronouns", Kind.LINE, "Such as she/her, or it/its."),
    *(
        _value(key, Kind.LEVEL, f"How much it values {what}. {_LEVEL_HELP}", default=_DEFAULTS.get(key, 0.5))
        for key, what in _VALUES.items()
    ),
    *(
        _trait(key, Kind.LEVEL, f"How {what} it is. {_LEVEL_HELP}", default=_DEFAULTS.get(key, 0.5))
        for key, what in _TRAITS.items()
    ),
    _communication("formality", Kind.LEVEL, f"How formal it is. {_BAND_HELP}", default=0.5),
    _communication("verbosity", Kind.LEVEL, f"How long its replies are. {_BAND_HELP}", default=0.5),
    _communication("language", Kind.LINE, "The language of its replies, as a name or a code.", default="en"),
    _communication("dialect", Kind.LINE, "Such as British English."),
    _communication("humour_style", Kind.LINE, "Such as dry, or gentle."),
    _communication("terminology", Kind.LINE, "The vocabulary that it uses, such as plain words."),
    *(
        _habit(key, Kind.SWITCH, f"Whether it is told to {what}.", default=key not in _OFF_BY_DEFAULT)
        for key, what in _HABITS.items()
    ),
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
        "The tools it may use. On an empty list, ctrl+r switches between none and every tool.",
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


def look_up(block: object, path: str) -> Any:
    """Return the value at a dotted path in nested mappings, or None if it is missing."""
    for key in path.split("."):
        block = block.get(key) if isinstance(block, Mapping) else None
    return block


def profile_values(profile: object) -> dict[str, Value]:
    """Return every profile field, with defaults filled in. Return none if no prompt field is set."""
    given = {field: look_up(profile, field.name.removeprefix("profile.")) for field in PROFILE}
    if all(value in (None, "") for field, value in given.items() if field.in_prompt):
        return {}
    given |= {field: field.accept(value) for field, value in given.items() if field.kind is Kind.LEVEL}
    return {field.name: field.default if value is None else value for field, value in given.items()}


# Routing, which decides when a persona answers

DOMAINS, KEYWORDS, SKILLS = "routing.domains", "routing.trigger_keywords", "routing.skills"
BASE_WEIGHT, CURRENT_WEIGHT = "routing.base_weight", "routing.current_weight"
CREATED_AT = "routing.created_at"
DEFAULT_WEIGHT = 0.5

_CLOCK = re.compile(r"\s*(?:([01]?[0-9]|2[0-3]):([0-5][0-9])(?::[0-5][0-9])?|24:00)\s*")


def clock_time(text: str) -> time | None:
    """Parse `HH:MM`, where `24:00` is midnight. Return None if the text is not a time."""
    found = _CLOCK.fullmatch(text)
    return time(int(found[1] or 0), int(found[2] or 0)) if found else None


def is_time_zone(name: str) -> bool:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


def _routing(key: str, label: str, kind: Kind, help: str, **options: Any) -> Field:
    return Field(f"routing.{key}", label, kind, help, "Routing", in_prompt=False, aliases=(key,), **options)


_TIME = Rule("a time such as 09:00", lambda text: clock_time(text) is not None)
_HOURS = "Active hours"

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
        group=_HOURS,
        rule=_TIME,
        unset="always",
    ),
    _routing(
        "active_hours.end",
        "Until",
        Kind.LINE,
        "Such as 18:00. The hours may run past midnight.",
        group=_HOURS,
        rule=_TIME,
        unset="always",
    ),
    _routing(
        "active_hours.timezone",
        "Time zone",
        Kind.LINE,
        "Such as America/Sao_Paulo.",
        group=_HOURS,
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


_STOPWORDS = frozenset(
    """
    about above after again against all also and any are because been before being below between both
    but can could did does doing down during each few for from further had has have having her here hers
    herself him himself his how into its itself just more most myself nor not now off once only other
    our ours out over own same she should some such than that the their theirs them then there these
    they this those through too under until very was were what when where which while who whom why will
    with would yes you your yours ainda aos aquela aquele aquilo até com como das dela dele depois dos
    ela elas ele eles entre era essa essas esse esses esta está estão estas este estes estou foi for
    foram isso isto lhe mais mas mesmo meu meus minha minhas muito não nao nas nem nos nós nossa nosso
    num numa onde para pela pelas pelo pelos por porque pra qual quando que quem são sao sem ser seu
    seus sim sobre sou sua suas também tem têm tenho ter teu tua uma umas uns você vocês voce
    """.split()  # noqa: SIM905
)
NO_KEYWORDS = "with no keywords it is chosen by meaning alone, which is less exact"


def why_generic(keyword: str) -> str:
    """Return why a keyword would match too many messages, or "" if it would not."""
    word = keyword.strip().casefold()
    if word in _STOPWORDS:
        return "is a very common word"
    # One or two Chinese or Japanese characters make a whole word.
    return "has under three letters" if len(word) < 3 and all(c < "\u2e80" for c in word) else ""


def generic_keyword_comment(keyword: str) -> str:
    """Return the YAML comment that silences the warning about a generic keyword."""
    spelling = json.dumps(keyword, ensure_ascii=not keyword.isprintable())
    return f"# Warning: the keyword {spelling} is generic, and was kept on purpose."


_SKILLS_BY_TOPIC = {
    ("code", "software", "dev", "tech"): ("github-integration", "code-review-helper", "jira-tasks"),
    ("business", "entrepreneurship", "startup"): ("google-calendar", "notion-tasks", "web-search"),
    ("health", "wellness", "fitness", "finance", "money", "investment"): ("web-search",),
    ("family", "home", "schedule", "calendar", "meetings"): ("google-calendar",),
    ("study", "learning", "education", "marketing", "social media", "content"): (
        "web-search",
        "notion-tasks",
    ),
    ("projects", "creation", "hobby"): ("github-integration", "notion-tasks"),
}
_DEFAULT_SKILLS = ("web-search",)


def suggested_skills(domains: Sequence[str], present: Sequence[str] = ()) -> list[str]:
    """Return the skills in `present` that are named after a domain, then the table's skills for each."""
    slugs = {slug_of(domain, "") for domain in domains}
    found = [skill for skill in present if slugs & {skill, *skill.split("-")}]
    for domain in domains or [""]:
        topics = [words for words in _SKILLS_BY_TOPIC if any(word in domain.lower() for word in words)]
        found += [skill for topic in topics for skill in _SKILLS_BY_TOPIC[topic]] or _DEFAULT_SKILLS
    return list(dict.fromkeys(found))
