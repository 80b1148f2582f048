"""The skills.json that Bastion keeps beside a persona's SOUL.md."""

import json
from datetime import UTC, datetime

from persona_tui.model.blocks import SKILLS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import Values, items_of


def updated_skills_file(old: bytes | None, slug: str, values: Values) -> bytes | None:
    """Return the file with the persona's skills, or None if it is up to date.

    The existing record of each skill is kept, as are unknown keys.
    """
    try:
        root = json.loads(old or "{}")
        old_skills = {skill["name"]: skill for skill in root.get("skills", [])}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise PersonaError("this is not a list of skills", "fix or delete it") from error
    names = items_of(values[SKILLS])
    if root.get("persona") == slug and tuple(old_skills) == names:
        return None
    now = datetime.now(UTC).isoformat(timespec="seconds")
    skills = []
    for name in names:
        new_skill = {"name": name, "version": "local", "source": "local", "installed_at": now}
        skills.append(old_skills.get(name, new_skill))
    root |= {"persona": slug, "updated_at": now, "skills": skills}
    return json.dumps(root, indent=2).encode() + b"\n"
