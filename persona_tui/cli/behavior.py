"""Commands that run the behaviour rules on a text."""

import sys

import click

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.labels import Verdict
from persona_tui.cli.options import json_option, lines_option, load_rules, messages, rules_option, whole_input
from persona_tui.cli.output import print_json, print_table, print_text
from persona_tui.model.text import quoted
from persona_tui.model.unsafe_characters import visible
from persona_tui.syntax.encoder import encode_text


@click.command()
@click.argument("text", required=False)
@lines_option
@rules_option
@json_option
def classify(text: str | None, lines: bool, rules: str | None, as_json: bool) -> None:
    """Label a message's tone, intent and urgency.

    Without TEXT, the message is read from standard input.
    """
    given, loaded = messages(text, lines), load_rules(rules)
    for message in given:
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
    from persona_tui.behavior import clean

    text, encoding = whole_input()
    result = clean.clean(text, load_rules(rules))
    if as_json:
        removals = [{"rule": removal.rule, "text": removal.text} for removal in result.removals]
        print_json({"text": result.text.replace("\n", encoding.newline), "removals": removals})
    elif sys.stdout.isatty():
        print(visible(result.text).removesuffix("\n"))
    else:
        sys.stdout.buffer.write(encode_text(result.text, encoding))
        sys.stdout.buffer.flush()


def _why(verdict: Verdict) -> str:
    words = ", ".join(f"{quoted(found.text)} ({found.rule})" for found in verdict.evidence[:3])
    outranked = verdict.outranked and f"outranks {', '.join(other.label for other in verdict.outranked)}"
    return "; ".join(part for part in (words, verdict.reason, outranked) if part)
