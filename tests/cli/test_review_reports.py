"""What each form of a review shows, where it places a flag, and how it keeps within GitHub's limits."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from persona_tui.formats.base import FileKind
from persona_tui.library.branch.deciding import decided
from persona_tui.review.diffs.sides import Side
from persona_tui.review.flag import Flag, FlagKind
from persona_tui.review.reports.flag_places import FlagPlaces
from persona_tui.review.reports.markdown_report import as_markdown
from persona_tui.review.reports.text_report import as_text
from persona_tui.review.result import FileChange, PlainSides, Review
from tests.projects import write_files
from tests.support import git

FORMS = [[], ["--markdown"], ["--html"], ["--github"], ["--json"]]
FILE = ".claude/agents/a.md"
KEY = "ghp_" + "aB3x" * 9
PRIVATE_KEY = (
    "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3 + "-----END PRIVATE KEY-----"
)


def agent(body, tools="Read"):
    return f"---\nname: a\ndescription: d\ntools: {tools}\n---\n{body}\n"


@pytest.fixture
def change(tmp_path, monkeypatch):
    root = tmp_path / "repository"
    root.mkdir()
    monkeypatch.chdir(root)

    def make(old_files, new_files):
        git(root, "init", "-b", "main")
        write_files(root, old_files)
        git(root, "add", "--all")
        git(root, "commit", "-m", "First")
        git(root, "checkout", "-b", "topic")
        write_files(root, new_files)

    return make


def plain_change(name, old, new, flags, language="json"):
    sides = PlainSides(FileKind.SETTINGS, Side(old, language), Side(new, language))
    return FileChange(Path(name), name, name, None, None, flags, sides)


@pytest.mark.parametrize("form", FORMS)
def test_an_unflagged_change_is_shown_with_its_secrets_masked(cli, change, form):
    change({FILE: agent("The office is in Oslo.")}, {FILE: agent(f"The token is {KEY}")})
    result = cli("review", "--strict", *form)
    assert result.code == 0 and "The office is in Oslo." in re.sub("</?(?:del|ins)>", "", result.out)
    assert "hidden-secret" in re.sub("<.*?>", "", result.out) and KEY not in result.out + result.err
    assert "no risk" not in result.out and (form == ["--json"] or "nothing flagged" in result.out)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", '{"mcpServers": {"db": {"env": {"N":7,\n"DB":"VALUE"},\n"command": "shown"}}}'),
        (".mcp.json", '{"mcpServers": {"db": {"command": "shown", "headers": {"X": "a } VALUE",'),
        (".codex/config.toml", '[mcp_servers.db.env]\nDB = "VALUE"\n[mcp_servers.db]\ncommand = "shown"\n'),
        (".codex/config.toml", "[mcp_servers.db]\nenv = {DB = 'VALUE'}\nhttp_headers.X = 'VALUE' # shown\n"),
        (FILE, agent("Hi.", "Read\nmcpServers:\n- db:\n    env:\n      DB: a, VALUE\n    command: shown")),
        (FILE, agent("env:\n  A: shown", "Read\nmcpServers:\n- db: {command: x, env: {DB: VALUE}}")),
    ],
)
def test_no_form_shows_the_value_of_a_variable_or_header(cli, change, name, text):
    change({name: text.replace("VALUE", "marlin")}, {name: text.replace("VALUE", "turbot")})
    for form in FORMS:
        result = cli("review", *form)
        assert not re.search("marlin|turbot", result.out + result.err)
    diff = cli("review", "--json").json[0]["diff"]
    assert "hidden-secret" in diff and "shown" in diff


@pytest.mark.parametrize("form", FORMS)
def test_parts_headings_and_other_files_are_shown(cli, change, form):
    rules = ["Email customers", "Delete backups", "Rename branches"]
    old = agent("You help.\n\n## Never do\n" + "\n".join(f"- {rule}" for rule in rules))
    change({FILE: old, "main.c": "1"}, {FILE: agent("You help."), "main.c": "2"})
    result = cli("review", *form)
    assert all(text in result.out for text in [*rules, "Never do"])
    assert "Not examined" in result.out + result.err and "main.c" in result.out + result.err


def test_a_change_to_other_files_alone_is_not_called_nothing(cli, change):
    change({FILE: agent("Hi."), "main.c": "1"}, {"main.c": "2"})
    assert "Nothing flagged; 1 other changed file not examined" in cli("review").out


@pytest.mark.parametrize("form", FORMS)
def test_a_reason_and_an_author_stay_text(cli, change, form):
    change({FILE: agent("- Never lie")}, {FILE: agent("Hi.")})
    risk_id = cli("review", "--json").json[0]["flags"][0]["id"]
    hostile = "`` @team ##[error]x [a](http://b) %0A::error::y \x1b[2J"
    message = f"Accept-Risk: {risk_id} {hostile} <script>\nAccept-Risk: <script>@team`"
    git(".", "commit", "-am", message, author=hostile)
    result = cli("review", "--from", "main", *form)
    both = result.out + "\n" + result.err
    assert "@team" in result.out and "##[" not in both and "\x1b" not in both
    assert len(re.findall(r"(?m)^\s*::", both)) == (form == ["--github"])
    if form == ["--markdown"]:
        outside_code = re.sub(r"(?s)<code.*?</code>", "", MarkdownIt().render(result.out))
        assert not re.search("@team|http|script", outside_code)
    assert form != ["--html"] or "<script" not in result.out


def test_a_flag_is_at_its_line_and_a_removal_at_its_old_line(cli, change):
    old = agent(f"{PRIVATE_KEY}\n\n- Be kind\n- Never lie\n- You must run\n  the tests")
    new = agent(f"Hello.\n\n{PRIVATE_KEY}\n\n- Be kind\n- You should run\n  the tests", "Read, Bash")
    change({FILE: old}, {FILE: new})
    lines = {flag["kind"]: flag["line"] for flag in cli("review", "--json").json[0]["flags"]}
    assert new.split("\n")[lines["access"] - 1] == "tools: Read, Bash"
    assert new.split("\n")[lines["weakened"] - 1] == "- You should run"
    assert old.split("\n")[lines["removed"] - 1] == "- Never lie"


@pytest.mark.parametrize(
    ("language", "text", "line"),
    [
        ("json", '{\n"x": {"a": {"b": 1}}, // "a"\n"a": {\n"c": 1,\n"b": 2}}', 5),
        ("yaml", "x:\n  a:\n    b: 1\na:\n  'b': 2\n", 5),
        ("markdown", "---\nb: 1\na:\n  b: 2\n---\na: b\n", 4),
        ("toml", 'b = """\n[a]\nb = 1\n"""\n["a"]\nc = 1\nb = 2\n', 7),
        ("toml", "c = 1\na = {b = 2}\n", 2),
    ],
)
def test_a_flag_is_at_its_key(language, text, line):
    flag = Flag(FlagKind.SETTING, "setting changed", key=("a", "b"))
    assert FlagPlaces(plain_change("f", "", text, [flag], language)).on_side(flag) == (line, False)
    assert FlagPlaces(plain_change("f", text, "", [flag], language)).on_side(flag) == (line, True)


def test_annotations_start_at_the_root_and_count_what_github_would_hide(cli, change, monkeypatch):
    names = [f"app/.claude/agents/a{number}.md" for number in range(14)]
    change(dict.fromkeys(names, agent("Hi.")), dict.fromkeys(names, agent("Hi.", "Read, Bash")))
    monkeypatch.chdir("app")
    lines = cli("review", "--github", "--strict").out.splitlines()
    assert len(lines) == 10 and "And 5 more open risks" in lines[-1]
    assert all(line.startswith("::error file=app/.claude/agents/a") for line in lines)
    assert "file=app/.claude/agents/a" in cli("check", ".", "--github").out


def large_review(file_count, text):
    changes = []
    for number in range(file_count):
        flag = Flag(FlagKind.SETTING, "setting changed", text, old=text, new=text + "x", heading=text)
        changes.append(plain_change(f"{number}.json", "", f"{text}\n" * 40, [flag], "text"))
    return replace(decided(Review("main", "HEAD", changes)), is_in_git=True)


@pytest.mark.parametrize(
    ("file_count", "text"), [(1, "`" * 70_000), (30, "😀 " * 900), (300, "word " * 40)], ids=range(3)
)
def test_a_comment_fits_and_keeps_every_open_risk(file_count, text):
    review = large_review(file_count, text)
    comment = as_markdown(review)
    assert len(comment.encode("utf-16-le")) // 2 <= 65_536
    assert all(flag.id in comment for flag in review.risks)
    assert comment.count("<details>") == comment.count("</details>")
    assert file_count == 1 or "out for length" in comment


def test_a_comment_counts_the_risks_that_cannot_fit():
    review = large_review(1500, "x")
    comment = as_markdown(review)
    missing = sum(flag.id not in comment for flag in review.risks)
    assert len(comment) <= 65_536 and f"**Left out for length:** {missing:,} open risks" in comment


def test_the_text_of_a_large_branch_is_short_and_says_what_it_left_out():
    lines = list(as_text(large_review(60, "x")))
    assert len(lines) < 60 * 16 and lines.count("      … and 34 more lines; --html shows all") == 60


def test_a_long_line_is_shown_where_it_differs():
    start = "word " * 1000
    text = "\n".join(as_text(Review("a", "b", [plain_change("f", f"{start}before", f"{start}after", [])])))
    assert "before" in text and "after" in text and len(text) < 2000
