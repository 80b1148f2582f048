"""Commands that run the behaviour rules on a text."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from persona_tui.cli.options import json_option, load_rules, rules_option
from persona_tui.cli.output import print_json, print_table, print_text
from persona_tui.model.errors import PersonaError, located
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.wording import quoted, visible

if TYPE_CHECKING:
    from persona_tui.behavior.results import Verdict
    from persona_tui.formats.encoding import TextForm


@click.command()
@click.argument("text", required=False)
@click.option("--lines", is_flag=True, help="Read a message a line from standard input.")
@rules_option
@json_option
def classify(text: str | None, lines: bool, rules: str | None, as_json: bool) -> None:
    """Label a message's tone, intent and urgency.

    Without TEXT, the message is read from standard input.
    """
    from persona_tui.render.conversation import read_labels

    if lines and text is not None:
        raise click.UsageError("--lines reads standard input, so it takes no TEXT")
    if text is None and not lines and sys.stdin.isatty():
        raise click.UsageError('give a message, as in: classify "production is down"')
    loaded = load_rules(rules)
    for message in _input_lines() if lines else [_input()[0].rstrip("\n") if text is None else text]:
        labels = read_labels([message], loaded)
        if as_json:
            evidence = {
                kind: [{"rule": e.rule, "text": e.text, "start": e.start, "end": e.end} for e in v.evidence]
                for kind, v in labels.items()
            }
            print_json({kind: v.label for kind, v in labels.items()} | {"evidence": evidence}, one_line=lines)
        elif lines:
            print_text("\t".join(verdict.label for verdict in labels.values()))
        else:
            print_table([(kind, verdict.label, _why(verdict)) for kind, verdict in labels.items()])


@click.command()
@rules_option
@json_option
def clean(rules: str | None, as_json: bool) -> None:
    """Remove filler from a reply on standard input."""
    from persona_tui.behavior import cleaning

    text, form = _input()
    result = cleaning.clean(text, load_rules(rules))
    if as_json:
        removals = [{"rule": removal.rule, "text": removal.text} for removal in result.removals]
        print_json({"text": result.text.replace("\n", form.newline), "removals": removals})
    elif sys.stdout.isatty():
        print(visible(result.text).removesuffix("\n"))
    else:
        sys.stdout.buffer.write(form.encode(result.text))
        sys.stdout.buffer.flush()


def _why(verdict: "Verdict") -> str:
    words = ", ".join(f"{quoted(found.text)} ({found.rule})" for found in verdict.evidence[:3])
    outranked = verdict.outranked and f"outranks {', '.join(other.label for other in verdict.outranked)}"
    return "; ".join(part for part in (words, verdict.reason, outranked) if part)


def _input() -> "tuple[str, TextForm]":
    return _decoded(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))


def _input_lines() -> Iterator[str]:
    """Line by line as they arrive, so there is no limit on their number."""
    first = sys.stdin.buffer.readline(MAX_FILE_BYTES + 1)
    if b"\0" in first[:4]:  # UTF-16, whose lines do not end at a byte.
        yield from _decoded(first + sys.stdin.buffer.read(MAX_FILE_BYTES))[0].removesuffix("\n").split("\n")
        return
    line, number = first, 1
    while line:
        try:
            yield from _decoded(line)[0].removesuffix("\n").split("\n")
        except PersonaError as error:
            error.line = number
            raise
        line, number = sys.stdin.buffer.readline(MAX_FILE_BYTES + 1), number + 1


def _decoded(data: bytes) -> "tuple[str, TextForm]":
    from persona_tui.formats.encoding import decode

    with located("<stdin>"):
        return decode(data)
