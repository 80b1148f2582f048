"""The app lists the problems that `check` finds."""

from persona_tui.store.settings import settings_path
from tests.ui.driving import browsing, opened, put


async def test_f8_lists_what_check_finds_outside_the_text(tmp_path, cli):
    (tmp_path / "skills").mkdir()
    cli("new", "Wren", "--dir", tmp_path, "--format", "bastion", "--add", "trigger_keywords=lamp")
    soul = tmp_path / "personas/wren/SOUL.md"
    assert "skills: []" in soul.read_text()
    soul.write_text(soul.read_text().replace("skills: []", "skills: [knots]"))
    findings = cli("check", soul, "--json").json
    assert "missing-skill" in [finding["rule"] for finding in findings]
    async with opened(soul, (200, 40)) as user:
        await user.until(f"{len(findings)} problem")
        await user.press("f8")
        for finding in findings:
            assert finding["message"][:30] in user.screen


async def test_the_library_checks_against_the_budget_in_the_settings(tmp_path):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("budget: 10\n")
    put(tmp_path, "ada")
    put(tmp_path, "bob")
    async with browsing(tmp_path, (200, 40)) as user:
        await user.until("over the budget of 10")
