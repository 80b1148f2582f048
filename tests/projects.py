"""A small coding project with every kind of file, for the tests."""

AGENT = "---\nname: {name}\ndescription: Reviews code.\ntools: Read\n---\nYou review code.\n"
SKILL = (
    "---\nname: deploy\ndescription: Ships a release.\n---\nTag the zebra build.\n\n- Never skip the tests.\n"
)
PROSE = "# Notes\n\nMind the zebra.\n\n- Never push to main.\n"
PROJECT = {
    ".claude/agents/reviewer.md": AGENT.format(name="reviewer"),
    "CLAUDE.md": PROSE,
    "AGENTS.md": PROSE,
    ".claude/rules/a.md": PROSE,
    ".claude/skills/deploy/SKILL.md": SKILL,
    ".claude/commands/ship.md": "---\ndescription: Ships.\nargument-hint: [a] [b]\n---\nShip $ARGUMENTS.\n",
}


def write_files(root, files):
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    return root
