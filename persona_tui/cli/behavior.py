"""Commands that run the behaviour rules on a text."""

import sys
from collections.abc import Mapping

import click

from persona_tui.behavior.classify import read_labels
from persona_tui.behavior.labels import Verdict
from persona_tui.cli.options import json_option, lines_option, load_rules, rules_option
from persona_tui.cli.output import print_json, print_table, print_text
from persona_tui.cli.stdin import read_messages, read_whole_input
from persona_tui.model.text import quoted
from persona_tui.model.unsafe_characters import visible
from persona_tui.syntax.encoder import encode_text

_EVIDENCE_SHOWN = 3


@click.command()
@click.argument("text", required=False)
@lines_option
@rules_option
@json_option
def classify(text: str | None, lines: bool, rules: str | None, as_json: bool) -> None:
    """Label a message's tone, intent and urgency.

    Without TEXT, the message is read from standard input.
    """
    messages = read_messages(text, lines)
    loaded_rules = load_rules(rules)
    for message in messages:
        verdicts = read_labels([message], loaded_rules)
        if as_json:
            print_json(_verdicts_as_json(verdicts), one_line=lines)
        elif lines:
            print_text("\t".join(verdict.label for verdict in verdicts.values()))
        else:
            print_table([(name, verdict.label, _explanation(verdict)) for name, verdict in verdicts.items()])


def _verdicts_as_json(verdicts: Mapping[str, Verdict]) -> dict[str, object]:
    labels = {}
    evidence = {}
    for name, verdict in verdicts.items():
        labels[name] = verdict.label
        evidence[name] = [
            {"rule": match.rule, "text": match.text, "start": match.start, "end": match.end}
            for match in verdict.evidence
        ]
    return {**labels, "evidence": evidence}


def _explanation(verdict: Verdict) -> str:
    if verdict.fallback:
        return "default"
    parts = []
    if verdict.evidence:
        matches = verdict.evidence[:_EVIDENCE_SHOWN]
        parts.append(", ".join(f"{quoted(match.text)} ({match.rule})" for match in matches))
    if verdict.reason:
        parts.append(verdict.reason)
    if verdict.outranked:
        parts.append("outranks " + ", ".join(other.label for other in verdict.outranked))
    return "; ".join(parts)


@click.command()
@rules_option
@json_option
def clean(rules: str | None, as_json: bool) -> None:
    """Remove filler from a reply on standard input."""
    from persona_tui.behavior.clean import clean as clean_reply

    text, encoding = read_whole_input()
    cleaned = clean_reply(text, load_rules(rules))
    if as_json:
        removals = [{"rule": removal.rule, "text": removal.text} for removal in cleaned.removals]
        print_json({"text": cleaned.text.replace("\n", encoding.newline), "removals": removals})
    elif sys.stdout.isatty():
        print(visible(cleaned.text).removesuffix("\n"))
    else:
        sys.stdout.buffer.write(encode_text(cleaned.text, encoding))
        sys.stdout.buffer.flush()
