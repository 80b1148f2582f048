"""OpenCode's rules in an agent's own file: version 1's maps, and version 2's list."""

import json

import pytest

from persona_tui.review.find_flags import risks_between
from persona_tui.store.reader import PersonaReader

EVERYTHING = ["read", "search", "edit", "shell", "web", "delegate"]
BLOCK_LIST = 'permissions:\n  # Why.\n  - action: edit\n    resource: "*"\n    effect: deny # Always.'


def rule(action, effect, resource="*"):
    return f'{{action: "{action}", resource: "{resource}", effect: {effect}}}'


def rule_list(*rules):
    return f"permissions: [{', '.join(rules)}]"


NO_EDIT = rule_list(rule("edit", "deny"))


@pytest.fixture
def agent(tmp_path):
    def write(keys, opener="---\n", closer="---\n", newline="\n"):
        path = tmp_path / "project/.opencode/agents/scout.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{opener}description: Reviews code\n{keys}\n{closer}Look.\n", newline=newline)
        return path

    return write


def access(path):
    document = PersonaReader(path).load()
    return document.format.access(document)


def lacking(path):
    return [ability for ability in EVERYTHING if ability not in access(path).abilities]


def rules_found(cli, path):
    return [finding["rule"] for finding in json.loads(cli("check", path, "--json").out)]


@pytest.mark.parametrize(
    ("keys", "lacks", "found"),
    [
        (NO_EDIT, ["edit"], ["runtime-version"]),
        (
            rule_list(rule("shell", "deny"), rule("subagent", "deny")),
            ["shell", "delegate"],
            ["runtime-version"],
        ),
        (rule_list(rule("*", "deny"), rule("read", "allow")), EVERYTHING[1:], ["runtime-version"]),
        (
            rule_list(rule("read", "allow"), rule("*", "deny")),
            EVERYTHING,
            ["runtime-version", "overridden-rule"],
        ),
        (rule_list(rule("bash", "deny")), [], ["runtime-version", "unknown-tool"]),
        (rule_list(rule("edit", "never")), [], ["runtime-version", "bad-value"]),
        ("permission: [edit]", [], ["bad-value"]),
        ("permissions: {edit: deny}", [], ["unknown-key"]),
        (f"{NO_EDIT}\npermission: {{bash: deny}}", [], ["runtime-version"]),
        (f"{NO_EDIT}\npermission: {{edit: deny}}", ["edit"], ["runtime-version"]),
        ("permission: {shell: deny}", [], ["unknown-tool"]),
        ('permission: {bash: {"git push*": deny, "*": allow}}', [], ["overridden-rule"]),
        ('permission: {bash: {"git push*": deny, "git *": allow}}', [], ["overridden-rule"]),
        ('permission: {bash: {"*": allow, "git push*": deny}}', [], []),
        ('permission: {edit: deny, "*": deny}', EVERYTHING, []),
        ("tools: {bash: False}", ["shell"], []),
        ("tools: {bash: FALSE}\npermission: {bash: allow}", [], ["overridden-rule"]),
    ],
)
def test_the_last_match_wins(keys, lacks, found, agent, cli):
    path = agent(keys)
    assert lacking(path) == lacks
    assert rules_found(cli, path) == found


def test_a_deny_that_never_applies_limits_nothing(agent, cli):
    path = agent('permission:\n  bash:\n    "git push*": deny\n    "git *": allow')
    assert [grant.limit for grant in access(path).of_kind("shell")] == [""]
    assert [finding["line"] for finding in json.loads(cli("check", path, "--json").out)] == [5]


@pytest.mark.parametrize(
    ("opener", "closer"), [("***\n", "***\n"), ("", "---\n"), ("", "\n"), ("```yaml\n", "```\n")]
)
def test_keys_outside_dashes_deny_nothing(opener, closer, agent, cli):
    path = agent("permission:\n  edit: deny", opener, closer)
    assert lacking(path) == []
    assert "no-front-matter" in rules_found(cli, path)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("keys", [NO_EDIT, BLOCK_LIST, f"permissions:\n- {rule('edit', 'deny')}"])
def test_an_edit_goes_into_the_list(keys, newline, agent, cli):
    path = agent(keys, newline=newline)
    original = path.read_bytes()
    assert cli("edit", path, "--remove", "tools=shell").code == 0
    assert lacking(path) == ["edit", "shell"]
    assert cli("edit", path, "--set", "permission.bash=null").code == 0
    assert path.read_bytes() == original
    assert cli("edit", path, "--set", "tools=read,edit").code == 0
    assert access(path).abilities == ["read", "edit"]
    assert "permission:" not in path.read_text()


def test_removing_the_last_rule_keeps_the_comments(agent, cli):
    path = agent(BLOCK_LIST)
    assert cli("edit", path, "--set", "permission.edit=null").code == 0
    assert "permissions: []\n  # Why.\n  # Always.\n" in path.read_text()
    assert cli("edit", path, "--remove", "tools=edit").code == 0
    assert lacking(path) == ["edit"]


def test_an_edit_goes_into_both_the_map_and_the_list(agent, cli):
    path = agent(f"{NO_EDIT}\npermission: {{bash: deny}}")
    assert cli("edit", path, "--remove", "tools=edit", "--remove", "tools=shell").code == 0
    assert lacking(path) == ["edit", "shell"]


@pytest.mark.parametrize("target", ["claude", "gemini", "opencode"])
def test_a_conversion_keeps_the_lists_limits(target, agent, cli, tmp_path):
    (tmp_path / "other").mkdir()
    path = cli("convert", agent(NO_EDIT), tmp_path / "other", "--to", target, "--json").json["path"]
    assert "edit" in lacking(path)
    assert "shell" not in lacking(path)


@pytest.mark.parametrize(
    "keys",
    [
        'permission:\n  bash:\n    "*": deny\n    "ls *": allow',
        rule_list(rule("shell", "deny"), rule("shell", "allow", "ls *")),
    ],
)
def test_setting_a_tool_that_has_patterns_reports_them(keys, agent, cli):
    path = agent(keys)
    patterns = '{"*": deny, "ls *": allow}'
    assert f"{patterns} → allow" in cli("edit", path, "--set", "permission.bash=allow").out
    assert cli("edit", path, "--set", f"permission.bash={patterns}").code == 0
    assert [grant.commands for grant in access(path).of_kind("shell")] == [("ls *",)]


@pytest.mark.parametrize(
    ("old", "new", "is_wider"),
    [
        ('"*": deny, "ls *": allow', '"*": deny, "ls *": allow, "rm *": allow', True),
        ('"rm *": deny, "git push*": deny', '"rm *": deny', True),
        ('"rm *": deny', '"rm *": ask', True),
        ('"*push*": deny', '"*push*": deny, "git *": allow', True),
        ('"rm *": deny', '"rm *": deny, "git *": allow', False),
        ('"*": deny, "git *": allow', '"*": deny, "git diff *": allow', False),
        ('"rm *": ask', '"rm *": deny, "dd *": deny', False),
    ],
)
def test_a_looser_pattern_is_flagged(old, new, is_wider, agent):
    before = PersonaReader(agent(f"permission: {{bash: {{{old}}}}}")).load()
    after = before.with_text(before.text.replace(old, new))
    assert bool(list(risks_between(before, after))) == is_wider
