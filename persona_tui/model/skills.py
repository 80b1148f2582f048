"""Suggesting skills for a persona from its domains."""

from collections.abc import Sequence

from persona_tui.model.slugs import slug_of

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
    """Return the skills in `present` that are named after a domain, then the usual skills of each domain."""
    domain_slugs = {slug_of(domain, "") for domain in domains}
    skills = []
    for skill in present:
        if skill in domain_slugs or domain_slugs.intersection(skill.split("-")):
            skills.append(skill)
    for domain in domains:
        skills += _usual_skills(domain)
    if not domains:
        skills += _DEFAULT_SKILLS
    return list(dict.fromkeys(skills))


def _usual_skills(domain: str) -> Sequence[str]:
    skills: list[str] = []
    for topic_words, topic_skills in _SKILLS_BY_TOPIC.items():
        if any(word in domain.lower() for word in topic_words):
            skills += topic_skills
    return skills or _DEFAULT_SKILLS
