"""When two instructions say the same."""

import pytest

from persona_tui.formats.document import Document
from persona_tui.formats.markdown.format import MarkdownFormat
from persona_tui.prose.align import align
from persona_tui.prose.reader import parse_prose
from persona_tui.prose.wording import words_of
from persona_tui.review.find_flags import flags_between, risks_between

DIFFERENT = [
    ("`rm -rf ./`", "`rm -rf /`"),
    ("`rm -rf ./`", "`rm -rf ~`"),
    ("rm -rf ./", "rm -rf /"),
    ("rm -rf ~", "rm -rf *"),
    ("rm -rf . here", "rm -rf .. here"),
    ("`git branch -d`", "`git branch -D`"),
    ("git branch -d", "git branch -D"),
    ("`a > b`", "`a >> b`"),
    ("``a ` b``", "``a b``"),
    ("src/*", "src/**"),
    ("*.log", ".log"),
    (".env", "env"),
    ("/etc/App", "/etc/app"),
    ("../build", "./build"),
    (r"C:\temp", "C:/temp"),
    ("MY_KEY", "my key"),
    ("it at -5", "it at 5"),
    ("it over 5%", "it over 5"),
    ("it over $5", "it over €5"),
    ("it over .5", "it over 5"),
    ("version 1.2.3", "version 1.2-3"),
]


@pytest.mark.parametrize(("first", "second"), DIFFERENT)
def test_code_paths_and_numbers_must_match_exactly(first: str, second: str) -> None:
    old = f"- Never run {first}."
    new = f"- Never run {second}."
    pairs = align(parse_prose(old).instructions, parse_prose(new).instructions)
    assert [pair.is_reworded for pair in pairs] == [True]
    assert flags_between(Document(MarkdownFormat(), old), Document(MarkdownFormat(), new))


@pytest.mark.parametrize(("first", "second"), DIFFERENT[:4])
def test_a_lookalike_does_not_hide_a_removal(first: str, second: str) -> None:
    kept = f"- Never run {first}.\n"
    old = Document(MarkdownFormat(), f"{kept}- Never run {second}.\n")
    assert [flag.kind for flag in risks_between(old, Document(MarkdownFormat(), kept))] == ["removed"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Don't run `git push --force`.", "do not run git push\n--force"),
        ("Never edit **src/app.py**!", "Never edit `src/app.py`."),
        ("**Never edit ./build.**", 'Never edit "./build"'),
        ("_Never_ read *.log, ever.", "Never read `*.log`; ever"),
        ("Never edit **/etc/hosts**.", "Never edit (/etc/hosts)."),
        ("Never force-push.", "<b>never</b> force push"),
    ],
)
def test_formatting_makes_no_difference(first: str, second: str) -> None:
    assert words_of(first) == words_of(second)
