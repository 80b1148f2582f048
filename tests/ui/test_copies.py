"""Saving an agent offers the edit to its copies, and a generated file is saved only after a question."""

from persona_tui.model.fields import PROSE
from persona_tui.store.persona_file import PersonaFile
from tests.library.copy_samples import CLAUDE, CODEX, COPILOT, GEMINI, PROMPT, agent, codex, project
from tests.ui.driving import browsing, opened


def change_prompt(user, old, new):
    session = user.app.session
    session.edit(session.draft.with_value(PROSE, session.draft.values[PROSE].replace(old, new)))


async def test_the_offer_shows_the_diff_and_names_a_copy_with_a_draft(tmp_path):
    read = project(tmp_path, {CLAUDE: agent(), CODEX: codex(), GEMINI: agent()})
    async with opened(tmp_path / GEMINI) as user:
        change_prompt(user, "You help", "You assist")
        await user.app.open_persona(PersonaFile(tmp_path / CLAUDE))
        change_prompt(user, "small", "tiny")
        await user.press("ctrl+s")
        assert "+ - Keep commits tiny." in user.dialog and "unsaved draft" in user.dialog
        assert read(CODEX) == codex()
        await user.press("y")
        assert read(CODEX) == codex().replace("small", "tiny") and read(GEMINI) == agent()
        change_prompt(user, "tiny", "short")
        await user.press("ctrl+s", "escape")
    assert "short" in read(CLAUDE) and "tiny" in read(CODEX)


async def test_nothing_is_asked_when_there_is_nothing_to_offer(tmp_path):
    project(tmp_path, {CLAUDE: agent(), COPILOT: agent(PROMPT.replace("small", "focused"))})
    async with opened(tmp_path / CLAUDE) as user:
        session = user.app.session
        session.edit(session.draft.with_value("color", "red"))
        await user.press("ctrl+s")
        assert user.app.dialog is None and "Not changed" not in user.notification
        change_prompt(user, "small", "tiny")
        await user.press("ctrl+s")
        assert user.app.dialog is None and "own wording" in user.notification


async def test_a_generated_file_offers_its_source_before_it_is_saved(tmp_path):
    generated = agent(f"<!-- Generated from src/helper.md. Do not edit. -->\n{PROMPT}")
    read = project(tmp_path, {CLAUDE: generated, "src/helper.md": PROMPT})
    async with opened(tmp_path / CLAUDE) as user:
        assert "This is generated from src/helper.md" in user.screen
        change_prompt(user, "small", "tiny")
        await user.press("ctrl+s", "o")
        assert user.app.session.file.path == tmp_path / "src/helper.md" and read(CLAUDE) == generated
        await user.app.open_persona(PersonaFile(tmp_path / CLAUDE))
        await user.press("ctrl+s", "y")
    assert "tiny" in read(CLAUDE)


async def test_the_problems_include_a_boundary_that_only_a_copy_has(tmp_path):
    project(tmp_path, {CLAUDE: agent(), GEMINI: agent(PROMPT + "- Never skip tests.\n")})
    async with opened(tmp_path / CLAUDE) as user:
        await user.do("app.problems")
        assert "Never skip tests." in user.dialog


async def test_the_library_lists_copies_together(tmp_path):
    between = {".claude/agents/scout.md": agent(name="scout")}
    project(tmp_path, {CLAUDE: agent(), COPILOT: agent(name="The Helper")} | between)
    async with browsing(tmp_path) as user:
        listing = user.within("#finder")
        assert listing.index("helper") < listing.index("The Helper") < listing.index("scout")
        assert "Also kept for Copilot." in user.screen


async def test_the_library_counts_a_difference_from_a_copy_until_the_copy_agrees(tmp_path):
    lacking = PROMPT.replace("- Never push to main.\n", "")
    project(tmp_path, {CLAUDE: agent(lacking), GEMINI: agent()})
    async with browsing(tmp_path) as user:
        await user.until(lambda: "⚠ 1" in user.within("#personas"))
        await user.press("f2")
        project(tmp_path, {GEMINI: agent(lacking)})
        await user.press("ctrl+o")
        await user.until(lambda: not {"⚠", "…"} & set(user.within("#personas")))
