"""What each runtime tells an agent besides its own prompt. tests/runtimes checks it against them."""

import pytest

from persona_tui.formats.agent_context import description_cost
from persona_tui.formats.context.collector import MAX_FILES
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.omissions import Reason
from persona_tui.render.conversation import Conversation
from persona_tui.store.history import git_command
from persona_tui.store.reader import PersonaReader
from tests.chat.stand_in import StandIn, body
from tests.formats.context_project import AGENT_KEYS, FILES, TASK, agent_file, markers, markers_by_role
from tests.store.samples import write
from tests.support import git

BODY = "body body-comment"
HOPS = "hop1 hop2 hop3 hop4"
EXPECTED = {
    "claude": [
        ("system", BODY),
        ("user", f"claude inline fenced claude-end {HOPS} bold dot-claude rule task skill command"),
    ],
    "copilot": [
        (
            "system",
            f"{BODY} copilot agents agents-comment front claude block inline {HOPS} hop5 hop6 hop7 hop8 "
            "fenced bracket claude-end gemini gemini-end all rule",
        ),
        ("user", "skill task"),
    ],
    "opencode": [("system", f"{BODY} agents agents-comment listed"), ("user", "task")],
    "gemini": [("system", BODY), ("user", f"gemini {HOPS} hop5 gemini-end task")],
    "codex": [("system", "body"), ("user", "agents agents-comment task")],
    "cursor": [("system", BODY), ("user", "task")],
}
IMPORTERS = {"claude": "CLAUDE.md", "copilot": "AGENTS.md", "gemini": "GEMINI.md"}
MAIN_FILES = {**IMPORTERS, "opencode": "AGENTS.md", "codex": "AGENTS.md"}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    git(folder, "init", "-q")
    return folder


def agent_in(project, runtime, files, keys=None):
    if keys is None:
        keys = "include-custom-instructions: true\n" if runtime == "copilot" else ""
    return write(project, {**agent_file(runtime, keys), **files})


def request_of(path):
    return Conversation(message=TASK).request(PersonaReader(path).load(), None)


def from_project(request):
    return markers("\n".join(part.sent_text for part in request.parts if part.file))


def reasons(request):
    return {omission.name: omission.reason for omission in request.omissions}


@pytest.mark.parametrize("runtime", EXPECTED)
def test_each_runtime_has_its_files_roles_and_order(project, runtime):
    request = request_of(agent_in(project, runtime, FILES, AGENT_KEYS.get(runtime, "")))
    assert markers_by_role(request.sent_messages()) == EXPECTED[runtime]
    assert str(project) not in request.whole_text
    assert request.own_text == request.prompt.text == request.parts[0].text


def test_what_is_left_out_is_named_with_the_reason(project, home):
    write(home, {".claude/CLAUDE.md": "MARK-user"})
    files = {**FILES, "CLAUDE.local.md": "MARK-local"}
    request = request_of(agent_in(project, "claude", files, "skills: [manual, gone]\n"))
    assert reasons(request) == {
        "~/.claude/CLAUDE.md": Reason.PERSONAL,
        "CLAUDE.local.md": Reason.PERSONAL,
        "docs/hop5.md": Reason.UNUSED,
        "docs/missing.md": Reason.MISSING,
        ".claude/rules/source.md": Reason.LATER,
        "AGENTS.md": Reason.UNUSED,
        "src/CLAUDE.md": Reason.LATER,
        ".claude/skills/manual/SKILL.md": Reason.UNUSED,
        "skill gone": Reason.MISSING,
    }
    assert not {"user", "local"} & set(from_project(request))


@pytest.mark.parametrize(("runtime", "keys"), [("claude", "omitClaudeMd: true\n"), ("copilot", "")])
def test_an_agent_without_the_instruction_files_still_has_its_skills(project, runtime, keys):
    request = request_of(agent_in(project, runtime, FILES, f"skills: style\n{keys}"))
    assert from_project(request) == ["skill"]
    assert reasons(request)["CLAUDE.md"] is Reason.UNUSED
    assert reasons(request)[".claude/rules/source.md"] is Reason.LATER


@pytest.mark.parametrize(
    ("runtime", "files", "expected"),
    [
        ("claude", {"AGENTS.md": "MARK-a"}, "a"),
        ("claude", {"AGENTS.md": "MARK-a", "CLAUDE.local.md": "MARK-b"}, ""),
        ("claude", {"AGENTS.md": "MARK-a", "CLAUDE.md": "@AGENTS.md"}, "a"),
        ("claude", {"CLAUDE.md": "MARK-a", ".claude/settings.json": '{"claudeMdExcludes": ["**/*.md"]}'}, ""),
        ("opencode", {"CLAUDE.md": "MARK-a"}, "a"),
        ("opencode", {"a.md": "MARK-a", "opencode.jsonc": '{"instructions": ["a.md",] // Note\n}'}, "a"),
        ("opencode", {"opencode.json": '{"instructions": ["a\\u0000/*", "\\ud800", "*", 1]}'}, ""),
        ("copilot", {"AGENTS.md": "MARK-a", "CLAUDE.md": "MARK-a"}, "a"),
        ("codex", {"AGENTS.md": "MARK-a", "AGENTS.override.md": "MARK-b"}, "b"),
        ("codex", {"T.md": "MARK-a", ".codex/config.toml": 'project_doc_fallback_filenames = ["T.md"]'}, "a"),
        ("codex", {"AGENTS.md": "MARK-a MARK-b", ".codex/config.toml": "project_doc_max_bytes = 7"}, "a"),
        ("gemini", {"A.md": "MARK-a", ".gemini/settings.json": '{"context": {"fileName": "A.md"}}'}, "a"),
    ],
)
def test_other_files_and_settings_choose_the_instructions(project, runtime, files, expected):
    assert from_project(request_of(agent_in(project, runtime, files))) == expected.split()


def test_a_package_also_gets_the_instructions_of_its_repository(project):
    write(project, {"CLAUDE.md": "MARK-top", "other.md": "MARK-other"})
    request = request_of(agent_in(project / "package", "claude", {"CLAUDE.md": "MARK-own @../other.md"}))
    assert from_project(request) == ["top", "own"]
    assert reasons(request) == {"../other.md": Reason.OUTSIDE}


def test_codex_cuts_at_32_kib_of_bytes(project):
    request = request_of(agent_in(project, "codex", {"AGENTS.md": "é" * 20_000}))
    assert request.whole_text.count("é") == 16_384
    assert "32,768 bytes" in request.cut_reasons[0]


@pytest.mark.parametrize("runtime", IMPORTERS)
def test_an_import_stays_in_the_project_and_out_of_ignored_files(project, home, runtime):
    outside = write(project.parent, {"outside.md": "MARK-outside"})
    write(home, {"mine.md": "MARK-home"})
    hidden = ("secret.md", "CLAUDE.local.md", ".env", "private/a.md")
    imports = [*hidden, "../outside.md", outside, "~/mine.md", ".git/HEAD", "link.md", "door/a.md", "fine.md"]
    files = dict.fromkeys(hidden, "MARK-hidden")
    files |= {".gitignore": "secret.md\nprivate/\n", "fine.md": "MARK-fine"}
    files[IMPORTERS[runtime]] = "\n".join(f"@./{name}".replace(".//", "/") for name in imports)
    (project / "link.md").symlink_to("secret.md")
    (project / "door").symlink_to("private")
    request = request_of(agent_in(project, runtime, files))
    assert from_project(request) == ["fine"] and "refs/heads" not in request.whole_text
    assert reasons(request)["link.md"] is reasons(request)["door/a.md"] is Reason.IGNORED
    assert reasons(request)["../outside.md"] is Reason.OUTSIDE


@pytest.mark.parametrize("runtime", MAIN_FILES)
@pytest.mark.parametrize(("target", "expected"), [("../outside.md", []), ("inside.md", ["inside"])])
def test_a_link_is_followed_only_inside_the_project(project, runtime, target, expected):
    write(project.parent, {"outside.md": "MARK-outside"})
    (project / MAIN_FILES[runtime]).symlink_to(target)
    assert from_project(request_of(agent_in(project, runtime, {"inside.md": "MARK-inside"}))) == expected


def test_linked_folders_and_skill_names_do_not_lead_out_of_the_project(project):
    write(project.parent, {"shared/rule.md": "MARK-rule", "shared/x/SKILL.md": "MARK-skill"})
    path = agent_in(project, "claude", {}, "skills: [x, ../../../shared/x]\n")
    for name in ("rules", "skills"):
        (project / ".claude" / name).symlink_to(project.parent / "shared")
    request = request_of(path)
    assert from_project(request) == []
    assert reasons(request)[".claude/rules/"] is Reason.OUTSIDE


def test_a_tracked_file_is_sent_although_a_pattern_ignores_it(project):
    path = agent_in(project, "claude", {"CLAUDE.md": "MARK-a", ".gitignore": "CLAUDE.md"})
    assert reasons(request_of(path)) == {"CLAUDE.md": Reason.IGNORED}
    git(project, "add", "--force", "CLAUDE.md")
    assert from_project(request_of(path)) == ["a"]


def test_nothing_is_sent_if_git_cannot_tell(project, monkeypatch):
    monkeypatch.setattr(git_command, "_COMMAND", ["no-such-git"])
    request = request_of(agent_in(project, "claude", {"CLAUDE.md": "MARK-a"}))
    assert from_project(request) == [] and reasons(request) == {"CLAUDE.md": Reason.UNKNOWN}


def test_without_a_repository_a_gitignore_stops_imports(tmp_path):
    path = agent_in(tmp_path, "claude", {"CLAUDE.md": "MARK-a @b.md", "b.md": "MARK-b"})
    assert from_project(request_of(path)) == ["a", "b"]
    write(tmp_path, {".gitignore": "b.md"})
    assert from_project(request_of(path)) == ["a"]


@pytest.mark.parametrize(
    "content", [b"\x89PNG\0\0\0\xff", b"a" * (MAX_FILE_BYTES + 1), None], ids=["binary", "large", "link"]
)
def test_a_file_that_cannot_be_read_is_said_to_be_so(project, content):
    if content is None:
        (project / "CLAUDE.md").symlink_to("CLAUDE.md")
    request = request_of(agent_in(project, "claude", {"CLAUDE.md": content} if content else {}))
    assert reasons(request) == {"CLAUDE.md": Reason.UNREADABLE}


def test_imports_that_multiply_stop_at_a_limit(project):
    files = {f"{hop}.md": f"MARK-a {f'@./{hop + 1}.md ' * 30}" for hop in range(5)}
    request = request_of(agent_in(project, "gemini", {**files, "GEMINI.md": "@./0.md"}))
    assert len(from_project(request)) < MAX_FILES and request.withheld


def test_a_change_to_the_project_is_noticed(project):
    reader = PersonaReader(agent_in(project, "claude", {"CLAUDE.md": "MARK-a"}))
    steps = [({}, "a"), ({"CLAUDE.md": "MARK-new"}, "new"), ({".claude/rules/r.md": "MARK-r"}, "new r")]
    steps.append(({".gitignore": "CLAUDE.md"}, "r"))
    for files, expected in steps:
        if files:
            write(project, files)
        assert reader.forget_project_if_changed() == bool(files)
        assert from_project(Conversation().request(reader.load(), None)) == expected.split()
        assert not reader.forget_project_if_changed()


def test_a_users_own_agent_has_no_project(home):
    request = request_of(agent_in(home, "claude", {"CLAUDE.md": "MARK-a"}))
    assert from_project(request) == [] and request.notes


def test_descriptions_are_counted_for_the_agents_runtime(project):
    files = {
        **FILES,
        **agent_file("codex"),
        ".claude/agents/team/b.md": f"---\ndescription: {'word ' * 80}\n---\n",
    }
    cost = description_cost(PersonaReader(agent_in(project, "claude", files)).format)
    assert (cost.agents, cost.skills, cost.uncounted) == (2, 2, 0)
    assert 100 < cost.agent_tokens < 110 and 0 < cost.skill_tokens < 10


def test_the_commands_send_the_project_but_keep_the_prompt_its_own(project, cli):
    files = {"CLAUDE.md": "MARK-a @b.md", "b.md": "MARK-b", ".gitignore": "b.md", "CLAUDE.local.md": "MARK-c"}
    path = agent_in(project, "claude", files)
    shown = cli("prompt", path, "--json")
    assert markers(shown.json["prompt"]) == markers(cli("prompt", path).out) == BODY.split()
    assert markers_by_role(shown.json["messages"]) == [("system", BODY), ("user", "a")]
    with StandIn("Hello.") as server:
        chat = cli("chat", path, "--message", "hi", "--url", server.url, "--model", "m")
    assert server.requests[-1].json["messages"] == [
        *shown.json["messages"],
        {"role": "user", "content": "hi"},
    ]
    for outcome in (shown, chat):
        assert "b.md (git ignores it)" in outcome.err and "CLAUDE.local.md (personal)" in outcome.err


def test_a_model_that_needs_roles_to_alternate_gets_one_user_message(project, cli):
    path = agent_in(project, "claude", {"CLAUDE.md": "MARK-a"})
    refusal = body({"error": {"message": "Conversation roles must alternate user/assistant"}}, 400)
    with StandIn(refusal, "Hello.") as server:
        assert cli("chat", path, "--message", TASK, "--url", server.url, "--model", "m").code == 0
    messages = server.requests[-1].json["messages"]
    assert [markers(message["content"]) for message in messages] == [BODY.split(), ["a", "task"]]
