"""The `routing` block, which decides when a persona answers: its fields, and keyword and skill advice."""

import json
import re
from collections.abc import Sequence
from datetime import time
from typing import Any

from persona_tui.model.fields import Field, Kind, Rule
from persona_tui.model.text import slug_of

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


def _field(key: str, label: str, kind: Kind, help: str, **options: Any) -> Field:
    return Field(f"routing.{key}", label, kind, help, "Routing", in_prompt=False, aliases=(key,), **options)


_TIME = Rule("a time such as 09:00", lambda text: clock_time(text) is not None)
_HOURS = "Active hours"

ROUTING = (
    _field(
        "domains", "Domains", Kind.WORDS, "What it knows about. A message is compared with them by meaning."
    ),
    _field(
        "trigger_keywords",
        "Keywords",
        Kind.WORDS,
        "It answers a message that holds one of these, in any case and even inside a word.",
    ),
    _field(
        "examples",
        "Examples",
        Kind.SENTENCES,
        "Messages that it should answer. They improve the match by meaning.",
    ),
    _field("skills", "Skills", Kind.WORDS, "The skills it may use, from the workspace's skills folder."),
    _field(
        "base_weight",
        "Weight",
        Kind.LEVEL,
        "Its priority among the personas that answer. A current weight from its runtime overrides it.",
        default=DEFAULT_WEIGHT,
        clamps=False,
    ),
    _field(
        "active_hours.start",
        "From",
        Kind.LINE,
        "Such as 09:00. Outside its hours it has 30% less weight.",
        group=_HOURS,
        rule=_TIME,
        unset="always",
    ),
    _field(
        "active_hours.end",
        "Until",
        Kind.LINE,
        "Such as 18:00. The hours may run past midnight.",
        group=_HOURS,
        rule=_TIME,
        unset="always",
    ),
    _field(
        "active_hours.timezone",
        "Time zone",
        Kind.LINE,
        "Such as America/Sao_Paulo.",
        group=_HOURS,
        rule=Rule("a time zone such as Europe/Lisbon", is_time_zone),
        unset="the clock's own",
    ),
    _field(
        "current_weight",
        "Current weight",
        Kind.LEVEL,
        "Set when it is created; its runtime changes it from then on.",
        clamps=False,
        editable=False,
    ),
    _field("created_at", "Created", Kind.LINE, "The newest wins a tie in the fallback.", editable=False),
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
