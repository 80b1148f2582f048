"""The skills that suit a domain."""

from collections.abc import Sequence

from persona_tui.model.slugs import slug_of

_SUITED = {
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
_OTHERWISE = ("web-search",)


def suggested_skills(domains: Sequence[str], present: Sequence[str] = ()) -> list[str]:
    """From the table, and any that is present and named after a domain."""
    found = [skill for skill in present if {slug_of(one, "") for one in domains} & {skill, *skill.split("-")}]
    for domain in domains or [""]:
        rows = [skills for words, skills in _SUITED.items() if any(word in domain.lower() for word in words)]
        found += [skill for skills in rows or [_OTHERWISE] for skill in skills]
    return list(dict.fromkeys(found))
