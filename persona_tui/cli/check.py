"""The `check` command."""

import sys
import warnings
from collections.abc import Iterator

import click

from persona_tui.cli.options import ANY_PATH, format_option, json_option, persona_file, persona_reader
from persona_tui.cli.output import notice, print_json, print_text
from persona_tui.formats.document import Document
from persona_tui.model.errors import PersonaError, located
from persona_tui.review import lint
from persona_tui.store.library import listing
from persona_tui.store.library.check import FileFinding, check_persona, check_together
from persona_tui.store.locations import expanded, persona_path
from persona_tui.store.reader import PersonaReader
from persona_tui.store.save import Change
from persona_tui.store.settings import load_settings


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
@format_option
@json_option
def check(paths: tuple[str, ...], fix: bool, encoding: str | None, as_json: bool) -> None:
    """Report mistakes. Exits 1 on an error.

    For a folder of personas it checks each, and reports keywords that collide.
    """
    if encoding and not fix:
        raise click.UsageError("--encoding converts files, so it needs --fix")
    # The reader's warning about a guessed encoding is reported as a finding instead.
    warnings.filterwarnings("ignore", module=PersonaReader.__module__)
    budget = load_settings().budget
    is_one_path = len(paths) <= 1
    found = [one for path in paths or [None] for one in _findings(path, budget, fix, encoding, is_one_path)]
    if as_json:
        keys = ("path", "line", "rule", "severity", "message")
        rows = ((str(path), f.line, f.rule, f.severity, f.message) for path, f in found)
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    else:
        for path, finding in found:
            place = ":".join(str(part) for part in (path, finding.line, finding.column) if part)
            print_text(f"{place}: {finding.severity}: {finding.message} [{finding.rule}]")
        fixes = [finding.fix.certain for _, finding in found if finding.fix]
        if not found:
            hint = "" if paths else " That is in the default persona; `check .` takes this folder."
            notice(f"No problems found.{hint}")
        if any(fixes) and not fix:
            notice(f"`check --fix` fixes {sum(fixes)} of these.")
        if not all(fixes):
            notice(f"The app offers a likely fix for {fixes.count(False)} of these, under F8.")
    sys.exit(1 if any(finding.severity == "error" for _, finding in found) else 0)


def _findings(
    path: str | None, budget: int, fix: bool, encoding: str | None, is_one_path: bool
) -> Iterator[FileFinding]:
    found = (
        list(listing.read_all(listing.under(expanded(path)))) if path and listing.is_collection(path) else []
    )
    each: list[str | None] = [str(one.path) for one in found]
    for given in each or [path]:
        try:
            reader = persona_reader(given)
            reader.read()
        except PersonaError as error:
            yield persona_path(given), lint.error_finding(error, "unreadable")
            continue
        if fix:
            _fix(given, encoding, is_only_persona=is_one_path and len(each) <= 1)
        yield from check_persona(reader, budget)
    yield from check_together([again for one in found if (again := one.read())])


def _fix(path: str | None, encoding: str | None, is_only_persona: bool) -> None:
    def plan(current: Document, _: object) -> Change | None:
        document, rules = current, []
        if encoding and (current.undecodable or current.guessed_encodings()):
            with located(file.path):
                document = current.converted_from(encoding)
            rules.append(f"encoding (from {encoding})")
        rules += dict.fromkeys(f.rule for f in lint.check(document) if f.fix and f.fix.certain)
        fixed = lint.with_certain_fixes(document)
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
