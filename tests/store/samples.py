"""A persona of each kind, and a Bastion workspace."""

import json
from pathlib import Path

import yaml

from persona_tui.formats.card.png import wrap_png
from tests.support import ADA

PROSE = "Keeps the lighthouse lit."
CARD = json.dumps(
    {
        "spec": "chara_card_v3",
        "spec_version": "3.0",
        "data": {
            "name": "Wren",
            "description": PROSE,
            "personality": "{{char}} is wry",
            "first_mes": "Mind the stairs.",
            "creator": "Someone",
            "tags": ["sea"],
            "extensions": {"mine": 1},
        },
    }
)
BASTION = f"""\
---
name: Wren
slug: wren
base_weight: 0.6
current_weight: 0.6
domains: [sea]
trigger_keywords: [lamp]
skills: []
voice_tone: wry
tools: [read_file]
bastion:
  privacy_tier: local-only
  weight: 0.6
---

{PROSE}
"""
REACH = "capabilities:\n  toolset: [read_file]\n  fs_reach:\n    read: [/srv]\nprofile:\n  role: keeper\n"
NOEMA = {
    "identity": {"name": "Wren", "description": PROSE, "backstory": "Born ashore."},
    "traits": {"humour": 0.9},
}

# The format's name, and the files with the main one first.
SAMPLES = {
    "missy": ("missy", {"persona.yaml": ADA.replace("Ada keeps servers healthy.", PROSE) + REACH}),
    "bastion": ("bastion", {"SOUL.md": BASTION}),
    "ethos": (
        "ethos",
        {
            "SOUL.md": f"{PROSE}\n",
            "config.yaml": "name: Wren\ndescription: A keeper\nfs_reach.read: /srv\nbudgetCapUsd: 2\n",
            "toolset.yaml": "- read_file\n",
        },
    ),
    "noema": ("noema", {"wren.json": json.dumps(NOEMA)}),
    "soul": ("markdown", {"SOUL.md": f"{PROSE}\n", "IDENTITY.md": "- **Name:** Wren\n- **Vibe:** wry\n"}),
    "agent": (
        "markdown",
        {"agents/wren.md": f"---\nname: wren\ndescription: For lamps: all\ntools: Read\n---\n{PROSE}\n"},
    ),
    "style": ("markdown", {"output-styles/wren.md": f"---\nname: Wren\n---\n{PROSE}\n"}),
    "prompt": ("markdown", {"wren.txt": f"{PROSE}\n"}),
    "card": ("card", {"wren.json": CARD}),
    "old card": (
        "card",
        {"wren.json": json.dumps({"char_name": "Wren", "char_persona": PROSE, "char_greeting": "Hi"})},
    ),
    "picture": ("card", {"wren.png": wrap_png(CARD.encode(), None)}),
    "modelfile": ("modelfile", {"Modelfile": f'FROM llama3\nPARAMETER seed 1\nSYSTEM """{PROSE}"""\n'}),
}

USER = """\
---
# Kept by hand
user_bio: "A private life"
personas:
  - slug: wren
    name: Wren
    base_weight: 0.6
    current_weight: 0.35
authorized_user_ids: [31337]
---

Notes on the user.
"""


def write(folder, files):
    """Returns the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def sample(folder, kind):
    return write(folder, SAMPLES[kind][1])


def workspace(root, user=USER):
    """Returns Wren's SOUL.md."""
    skills = {f"skills/{name}/SKILL.md": "A skill.\n" for name in ("web-search", "notion-tasks")}
    return write(root, {"personas/wren/SOUL.md": BASTION, "USER.md": user, **skills})


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


def front_matter(path):
    return yaml.safe_load(path.read_text("utf-8-sig")[4:].partition("\n---")[0] + "\n")


def roster(root):
    return {entry["slug"]: entry for entry in front_matter(root / "USER.md")["personas"]}
