"""The `check` command."""

import sys
import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import click

from persona_tui.cli.options import (
    ANY_PATH,
    format_option,
    given_format,
    json_option,
    persona_file,
    persona_reader,
)
from persona_tui.cli.output import notice, print_annotation, print_json, print_text
from persona_tui.formats.base import Finding
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.fields import split_commas
from persona_tui.model.text import VERY_LIKELY, first_few, nearest
from persona_tui.review import lint
from persona_tui.store import library
from persona_tui.store.library import LibraryEntry
from persona_tui.store.library.check import FileFinding, check_persona, check_together
from persona_tui.store.locations import expanded, persona_path
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change
from persona_tui.store.settings import load_settings

_EVERY_TOOL = "every-tool"


def _codec(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "ascii")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding; give one such as windows-1252") from None
    return name


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
@click.option("--fix", is_flag=True, help="Fix what is unambiguous, as a new revision.")
@click.option(
    "--encoding",
    metavar="NAME",
    callback=_codec,
    help="With --fix: convert files that are not Unicode from this.",
)
@click.option("--ignore", multiple=True, metavar="RULE", help="Leave out this rule. It may be repeated.")
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@format_option
@json_option
def check(
    paths: tuple[str, ...],
    fix: bool,
    encoding: str | None,
    ignore: tuple[str, ...],
    github: bool,
    as_json: bool,
) -> None:
    """Report what a runtime would reject, misread or ignore. Exits 1 on an error.

    For a folder of personas it checks each, and reports names and keywords that collide.
    """
    if encoding and not fix:
        raise click.UsageError("--encoding converts files, so it needs --fix")
    if github and as_json:
        raise click.UsageError("give --github or --json, not both")
    # The reader's warning about a guessed encoding is reported as a finding instead.
    warnings.filterwarnings("ignore", module=PersonaReader.__module__)
    ignored = {rule for given in ignore for rule in split_commas(given)}
    budget = load_settings().budget
    personas = [persona for path in paths or [None] for persona in _personas_at(path)]
    found: list[FileFinding] = []
    entries, unlimited = [], 0
    for persona in personas:
        given = str(persona.path) if isinstance(persona, LibraryEntry) else persona
        try:
            reader = (persona.file if isinstance(persona, LibraryEntry) else None) or persona_reader(given)
            reader.read()
        except PersonaError as error:
            found.append((persona_path(given), lint.error_finding(error, "unreadable")))
            continue
        if fix:
            _fix(given, encoding, ignored, is_only_persona=len(personas) == 1)
        found += check_persona(reader, budget)
        entries.append(_entry_of(reader))
        unlimited += _has_every_tool(entries[-1])
    if len(personas) > 1 or any(map(library.is_collection, paths)):
        found += check_together(list({entry.real_path: entry for entry in entries}.values()))
    rules = {finding.rule for _, finding in found}
    for rule in sorted(ignored - rules):
        if meant := nearest(rule, rules - ignored, VERY_LIKELY):
            notice(f"--ignore {rule} left nothing out; did you mean {meant}?")
    found = [(path, finding) for path, finding in found if finding.rule not in ignored]
    usual = Counter(finding.summary for _, finding in found if finding.summary and len(personas) > 1)
    found = [(path, finding) for path, finding in found if finding.summary not in usual]
    if as_json:
        keys = ("path", "line", "rule", "severity", "message")
        rows = ((str(path), f.line, f.rule, f.severity, f.message) for path, f in found)
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    else:
        for path, finding in found:
            (_print_annotation if github else _print_finding)(path, finding)
        _summarise([finding for _, finding in found], is_fixing=fix, is_default=not paths)
    if _EVERY_TOOL not in ignored and unlimited > sum(finding.rule == _EVERY_TOOL for _, finding in found):
        usual["no tool list, and so every tool"] = unlimited
    for summary, count in (+usual).items():
        which = (
            "It has"
            if len(personas) == 1
            else f"{count} of {len(personas)} {'has' if count == 1 else 'have'}"
        )
        notice(f"{which} {summary}.")
    sys.exit(1 if any(finding.severity == "error" for _, finding in found) else 0)


def _personas_at(path: str | None) -> Sequence[LibraryEntry | str | None]:
    """Return the personas under a folder, already read, or else the path itself."""
    if not (path and library.is_collection(path)):
        return [path]
    unread = list(library.under(expanded(path)))
    found = list(library.read_all(unread))
    if skipped := library.skipped_files((one.path for one in unread), found):
        notice(f"{library.describe_skipped(skipped)}: {first_few([one.name for one in skipped], ', ')}.")
    if not found:
        raise library.no_personas_error(expanded(path))
    return [one if one.document and not given_format() else str(one.path) for one in found]


def _entry_of(reader: PersonaReader) -> LibraryEntry:
    document = reader.read()
    return LibraryEntry(
        reader.path, "folder", reader, None if document is None or document.error else document
    )


def _print_finding(path: Path, finding: Finding) -> None:
    place = ":".join(str(part) for part in (path, finding.line, finding.column) if part)
    print_text(f"{place}: {finding.severity}: {finding.message} [{finding.rule}]")


def _print_annotation(path: Path, finding: Finding) -> None:
    print_annotation(finding.severity, path, finding.line, finding.rule, finding.message, finding.column)


def _summarise(findings: Sequence[Finding], is_fixing: bool, is_default: bool) -> None:
    fixes = [finding.fix.certain for finding in findings if finding.fix]
    if not findings:
        hint = " That is in the default persona; `check .` takes this folder." if is_default else ""
        notice(f"No problems found.{hint}")
    if any(fixes) and not is_fixing:
        notice(f"`check --fix` fixes {sum(fixes)} of these.")
    if not all(fixes):
        notice(f"The app offers a likely fix for {fixes.count(False)} of these, under F8.")


def _has_every_tool(entry: LibraryEntry) -> bool:
    """For most runtimes that is too usual to be a finding."""
    document = entry.document
    access = document.format.access(document) if document and document.format.tools else None
    return access is not None and access.has_every_tool


def _fix(path: str | None, encoding: str | None, ignored: Collection[str], is_only_persona: bool) -> None:
    def plan(current: Document, _: object) -> Change | None:
        document, rules = current, []
        if encoding and (current.undecodable or current.guessed_encodings()):
            with located(file.path):
                document = current.converted_from(encoding)
            rules.append(f"encoding (from {encoding})")
        fixable = (one.rule for one in lint.check(document) if one.fix and one.fix.certain)
        rules += dict.fromkeys(rule for rule in fixable if rule not in ignored)
        fixed = lint.with_certain_fixes(document, ignored)
        if fixed == current:
            return None
        # `exact` keeps the save from clamping values. A broken file can be converted, but has no version.
        return Change(fixed, note=f"check --fix: {', '.join(rules)}", exact=True, verbatim=bool(fixed.error))

    file = persona_file(path)
    document = file.read() or file.defaults()
    if encoding and not is_only_persona and _reads_differently(document, encoding):
        notice(f"{file.path} does not look like {encoding}, so it is not converted; name it alone to insist.")
        return
    if plan(document, None) is None:
        return
    saved = file.save(plan)
    for warning in saved.warnings:
        notice(warning)
    if saved.revision:
        notice(f"{file.path}: fixed, as revision {saved.revision.number}.")


def _reads_differently(document: Document, encoding: str) -> bool:
    """Return whether an encoding gives another text than the guess did."""
    if not (document.undecodable or document.guessed_encodings()):
        return False
    try:
        return document.converted_from(encoding).text != document.text
    except PersonaError:
        return True
