"""A project that keeps the agent `helper` for several runtimes."""

from tests.store.samples import write

PROMPT = "You help with code.\n\n## Rules\n\n- Never push to main.\n- Keep commits small.\n"
CLAUDE = ".claude/agents/helper.md"
COPILOT = ".github/agents/helper.agent.md"
GEMINI = ".gemini/agents/helper.md"
CURSOR = ".cursor/agents/helper.md"
OPENCODE = ".opencode/agents/helper.md"
CODEX = ".codex/agents/helper.toml"


def agent(prompt=PROMPT, keys="", name="helper", description="Helps with code"):
    return f"---\nname: {name}\ndescription: {description}\n{keys}---\n\n{prompt}"


def codex(prompt=PROMPT, keys="", name="helper"):
    return (
        f'name = "{name}"\ndescription = "Helps with code"\n{keys}developer_instructions = """\n{prompt}"""\n'
    )


def project(folder, files):
    """Write the files, and return a function that reads one back."""
    write(folder, files)
    return lambda path: (folder / path).read_bytes().decode()
