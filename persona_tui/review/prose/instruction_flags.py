"""Flags for changes to a persona's instructions: one for each instruction. `flag_groups` joins them."""

import hashlib
from collections.abc import Hashable, Iterator

from persona_tui.formats.document import Document
from persona_tui.model.fields import Field
from persona_tui.prose.force import Force
from persona_tui.prose.instructions import Instruction
from persona_tui.review.flag import INSTRUCTION_TITLES, Cause, Flag, FlagKind, Stakes
from persona_tui.review.prose.common_causes import Causes
from persona_tui.review.prose.compared_prose import ComparedProse, spelled_out
from persona_tui.review.prose.heading_changes import sections_made_optional
from persona_tui.review.prose.passages import sentences_of_rewritten_passages
from persona_tui.review.prose.sentence_groups import SentenceGroup
from persona_tui.review.prose.sentence_verdicts import Judge
from persona_tui.review.prose.stakes import stakes_of
from persona_tui.review.prose.verdict import FlagVerdict

_MAX_REMEMBERED = 1_000
_remembered: dict[Hashable, list[Flag]] = {}


def instruction_flags(old: Document, new: Document) -> list[Flag]:
    """The app reviews a branch again and again, so a result is remembered. The documents are not kept."""
    key = _digest(old), _digest(new)
    flags = _remembered.get(key)
    if flags is None:
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        flags = _remembered[key] = _compared(old, new)
    return list(flags)


def _digest(document: Document) -> Hashable:
    texts = repr((dict(document.values), dict(document.parsed.other_prose())))
    return tuple(document.format.fields), hashlib.sha256(texts.encode()).digest()


def _compared(old: Document, new: Document) -> list[Flag]:
    prose = ComparedProse(old, new)
    judge = Judge(prose)
    verdicts = []
    for group in prose.groups:
        verdict = judge.verdict_on(group)
        if verdict:
            verdicts.append((group, verdict))
    causes = Causes(prose, verdicts)
    rewritten = sentences_of_rewritten_passages(prose)
    flags = []
    for group, verdict in verdicts:
        is_rewritten = not rewritten.isdisjoint(group.old + group.new)
        flags.append(_flag(prose, group, verdict, causes.of_sentences(group, verdict), is_rewritten))
    return [*_without_repeats(flags), *_optional_step_flags(prose, causes)]


def _flag(
    prose: ComparedProse, group: SentenceGroup, verdict: FlagVerdict, cause: Cause, is_rewritten: bool
) -> Flag:
    field = prose.sources[(group.new or group.old)[0]].field
    heading = ""
    if verdict.kind is not FlagKind.HEADING and not field.is_list:  # Each of those names its own place.
        heading = (group.old or group.new)[0].heading
    stakes = _stakes(group)
    return Flag(
        verdict.kind,
        INSTRUCTION_TITLES[verdict.kind],
        verdict.words,
        verdict.severity(stakes, is_rewritten),
        old=_whole_instructions(prose, group.old),
        new=_whole_instructions(prose, group.new),
        field=field.name,
        line=_line_of(prose, group, field),
        heading=heading,
        stakes=stakes,
        cause=cause,
        evidence="\n".join(group.new[0].titles) if verdict.kind is FlagKind.HEADING else "",
    )


def _stakes(group: SentenceGroup) -> Stakes:
    texts = [spelled_out(group.old), spelled_out(group.new)]
    if group.old and group.old[0].inherited_force is not Force.NONE:
        texts.append(group.old[0].heading)  # As under "Ask first".
    return min(stakes_of(text) for text in texts)


def _optional_step_flags(prose: ComparedProse, causes: Causes) -> Iterator[Flag]:
    """Flag the headings that became optional over no boundary. A step may be plain orders, or only code."""
    for field in prose.changed_fields:
        if field.is_list:
            continue
        text = prose.new_prose(field)
        for old, new in sections_made_optional(prose.old_prose(field).sections, text.sections):
            if new in causes.changed_titles:
                continue
            yield Flag(
                FlagKind.HEADING,
                INSTRUCTION_TITLES[FlagKind.HEADING],
                "now optional",
                old=old.title,
                new=new.title,
                field=field.name,
                line=text.line_of(new.start),
                stakes=stakes_of(text.text[new.start : new.end]),
                cause=causes.of_optional_section(new),
            )


def _without_repeats(flags: list[Flag]) -> list[Flag]:
    """Two sentences of one item can raise the same flag. Keep the more serious."""
    kept: dict[tuple[object, ...], Flag] = {}
    for flag in flags:
        key = (flag.kind, flag.detail, flag.old, flag.new, flag.heading, flag.field)
        first = kept.setdefault(key, flag)
        if (not flag.is_risk, flag.stakes) < (not first.is_risk, first.stakes):
            kept[key] = flag
    return list(kept.values())


def _whole_instructions(prose: ComparedProse, sentences: list[Instruction]) -> str | None:
    texts = [prose.sources[sentence].instruction.text for sentence in sentences]
    return " ".join(dict.fromkeys(texts)) or None


def _line_of(prose: ComparedProse, group: SentenceGroup, field: Field) -> int:
    """Return the index of the line or item, in the field's new value, at which to show a flag."""
    anchor = group.new[-1] if group.new else group.removed_after
    if anchor and prose.sources[anchor].field.name != field.name:
        anchor = None
    if not group.new and not field.is_list:
        return prose.removal_lines(field).line_of(group.old[0], anchor)
    if anchor is None:
        return 0
    if field.is_list:
        return anchor.start
    return prose.new_prose(field).line_of(anchor.end)
