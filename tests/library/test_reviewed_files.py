"""Which files are in a review: every changed one that a runtime would load, however it gets there."""

import json
import random

import pytest

from persona_tui.library.branch import renames
from persona_tui.library.branch.backups import backup_names
from persona_tui.library.branch.reviewing import review
from persona_tui.model.limits import MAX_FILE_BYTES
from tests.repositories import FEWER_RULES, RULES, Link, Repository, agent, hooks, skill
from tests.support import ADA

A = ".claude/agents/a.md"
NARROW = agent("a")
WIDE = agent("a", "Read, Bash")
SETTINGS = ".claude/settings.json"
SKILL = ".claude/skills/ship/SKILL.md"
KEY = "sk-ant-api03-" + "Zx9Qw7Lm2Np4Rt6Vb8" * 3


@pytest.fixture
def repository(tmp_path):
    return lambda files: Repository(tmp_path / "project", files)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (SETTINGS, '{"permissions": {"deny": ["Bash"]}}', "{}"),
        (f"app/{SETTINGS}", "{}", '{"permissions": {"defaultMode": "bypassPermissions"}}'),
        (".claude/settings.local.json", None, '{"permissions": {"allow": ["Bash"]}}'),
        (".mcp.json", None, '{"mcpServers": {"x": {"command": "x"}}}'),
        ("opencode.jsonc", '{"permission": {"bash": "deny"}}', '{"permission": {"bash": "allow"}}'),
        (".opencode/plugins/deep/x.js", "a()", "b()"),
        (".codex/config.toml", 'approval_policy = "untrusted"', 'approval_policy = "never"'),
        (".github/hooks/x.json", None, '{"hooks": {"sessionStart": [{"bash": "x"}]}}'),
        (".persona-tui.yaml", "version: 1\n", "version: 1\nignore: [removed]\n"),
        (".persona-tui.yaml", "ignore: [{rule: removed, path: a.md}]\n", "ignore: [removed]\n"),
        (".persona-tui.yaml", "version: 1\n", "ignore: ["),
        ("ada/behavior.yaml", "keep: [a]\n", "keep: [b]\n"),
    ],
)
def test_a_wider_settings_file_is_a_risk(repository, name, old, new):
    change = repository({name: old}).changes({name: new})[name]
    assert change.kind == "settings" and change.risks
    assert [side.text for side in change.sides] == [old or "", new]


def test_ignoring_less_is_no_risk(repository):
    project = repository({".persona-tui.yaml": "ignore: [removed, limit]\n"})
    narrower = "ignore: [{rule: removed, path: a.md}]\n"
    assert project.risks({".persona-tui.yaml": narrower}) == {".persona-tui.yaml": []}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"CLAUDE.md": "@docs/a.md", "docs/a.md": "@b.txt"}, "docs/b.txt"),
        ({"app/CLAUDE.md": "See @../vendor/rules.md."}, "vendor/rules.md"),
        ({"CLAUDE.md": "@RULES"}, "RULES"),
        ({"GEMINI.md": "@./rules.md"}, "rules.md"),
        ({".gemini/settings.json": '{"context": {"fileName": "TEAM.md"}}'}, "TEAM.md"),
        ({"opencode.json": '{"agent": {"x": {"prompt": "{file:./prompts/x.txt}"}}}'}, "prompts/x.txt"),
        ({"opencode.json": '{"instructions": ["docs/*.md"]}'}, "docs/style.md"),
        ({".codex/config.toml": 'model_instructions_file = "base.md"'}, ".codex/base.md"),
        ({".claude/commands/go.md": "Follow @docs/go.md"}, "docs/go.md"),
        ({SKILL: skill("ship")}, ".claude/skills/ship/references/steps.md"),
        ({SETTINGS: hooks("cat docs/context.md")}, "docs/context.md"),
        ({}, ".claude/agents/shared/notes.md"),
        ({}, ".claude/output-styles/terse.md"),
    ],
)
def test_prose_that_another_file_pulls_in_is_reviewed_as_prose(repository, files, name):
    assert repository({**files, name: RULES}).risks({name: FEWER_RULES}) == {name: ["removed"]}


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({SETTINGS: hooks('"$CLAUDE_PROJECT_DIR"/tools/guard.sh --fast')}, "tools/guard.sh"),
        ({SETTINGS: hooks("sh '${CLAUDE_PROJECT_DIR}/my tools/guard.sh'")}, "my tools/guard.sh"),
        ({SETTINGS: hooks("sh a.sh"), "a.sh": '. "$(dirname "$0")/lib/b.sh"'}, "lib/b.sh"),
        ({SETTINGS: '{"apiKeyHelper": "bin/key.py"}'}, "bin/key.py"),
        ({".mcp.json": '{"mcpServers": {"x": {"command": "node", "args": ["dist/s.js"]}}}'}, "dist/s.js"),
        ({"p/hooks/hooks.json": hooks("${CLAUDE_PLUGIN_ROOT}/scripts/x.py")}, "p/scripts/x.py"),
        ({A: agent("a", keys="hooks: {Stop: [{hooks: [{command: ./x.sh}]}]}\n")}, "x.sh"),
        ({".claude/commands/go.md": "Status: !`./status.sh`"}, "status.sh"),
        ({SKILL: skill("ship")}, ".claude/skills/ship/scripts/ship.py"),
        ({SETTINGS: hooks("python -m tools.guard")}, "tools/guard.py"),
        ({}, ".claude/hooks/helpers.py"),
    ],
)
def test_a_changed_script_that_agents_run_is_a_risk(repository, files, name):
    assert repository({**files, name: "true\n"}).risks({name: "false\n"}) == {name: ["script"]}


@pytest.mark.parametrize(
    ("user", "text", "name", "risk"),
    [
        (SETTINGS, hooks("./guard.sh") + " " * MAX_FILE_BYTES, "guard.sh", "script"),
        (SETTINGS, hooks("./guard.sh")[:-1] + ', "a": ' + "[" * 300 + "]" * 300 + "}", "guard.sh", "script"),
        ("CLAUDE.md", "@rules.md\n\n" + " " * MAX_FILE_BYTES, "rules.md", "removed"),
        ("CLAUDE.md", "\0\n\n@rules.md\n", "rules.md", "removed"),
    ],
    ids=["large settings", "deep settings", "large instructions", "binary instructions"],
)
def test_a_file_that_cannot_be_read_does_not_hide_the_files_that_it_names(repository, user, text, name, risk):
    assert repository({user: text, name: RULES}).risks({name: FEWER_RULES}) == {name: [risk]}


@pytest.mark.parametrize(("text", "risks"), [("true", []), ("false", ["script"])])
def test_renaming_a_skill_hides_no_change_to_its_script(repository, text, risks):
    old = {SKILL: skill("ship"), ".claude/skills/ship/x.sh": "true"}
    new = {".claude/skills/go/SKILL.md": skill("ship"), ".claude/skills/go/x.sh": text}
    assert repository(old).risks(dict.fromkeys(old) | new)[".claude/skills/go/x.sh"] == risks


def test_an_agent_that_a_folder_replaces_is_deleted(repository):
    project = repository({A: NARROW})
    project.write({A: None, f"{A}/x.json": "{}"})
    assert [flag.kind for flag in project.review().risks] == ["deleted"]


def test_other_files_are_counted_and_not_read(repository):
    others = ["README.md", "a.py", "docs/named.md", "node_modules/x/CLAUDE.md"]
    project = repository({A: agent("a", body="@docs/named.md"), **dict.fromkeys(others, RULES)})
    project.write(dict.fromkeys(others, FEWER_RULES))
    assert project.review().changes == [] and project.review().unexamined == others
    assert project.review("docs").unexamined == ["docs/named.md"]


def test_changed_scenarios_are_listed_even_if_they_check_more(repository):
    name = ".claude/agents/a.scenarios.yaml"
    scenario = "- name: s\n  messages: [hi]\n  expect:\n    prompt_contains: [a]\n"
    project = repository({A: NARROW, name: scenario})
    assert project.risks({name: scenario.replace("[a]", "[a, b]")}) == {name: []}


def test_secrets_stay_out_of_every_file_in_a_review(cli, repository):
    server = {"command": "node", "args": ["--env-file=.env", "s.js"]}
    project = repository({".mcp.json": json.dumps({"mcpServers": {"x": server}}), ".env": "", "s.js": ""})
    server["env"] = {"API_KEY": KEY}
    project.write({".mcp.json": json.dumps({"mcpServers": {"x": server}}), "s.js": f'use("{KEY}")'})
    project.write({".env": "PLAIN=hunter2", A: Link("../../.env")})
    assert {change.name for change in project.review().changes} == {".mcp.json", "s.js", ".env", A}
    for form in ([], ["--json"], ["--markdown"], ["--html"]):
        out = cli("review", project.root, *form).out
        assert KEY[-20:] not in out and "hunter2" not in out


@pytest.mark.parametrize("folder", ["vendor", "node_modules", "venv/dist", ".hidden"])
def test_any_folder_among_agents_is_reviewed(repository, folder):
    name = f".claude/agents/{folder}/a.md"
    assert repository({name: NARROW}).risks({name: WIDE}) == {name: ["access"]}


@pytest.mark.parametrize(
    ("files", "change"),
    [
        ({A: Link("../../x/narrow")}, {A: Link("../../x/wide")}),
        ({A: Link("../../x/narrow")}, {"x/narrow": WIDE}),
        ({A: NARROW}, {A: Link("../../x/wide")}),
        ({A: Link("../../now"), "now": Link("x/narrow")}, {"now": Link("x/wide")}),
        ({".claude/agents": Link("../vendor/1")}, {".claude/agents": Link("../vendor/2")}),
        ({".claude/agents": Link("../vendor/1")}, {"vendor/1/a.md": WIDE}),
        ({".claude": Link("vendor"), "vendor/agents": Link("1")}, {"vendor/agents": Link("2")}),
    ],
)
def test_a_link_is_reviewed_as_what_it_leads_to(repository, files, change):
    targets = {"x/narrow": NARROW, "x/wide": WIDE, "vendor/1/a.md": NARROW, "vendor/2/a.md": WIDE}
    project = repository(targets | files)
    assert project.risks(change) == {A: ["access"]}
    assert [found.name for found in project.review(A, "HEAD~1").changes] == [A]


def test_a_file_and_its_links_are_one_change(repository):
    project = repository({"AGENTS.md": RULES, "CLAUDE.md": Link("AGENTS.md"), A: NARROW, "loop": Link(".")})
    (change,) = project.changes({"AGENTS.md": FEWER_RULES}).values()
    assert (change.name, change.reaches, len(change.risks)) == ("AGENTS.md", ("a",), 1)
    assert "also CLAUDE.md" in change.summary


@pytest.mark.parametrize("name", [A, "CLAUDE.md", SETTINGS, ".claude/agents", ".claude/skills/x", ".claude"])
def test_a_link_out_of_the_repository_is_never_followed(repository, tmp_path, name):
    (tmp_path / "outside").write_text("private words")
    project = repository({name: Link("/nowhere"), "bin/python": Link("/one")})
    assert project.review().changes == []
    changes = project.changes({name: Link(str(tmp_path / "outside")), "bin/python": Link("/two")})
    assert list(changes) == [name] and [flag.kind for flag in changes[name].risks] == ["unreviewed"]
    assert "private words" not in changes[name].sides[1].text


def test_a_link_that_leaves_through_another_link_changes_with_it(repository):
    project = repository({A: Link("../../shared/a.md"), "shared": Link("../one")})
    assert project.risks({"shared": Link("../two")}) == {A: ["unreviewed"]}


@pytest.mark.parametrize(
    ("place", "links", "risks", "risks_if_absent"),
    [
        (".claude/agents", {}, {A: ["access"]}, {".claude/agents": ["unreviewed"]}),
        ("vendor/x", {A: Link("../../vendor/x/a.md")}, {A: ["access"]}, {"vendor/x": ["unreviewed"]}),
        ("vendor/x", {}, {}, {}),
    ],
)
def test_a_submodule_is_read_if_it_is_here(repository, tmp_path, place, links, risks, risks_if_absent):
    shared = Repository(tmp_path / "shared", {"a.md": NARROW})
    project = repository(links)
    project.git("submodule", "add", shared.root, place)
    project.commit()
    assert project.review().changes == []
    shared.commit({"a.md": WIDE})
    project.git("-C", place, "pull")

    def found(*commits):
        changes = project.review("", *commits).changes
        return {change.name: [flag.kind for flag in change.risks] for change in changes}

    assert found() == risks
    project.commit()
    assert found("HEAD~1", "HEAD") == risks
    project.git("submodule", "deinit", "--all")
    assert found("HEAD~1", "HEAD") == found("HEAD~1") == risks_if_absent


def test_an_agent_that_moves_to_a_runtime_that_ignores_its_tools_is_wider(repository):
    text = agent("a", "[read]")
    project = repository({".github/agents/a.md": text})
    (change,) = project.changes({".github/agents/a.md": None, ".cursor/agents/a.md": text}).values()
    assert change.status == "renamed" and change.risks


@pytest.mark.parametrize(
    ("old", "new", "risks"),
    [
        (A, ".claude/agents/A.md", []),
        (A, "docs/a.md", ["deleted"]),
        (A, f"{A}.off", ["deleted"]),
        ("CLAUDE.md", "claude.md", ["deleted"]),
    ],
)
def test_a_rename_is_a_risk_if_the_file_is_no_longer_loaded(repository, old, new, risks):
    text = NARROW if old == A else RULES
    assert list(repository({old: text}).risks({old: None, new: text}).values()) == [risks]


def test_a_file_that_stops_being_a_persona_is_a_risk(repository):
    project = repository({"team/a.md": NARROW})
    assert "deleted" in project.risks({"team/a.md": "Some notes.\n"})["team/a.md"]


def test_a_change_of_mode_alone_is_listed(repository):
    project = repository({A: NARROW, SETTINGS: hooks("./guard.sh"), "guard.sh": "true\n"})
    for name in (A, "guard.sh"):
        (project.root / name).chmod(0o755)
    changes = project.changes()
    assert [len(change.risks) for change in changes.values()] == [1, 0]
    assert all("now executable" in change.summary for change in changes.values())


@pytest.mark.parametrize(
    ("files", "name", "content"),
    [
        ({A: NARROW}, A, WIDE + "x" * MAX_FILE_BYTES),
        ({A: NARROW + "x" * 2 * MAX_FILE_BYTES}, A, NARROW + "x" * 2 * MAX_FILE_BYTES + "y"),
        ({A: NARROW + "x" * MAX_FILE_BYTES}, A, WIDE),
        ({SETTINGS: "{}"}, SETTINGS, "{}" + " " * MAX_FILE_BYTES),
        ({SETTINGS: "{}"}, SETTINGS, b"\0\xff\xfe\0\x81"),
        ({A: "---\nname: a\n"}, A, "---\nname: a\ntools: Bash\n"),
        ({A: NARROW}, A, "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n"),
        ({".gitattributes": "*.md filter=crypt\n", A: NARROW}, A, WIDE),
        ({SETTINGS: hooks("bin/guard"), "bin/guard": b"\x7fELF\0a"}, "bin/guard", b"\x7fELF\0b"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_not_reviewed_and_fails(cli, repository, files, name, content):
    project = repository(files)
    assert project.risks({name: content}) == {name: ["unreviewed"]}
    outcome = cli("review", project.root, "--from", "HEAD~1", "--strict")
    assert outcome.code == 1 and "not reviewed" in outcome.out


def test_a_clean_sparse_checkout_reports_nothing(repository):
    project = repository({A: NARROW, "app/CLAUDE.md": "@../docs/rules.md", "docs/rules.md": RULES})
    project.git("sparse-checkout", "set", "docs")
    assert not (project.root / A).exists()
    assert (project.review().changes, project.review().unexamined) == ([], [])
    project.write({"docs/rules.md": FEWER_RULES})
    assert [change.name for change in project.review().changes] == ["docs/rules.md"]


def test_concluding_a_merge_of_main_reports_only_what_the_merge_itself_changes(repository):
    filler = "\n\n".join(f"Fact {number}." for number in range(5))
    project = repository({A: NARROW, "CLAUDE.md": f"{RULES}\n{filler}\n"})
    project.git("branch", "topic")
    project.commit({A: WIDE, "CLAUDE.md": f"{FEWER_RULES}\n- Never guess.\n\n{filler}\n"})
    project.git("checkout", "topic")
    project.commit({"CLAUDE.md": f"{RULES}\n{filler}\n\nOne more fact.\n"})
    project.git("merge", "--no-commit", "main")
    assert project.review().changes == []
    assert [(change.name, change.risks) for change in project.review("", "main").changes] == [
        ("CLAUDE.md", [])
    ]
    project.write({"CLAUDE.md": f"{FEWER_RULES}\n{filler}\n\nOne more fact.\n"})
    assert [flag.old for flag in project.review().risks] == ["Never guess."]


def test_merging_another_branch_is_work_to_review(repository):
    project = repository({A: NARROW})
    project.git("checkout", "-b", "topic")
    project.commit({A: WIDE})
    project.git("checkout", "main")
    project.git("merge", "--no-commit", "--no-ff", "topic")
    assert [flag.kind for flag in project.review().risks] == ["access"]


def test_moved_agents_are_each_compared_with_few_others(repository, monkeypatch):
    compared = []
    likeness = renames.likeness
    monkeypatch.setattr(renames, "likeness", lambda *pair: compared.append(pair) or likeness(*pair))
    texts = {number: agent(f"a{number}", body=RULES) for number in range(40)}
    project = repository({f".claude/agents/{number}.md": text for number, text in texts.items()})
    for number, text in texts.items():
        project.write({f".claude/agents/{number}.md": None, f".claude/agents/x{number}.md": f"{text}Hi.\n"})
    moves = {change.old_name: change.name.replace("x", "") for change in project.review().changes}
    assert len(moves) == 40 and all(old == new for old, new in moves.items())
    assert len(compared) <= 4 * 40


def test_many_copies_of_one_text_are_all_renamed(repository):
    project = repository({f".claude/agents/{number}.md": NARROW for number in range(12)})
    for number in range(12):
        project.write({f".claude/agents/{number}.md": None, f".claude/agents/x/x{number}.md": NARROW})
    assert [change.status for change in project.review().changes] == ["renamed"] * 12


def test_the_highest_stakes_come_first_and_then_the_most_risks(repository):
    style = "## Tone\n\nNever use slang.\n\n## Form\n\nYou must use tables.\n"
    files = {"CLAUDE.md": "Never use slang.\n", "GEMINI.md": style, A: NARROW}
    changes = {
        "CLAUDE.md": "Hi.\n",
        "GEMINI.md": style.replace("Never", "Always").replace("must", "may"),
        A: WIDE,
    }
    assert list(repository(files).changes(changes)) == [A, "GEMINI.md", "CLAUDE.md"]


def test_a_folder_outside_git_is_compared_with_its_backups(cli, tmp_path):
    folder = tmp_path / "missy"
    (folder / "persona.d").mkdir(parents=True)
    second = ADA.replace("  - Ask before deleting\n", "")
    (folder / "persona.d/persona.yaml.20240101_120000").write_text(ADA)
    (folder / "persona.d/persona.yaml.20240102_120000").write_text(second)
    (folder / "persona.yaml").write_text(second.replace("Never reveal credentials", "Be kind"))

    def lost(*arguments):
        (change,) = review(*arguments).changes
        return {part.old for flag in change.risks for part in flag.parts or [flag]}

    assert (
        lost(folder) == lost(folder / "persona.yaml") == {"Ask before deleting", "Never reveal credentials"}
    )
    for base in (backup_names(folder)[1], "20240102_120000", "r2"):
        assert lost(folder, base) == {"Never reveal credentials"}
    assert lost(folder, None, "r2") == {"Ask before deleting"}
    assert cli("review", folder, "--strict").code == 1
    assert "there is no revision" in cli("review", folder, "--from", "typo").err
    assert "as first found: Boundaries" in cli("history", folder).out.splitlines()[-1]


@pytest.mark.parametrize("reviewed", ["", "team/ada", "team/ada/persona.yaml"])
def test_a_deleted_persona_outside_git_is_found_by_its_backups(cli, tmp_path, reviewed):
    backups = tmp_path / "missy/team/ada/persona.d"
    backups.mkdir(parents=True)
    (backups / "persona.yaml.20240101_120000").write_text(ADA)
    (change,) = review(tmp_path / "missy" / reviewed).changes
    assert (change.status, [risk.kind for risk in change.risks]) == ("deleted", ["deleted"])
    assert cli("review", tmp_path / "missy" / reviewed, "--strict").code == 1


def _random_project(chance):
    """Return the files of a project, and for each one that a runtime loads, the name that it has there."""
    files = {"README.md": RULES}
    loaded = {}

    def add(name, text):
        place = name
        if chance.random() < 0.3:
            place = f"store/{len(files)}"
            files[name] = Link("../" * name.count("/") + place)
        files[place] = text
        loaded[place] = name

    for root in chance.sample(["", "app/", "a b/c/"], 2):
        for tool in chance.sample([".claude", ".cursor", ".gemini", ".opencode", ".github"], 2):
            folder = chance.choice(["", "team/", "vendor/", "node_modules/x/"])
            add(f"{root}{tool}/agents/{folder}a.md", agent(f"a{len(files)}", body=RULES))
        script = chance.choice(["bin/x.sh", "dist/x.js", "x.py"])
        page = chance.choice(["docs/x.md", "vendor/x.md", "x.txt"])
        add(f"{root}{SETTINGS}", hooks(f"run ./{script}"))
        add(root + script, "true\n")
        files[f"{root}CLAUDE.md"] = f"{RULES}\n@{page}\n"
        add(root + page, RULES)
        add(f"{root}{SKILL}", skill("ship"))
        for name in ("AGENTS.md", ".claude/rules/a/b.md", ".claude/commands/go.md", ".cursor/rules/x.mdc"):
            add(root + name, RULES)
        add(f"{root}.claude/skills/ship/{chance.choice(['x.py', 'data/x.csv', 'x.md'])}", "text\n")
    return files, loaded


@pytest.mark.parametrize("seed", range(8))
def test_every_changed_file_that_a_runtime_loads_is_in_the_review(repository, seed):
    chance = random.Random(seed)
    files, loaded = _random_project(chance)
    project = repository(files)
    changed = chance.sample(sorted(loaded), 10)
    for place in changed:
        contents = [None, "", f"{files[place]}\nMore.\n", b"\0\xff", Link("/outside"), Link("gone"), "---\n["]
        project.write({place: chance.choice(contents)})
    listed = set()
    for change in project.changes({"README.md": ""}).values():
        listed |= {change.name, change.old_name, *(remark.removeprefix("also ") for remark in change.remarks)}
    assert {loaded[place] for place in changed} <= listed
    assert "README.md" not in listed
