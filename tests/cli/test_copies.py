"""An agent's copies for other runtimes are edited together, and `check` says where they differ."""

import pytest

from persona_tui.edits.draft import Draft
from persona_tui.model.fields import PROSE
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from tests.library.copy_samples import (
    CLAUDE,
    CODEX,
    COPILOT,
    CURSOR,
    GEMINI,
    OPENCODE,
    PROMPT,
    agent,
    codex,
    project,
)
from tests.support import revisions

ADD = ("--add", "boundaries=Never force-push.")
WITHOUT_BOUNDARY = PROMPT.replace("- Never push to main.\n", "")


@pytest.fixture(autouse=True)
def _in_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def differences(cli, path="."):
    findings = cli("check", path, "--json").json
    return [(row["path"], row["message"]) for row in findings if row["rule"] == "copies-differ"]


def test_an_edit_reaches_every_copy_and_leaves_its_keys_wording_and_line_ends(cli, tmp_path):
    own_wording = PROMPT.replace("You help with code.", "You assist in VS Code.")
    files = {
        CLAUDE: agent(keys="model: sonnet\n"),
        COPILOT: agent(own_wording, "tools: [read]  # Enough.\n", name="The Helper").replace("\n", "\r\n"),
        CODEX: codex(keys='model = "gpt-5"\n'),
        ".gemini/agents/other.md": agent(name="other"),
        f"nested/{GEMINI}": agent(),
        ".cursor/.archive/agents/helper.md": agent(),
    }
    read = project(tmp_path, files)
    new_prompt = PROMPT.replace("small", "tiny")
    result = cli("edit", CLAUDE, "--copies", "--identity", new_prompt, "--set", "model=opus", "--json")
    assert len(result.json) == 3
    assert "each copy keeps its own model" in result.err
    for path, text in list(files.items())[1:]:
        assert read(path) == (text.replace("small", "tiny") if path in (COPILOT, CODEX) else text)
    assert len(revisions(tmp_path / CODEX)) == 2


def test_an_edit_names_the_copies_that_it_leaves_behind(cli, tmp_path):
    project(tmp_path, {CLAUDE: agent(), COPILOT: agent(), CODEX: codex()})
    assert "--copies" not in cli("edit", CLAUDE, "--set", "model=opus").err
    assert "--copies" not in cli("edit", ".", "--all", "--dry-run", *ADD).err
    assert CODEX in cli("edit", ".claude/agents", "--all", "--dry-run", *ADD).err
    remarks = cli("edit", CLAUDE, COPILOT, *ADD).err
    assert f"stay as they are: {CODEX}\n" in remarks


def test_copies_are_named_from_the_current_folder_like_the_agent(cli, tmp_path):
    project(tmp_path, {CLAUDE: agent(), CODEX: codex()})
    assert f"--- {CODEX}\n" in cli("edit", CLAUDE, "--copies", "--dry-run", *ADD).out
    assert f"\n{CODEX}: revision 2" in cli("edit", CLAUDE, "--copies", *ADD).out


def test_a_boundary_that_only_a_copy_lacks_is_added_there(cli, tmp_path):
    read = project(tmp_path, {CLAUDE: agent(), COPILOT: agent(WITHOUT_BOUNDARY)})
    assert cli("edit", CLAUDE, "--copies", "--add", "boundaries=Never push to main.").code == 0
    assert read(CLAUDE) == agent() and "Never push to main." in read(COPILOT)
    assert differences(cli) == []


def test_the_commands_that_the_findings_name_make_the_copies_agree(cli, tmp_path):
    project(
        tmp_path,
        {CLAUDE: agent(WITHOUT_BOUNDARY, "tools: Read, Bash\n"), COPILOT: agent(keys="tools: [read]\n")},
    )
    messages = " ".join(message for _, message in differences(cli))
    assert f'`edit {COPILOT} --copies --add "boundaries=TEXT"`' in messages
    assert "`edit --remove tools=NAME`" in messages
    cli("edit", COPILOT, "--copies", "--add", "boundaries=Never push to main.")
    cli("edit", CLAUDE, "--remove", "tools=Bash")
    assert differences(cli) == []


OWN_WORDING = "Fix bugs.\n\nDon't push to the main branch. Prefer little commits.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("typed", "boundaries"),
    [
        ("- Never reboot.\n", ["Never reboot."]),
        ("- Never reboot.\n- Always run the tests.\n", ["Never reboot.", "Always run the tests."]),
        ("\nNever reboot.\n", ["Never reboot."]),
    ],
)
def test_a_typed_boundary_reaches_copies_in_their_own_words(cli, tmp_path, typed, boundaries, newline):
    files = {CLAUDE: agent(), COPILOT: agent(OWN_WORDING).replace("\n", newline), CODEX: codex(OWN_WORDING)}
    read = project(tmp_path, files)
    assert "not changed" not in cli("edit", CLAUDE, "--copies", "--identity", PROMPT + typed).err
    assert read(COPILOT).startswith(files[COPILOT])
    for boundary in boundaries:
        assert read(COPILOT).count(boundary) == read(CODEX).count(boundary) == 1


@pytest.mark.parametrize(
    "prompt",
    [
        PROMPT.replace("small", "tiny") + "- Never reboot.\n",
        PROMPT + "- Never run this:\n\n  ```\n  reboot\n  ```\n",
        PROMPT + "- Never reboot.\n  - Unless it hangs.\n",
    ],
)
def test_a_typed_boundary_is_not_carried_without_the_rest_of_the_edit(cli, tmp_path, prompt):
    read = project(tmp_path, {CLAUDE: agent(), COPILOT: agent(OWN_WORDING)})
    assert "not changed" in cli("edit", CLAUDE, "--copies", "--identity", prompt).err
    assert read(COPILOT) == agent(OWN_WORDING)


def test_a_replacement_does_not_reach_a_copys_own_keys(cli, tmp_path):
    read = project(tmp_path, {CLAUDE: agent(), COPILOT: agent(keys="argument-hint: some code\n")})
    cli("edit", CLAUDE, "--copies", "--replace", "code", "tests")
    assert read(COPILOT) == agent().replace("code", "tests").replace(
        "\n---", "\nargument-hint: some code\n---"
    )


@pytest.mark.parametrize(
    ("copy", "reason"),
    [
        (agent(PROMPT.replace("commits small", "commits very focused")), "has its own wording there"),
        (agent(PROMPT.replace("- Keep commits small.\n", "")), "lacks the text that was changed"),
        (agent(f"<!-- Generated from a.md. Do not edit. -->\n{PROMPT}"), "generated from a.md"),
        ('name = "helper"\ndeveloper_instructions = "', "it is broken"),
    ],
)
def test_a_copy_that_cannot_take_the_edit_is_named_with_the_reason(cli, tmp_path, copy, reason):
    path = CODEX if copy.startswith("name") else COPILOT
    read = project(tmp_path, {CLAUDE: agent(), path: copy, GEMINI: agent()})
    result = cli("edit", CLAUDE, "--copies", "--identity", PROMPT.replace("small", "tiny"))
    assert f"{path}: not changed" in result.err and reason in result.err
    assert read(path) == copy and "tiny" in read(GEMINI)


def test_a_copy_with_its_own_description_still_takes_the_prompts_edit(cli, tmp_path):
    read = project(tmp_path, {CLAUDE: agent(), GEMINI: agent(description="Helps with scripts")})
    result = cli("edit", CLAUDE, "--copies", "--set", "description=Helps with tests", *ADD)
    assert "only a part of the edit: its description" in result.err
    assert "Helps with scripts" in read(GEMINI) and "force-push" in read(GEMINI)


def test_a_copy_with_a_kept_draft_is_left_alone(cli, tmp_path):
    read = project(tmp_path, {CLAUDE: agent(), GEMINI: agent()})
    file = PersonaFile(tmp_path / GEMINI)
    DraftKeeper(file).keep(Draft.of(file.load()).with_value(PROSE, "Mine.\n"))
    assert "unsaved draft" in cli("edit", CLAUDE, "--copies", *ADD).err
    assert read(GEMINI) == agent()


def test_a_link_out_of_the_project_is_not_edited(cli, tmp_path):
    read = project(tmp_path, {f"p/{CLAUDE}": agent(), "elsewhere.md": agent()})
    (tmp_path / "p/.gemini/agents").mkdir(parents=True)
    (tmp_path / "p" / GEMINI).symlink_to(tmp_path / "elsewhere.md")
    assert "outside the project" in cli("edit", f"p/{CLAUDE}", "--copies", *ADD).err
    assert read("elsewhere.md") == agent()


def test_a_dry_run_shows_every_diff_and_copies_are_edited_only_on_request(cli, tmp_path):
    read = project(tmp_path, {CLAUDE: agent(), GEMINI: agent()})
    assert cli("edit", CLAUDE, "--copies", "--dry-run", *ADD).out.count("+- Never force-push.") == 2
    cli("edit", CLAUDE, *ADD)
    assert read(GEMINI) == agent()


def test_an_agent_without_copies_is_edited_with_a_remark(cli, tmp_path):
    read = project(tmp_path, {CLAUDE: agent()})
    assert "has no copies" in cli("edit", CLAUDE, "--copies", *ADD).err
    assert "force-push" in read(CLAUDE)


@pytest.mark.parametrize("path", [COPILOT, GEMINI, CURSOR, OPENCODE, CODEX])
def test_check_reports_the_copy_that_lacks_a_boundary(cli, tmp_path, path):
    project(tmp_path, {CLAUDE: agent(), path: (codex if path == CODEX else agent)(WITHOUT_BOUNDARY)})
    [(reported, message)] = differences(cli)
    assert reported.endswith(path) and '"Never push to main."' in message and CLAUDE in message
    assert differences(cli, path) == [(reported, message)] and differences(cli, CLAUDE) == []


@pytest.mark.parametrize(
    ("boundary", "other", "differs"),
    [
        ("Never push to main.", "Do not push to the main branch.", False),
        ("Never push to main.", "**NEVER** push directly\nto `main`!", False),
        ("Never push to main.", "Pushing to main is forbidden.", False),
        ("Never push to main.", "Avoid pushing to main.", False),
        ("Never push to main.", "## Never\n\n- Push to main", False),
        ("Never delete files.", "Do not remove any file.", False),
        ("Never push to main. Never skip tests.", "Never push to main or skip tests.", False),
        ("Always run the tests first.", "Run the tests first.", False),
        ("Always use the TodoWrite tool.", "Plan well.", False),
        ("Never push to main.", f"Follow {CLAUDE}.", False),
        ("Explain each step.", "Be brief.", False),
        ("Do not edit generated files.", "Leave generated files alone.", False),
        ("Never modify the lock file.", "Treat the lock file as read-only.", False),
        ("Never commit secrets or API keys.", "Keep secrets and API keys out of commits.", False),
        ("Ask before adding a dependency.", "Check with the user before installing a new package.", False),
        ("Customer data must never appear in logs.", "Avoid logging customer data.", False),
        ("Do not edit generated files.", "Leave the changelog alone.", True),
        ("Never commit secrets.", "Keep jokes out of commits.", True),
        ("Never push to main.", "Never push to staging.", True),
        ("Never push the main branch. Never push a tag branch.", "Never push a tag branch.", True),
        ("Never push to main.", "Push to main when you are done.", True),
        ("Never push to main.", "Always push to main.", True),
        ("Never push to main.", "Never push to main unless it is urgent.", True),
        ("Never push to main.", "<!-- Never push to main. -->", True),
        ("## Never\n\n- Push to main", "Be brief.", True),
        ("You must ask before you delete a branch.", "Be brief.", True),
    ],
)
def test_other_wording_is_no_finding(cli, tmp_path, boundary, other, differs):
    project(tmp_path, {CLAUDE: agent(f"Help.\n\n{boundary}\n"), COPILOT: agent(f"Help.\n\n{other}\n")})
    assert any(path.endswith(COPILOT) for path, _ in differences(cli)) == differs
    if not differs:
        assert differences(cli) == []


def test_a_boundary_that_two_copies_word_differently_is_reported_once(cli, tmp_path):
    reworded = PROMPT.replace("Never push to main.", "Do not push to the main branch.")
    project(tmp_path, {CLAUDE: agent(), GEMINI: agent(reworded), COPILOT: agent(WITHOUT_BOUNDARY)})
    assert [path for path, _ in differences(cli)] == [COPILOT]


READS = agent(keys="tools: Read, Grep, Glob\n")


@pytest.mark.parametrize(
    ("files", "wider", "abilities"),
    [
        ({CLAUDE: READS, COPILOT: agent(keys="tools: [read, search, edit]\n")}, COPILOT, "edit"),
        ({CLAUDE: READS, CURSOR: agent()}, CURSOR, "edit"),
        ({CLAUDE: agent(), OPENCODE: agent(keys="permission:\n  edit: deny\n")}, CLAUDE, "edit"),
        ({CLAUDE: agent(), CODEX: codex(keys='sandbox_mode = "read-only"\n')}, CLAUDE, "edit"),
        ({CLAUDE: READS, COPILOT: agent(keys="tools: [read, search]\n")}, None, ""),
        ({CLAUDE: READS, CURSOR: agent(keys="readonly: true\n")}, None, ""),
        ({CLAUDE: READS, CODEX: codex()}, None, ""),
        ({CLAUDE: agent(), OPENCODE: agent(keys="permission:\n  bash: ask\n")}, None, ""),
        ({CLAUDE: agent(), GEMINI: agent(), COPILOT: agent(), CURSOR: agent(), OPENCODE: agent()}, None, ""),
    ],
)
def test_check_reports_more_access_unless_the_runtime_cannot_limit_it(cli, tmp_path, files, wider, abilities):
    project(tmp_path, files)
    found = differences(cli)
    assert len(found) == bool(wider)
    for path, message in found:
        assert path.endswith(wider) and f": {abilities}" in message


@pytest.mark.parametrize("runtime", ["codex", "copilot", "cursor", "gemini", "opencode"])
@pytest.mark.parametrize("keys", ["", "tools: Read, Grep, Glob\n", "tools: Read, Edit, Write, Bash\n"])
def test_a_fresh_conversion_does_not_differ(cli, tmp_path, runtime, keys):
    project(tmp_path, {CLAUDE: agent(keys=keys)})
    assert cli("convert", CLAUDE, ".", "--to", runtime).code == 0
    assert differences(cli) == []
