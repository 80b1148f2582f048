"""The `check` command."""

import sys
import warnings
from pathlib import Path

import click

from persona_tui.cli.options import ANY_PATH, format_option, given_format, json_option
from persona_tui.cli.output import notice, print_annotation, print_json, print_text
from persona_tui.cli.progress import showing_progress
from persona_tui.formats.project_root import repository_root
from persona_tui.library.check_run import CheckOptions, run_checks
from persona_tui.model.fields import split_commas
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.secrets import masked
from persona_tui.model.suggestions import POSSIBLE, did_you_mean, nearest
from persona_tui.syntax.decoding import GuessedEncodingWarning


def _checked_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "ascii")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding; give one such as windows-1252") from None
    return name


def _parse_rules(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> frozenset[LintRule]:
    """Each value is one rule's name, or several with commas between them."""
    rules_by_name = {rule.value: rule for rule in LintRule}
    rules = set()
    for name in split_commas(",".join(values)):
        if name not in rules_by_name:
            hint = "give the name in brackets after a finding"
            if suggestion := nearest(name, rules_by_name, POSSIBLE):
                hint = did_you_mean(suggestion)
            raise click.BadParameter(f"there is no rule {name!r}; {hint}")
        rules.add(rules_by_name[name])
    return frozenset(rules)


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
@click.option("--fix", is_flag=True, help="Fix what is unambiguous, as a new revision.")
@click.option(
    "--encoding",
    metavar="NAME",
    callback=_checked_encoding,
    help="With --fix: convert files that are not Unicode from this.",
)
@click.option(
    "--ignore",
    "ignored",
    multiple=True,
    metavar="RULE",
    callback=_parse_rules,
    help="Leave out this rule. It may be repeated.",
)
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too.")
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@format_option
@json_option
@showing_progress()
def check(
    paths: tuple[str, ...],
    fix: bool,
    encoding: str | None,
    ignored: frozenset[LintRule],
    strict: bool,
    github: bool,
    as_json: bool,
) -> None:
    """Report what a runtime would reject, misread or ignore. Exits 1 on an error.

    For a folder of personas it checks each, and reports names and keywords that collide.
    Without PATH it checks what the app would open: this folder's agents, or else the default persona.
    A project's .persona-tui.yaml can set a budget, and rules to ignore.
    """
    if encoding and not fix:
        raise click.UsageError("--encoding converts files, so it needs --fix")
    if github and as_json:
        raise click.UsageError("give --github or --json, not both")
    # The reader's warning about a guessed encoding is reported as a finding instead.
    warnings.filterwarnings("ignore", category=GuessedEncodingWarning)
    report = run_checks(paths, CheckOptions(given_format(), fix, encoding, ignored, strict), notice)
    if as_json:
        print_json([_as_json(path, finding) for path, finding in report.findings])
    else:
        for path, finding in report.findings:
            _print_finding(path, finding, github)
        for line in report.summary(was_fixing=fix):
            notice(line)
    for line in report.common_trait_lines():
        notice(line)
    has_failed = bool(report.findings) if strict else report.has_errors
    sys.exit(1 if has_failed else 0)


def _as_json(path: Path, finding: Finding) -> dict[str, object]:
    return {
        "path": str(path),
        "line": finding.line,
        "rule": finding.rule,
        "severity": finding.severity,
        "message": masked(finding.message),
    }


def _print_finding(path: Path, finding: Finding, as_annotation: bool) -> None:
    message = masked(finding.message)
    if as_annotation:
        file = _annotation_file(path)
        print_annotation(finding.severity, file, finding.line, finding.rule, message, finding.column)
    else:
        place = ":".join(str(part) for part in (path, finding.line, finding.column) if part)
        print_text(f"{place}: {finding.severity}: {message} [{finding.rule}]")


def _annotation_file(path: Path) -> str:
    """GitHub places an annotation by its path from the repository's root, wherever the step runs."""
    path = path.parent.resolve() / path.name
    root = repository_root(path.parent) or Path.cwd()
    if path.is_relative_to(root):
        path = path.relative_to(root)
    return path.as_posix()
