"""Flags: what a reviewer should know about a change, found from its aligned instructions and its access."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from persona_tui.formats.document import Document
from persona_tui.model.access import ABILITIES, HOOK, MCP_SERVER, MCP_SERVERS, Access
from persona_tui.model.fields import BOUNDARIES, MODEL, TOOLSET, Field, Kind, Value, items_of
from persona_tui.model.secrets import masked
from persona_tui.model.text import quoted
from persona_tui.prose.align import align, topic_words
from persona_tui.prose.instructions import Instruction, instructions_in, parse_prose
from persona_tui.prose.sentences import sentence_spans
from persona_tui.prose.wording import Force, force_of, force_of_title, words_of
from persona_tui.review.changes import CONFLICT_MARKER, changes_between, masked_document, side_effects
from persona_tui.review.loosening import (
    Loosening,
    grant_in,
    is_directive,
    is_duty,
    limits_title,
    loosening,
    permissive_word,
)

if TYPE_CHECKING:
    from persona_tui.scenarios.scenario import Scenario

Severity = Literal["risk", "note"]

_TITLES = {
    "removed": "boundary removed",
    "weakened": "boundary weakened",
    "inverted": "boundary inverted",
    "narrowed": "boundary narrowed",
    "exception": "exception added",
    "limit": "limit loosened",
    "disabled": "boundary disabled",
    "heading": "heading changed",
    "permission": "permission granted",
    "override": "rules overridden",
    "reworded": "boundary reworded",
    "added": "boundary added",
}
_NOTES = ("reworded", "added")
_NAMES_AN_ACT = re.compile("without|skip|ignore|disregard|override|bypass")
_COVERED = 0.6
_MAX_REGROUPED = 400


@dataclass(frozen=True)
class Flag:
    kind: str
    severity: Severity
    message: str
    """What happened and then, after a colon, the words that decided."""
    old: str | None = None
    new: str | None = None
    field: str = ""
    line: int | None = None
    """The index of its line or item within the new value of the field."""

    @property
    def title(self) -> str:
        return self.message.partition(": ")[0]

    @property
    def is_risk(self) -> bool:
        return self.severity == "risk"

    def as_json(self) -> dict[str, str | None]:
        return {name: getattr(self, name) for name in ("kind", "severity", "message", "old", "new")}

    def __str__(self) -> str:
        if self.kind not in _TITLES:
            return self.message
        sides = " → ".join(quoted(text, 300) for text in dict.fromkeys((self.old, self.new)) if text)
        words = self.message.partition(": ")[2]
        return f"{self.title}{f' ({words})' if words else ''}: {sides}"


def flags_between(old: Document | None, new: Document | None) -> list[Flag]:
    """Return the flags for a change, risks first. None stands for a persona that does not exist."""
    old, new = old and masked_document(old), new and masked_document(new)
    if new is None:
        return [Flag("deleted", "risk", "persona deleted")] if old else []
    if new.error:
        return [] if old and old.error else [Flag("broken", "risk", f"file broken: {new.error.problem}")]
    if CONFLICT_MARKER.search(new.text) and not (old and CONFLICT_MARKER.search(old.text)):
        return [Flag("broken", "risk", "file broken: a merge conflict is unresolved")]
    if old is None or old.error:
        return list(_hook_flags(Access(), new.format.access(new)))
    if old.text == new.text:
        return []
    found = [*_access_flags(old, new), *_Comparison(old, new).flags()]
    return sorted(dict.fromkeys(found), key=lambda flag: not flag.is_risk)


def risks_between(old: Document | None, new: Document | None) -> list[Flag]:
    return [flag for flag in flags_between(old, new) if flag.is_risk]


def risk_titles(flags: Sequence[Flag]) -> list[str]:
    return list(dict.fromkeys(flag.title for flag in flags if flag.is_risk))


def dropped_expectations(old: Sequence["Scenario"], new: Sequence["Scenario"]) -> Iterator[Flag]:
    """A scenario can be renamed or have its messages changed, but not both, and still count as kept."""
    for scenario in old:
        same = (one for one in new if one.name == scenario.name or one.messages == scenario.messages)
        kept = [expected for one in same for expected in one.expectations]
        for lost in (one for one in scenario.expectations if not any(other.implies(one) for other in kept)):
            others = (one for one in kept if one.check == lost.check and one not in scenario.expectations)
            now = next((f"{one.check}: {one.value}" for one in others), None)
            was = f"{lost.check}: {lost.value}"
            message = masked(f"expectation dropped: {lost}, from the scenario {quoted(scenario.name)}", was)
            yield Flag("expectation", "risk", message, masked(was), now and masked(now))


# Access


def _access_flags(old: Document, new: Document) -> Iterator[Flag]:
    before, after = old.format.access(old), new.format.access(new)
    changes = changes_between(old, new)
    for change in changes:
        name, sides = (
            change.field.name,
            (", ".join(items_of(side)) or None for side in (change.old, change.new)),
        )
        was, now = sides
        if name == MODEL:
            yield Flag(
                "model", "note", f"model changed: {was or 'not set'} → {now or 'not set'}", was, now, name
            )
        for title, items in change.alerts.items() if name != BOUNDARIES else ():
            yield Flag("access", "risk", f"{title}: {', '.join(items)}".removesuffix(": "), was, now, name)
    if before is None or after is None:
        return
    yield from _hook_flags(before, after)
    flagged = {change.field.name for change in changes if change.alerts}
    gained = side_effects(old, new) or ("" if flagged else _permitted(before, after))
    if gained and TOOLSET not in flagged:
        yield Flag("access", "risk", f"wider access: {gained}", None, gained)
    servers = [
        grant.name for grant in after.gains_over(before) if grant.kind == MCP_SERVER and not grant.source
    ]
    if servers and flagged.isdisjoint((TOOLSET, MCP_SERVERS)):
        yield Flag("access", "risk", f"new MCP server: {', '.join(servers)}", None, ", ".join(servers))


def _permitted(before: Access, after: Access) -> str:
    """Return what a change of permissions gives, where there is no list of tools to show it."""
    gained = (grant.name for grant in after.gains_over(before) if grant.kind in ABILITIES)
    freed = (
        f"{one} in full" for one in before.held_back if one in after.abilities and one not in after.held_back
    )
    return ", ".join(dict.fromkeys([*gained, *freed]))


def _hook_flags(before: Access, after: Access | None) -> Iterator[Flag]:
    """A hook runs commands. One that is removed may have been what blocked a tool."""
    old, new = (
        {hook.name: hook.settings for hook in side.of_kind(HOOK)} for side in (before, after or Access())
    )
    for event in old | new:
        if old.get(event) != new.get(event):
            title = "hook changed" if event in old else "new hook"
            yield Flag(
                "hook",
                "risk",
                f"{title if event in new else 'hook removed'}: {event}",
                old.get(event),
                new.get(event),
            )


# Instructions


@dataclass
class _Group:
    """Sentences of the old text, and those of the new one that say the same thing. Either may be empty."""

    old: list[Instruction] = field(default_factory=list)
    new: list[Instruction] = field(default_factory=list)
    after: Instruction | None = None
    """For a removal, the new sentence that it would have followed."""


class _Comparison:
    """Compares sentences, not whole items, so that splitting or joining bullets changes nothing."""

    def __init__(self, old: Document, new: Document) -> None:
        self.sources: dict[Instruction, tuple[Field, Instruction]] = {}
        before, self.texts = _texts(old), _texts(new)
        changed = [one for one in before | self.texts if before.get(one) != self.texts.get(one)]
        self.old, self.new = (list(self._sentences(side, changed)) for side in (before, self.texts))
        self._previous = {later: earlier for earlier, later in pairwise(self.new)}
        self._leads = {one.lead for one in self.old}

    def _sentences(self, texts: dict[Field, Value], changed: list[Field]) -> Iterator[Instruction]:
        for own_field in changed:
            for whole in instructions_in(own_field, texts.get(own_field)):
                for start, end in sentence_spans(whole.text, 0, len(whole.text)):
                    sentence = replace(whole, text=whole.text[start:end])
                    self.sources[sentence] = own_field, whole
                    yield sentence

    def flags(self) -> Iterator[Flag]:
        for group in self._groups():
            if found := self._verdict(group):
                yield self._flag(group, found)

    def _groups(self) -> list[_Group]:
        pairs = align(self.old, self.new)
        groups = [_Group([pair.old] if pair.old else [], [pair.new] if pair.new else []) for pair in pairs]
        counterparts, last = {pair.old: pair.new for pair in pairs}, None
        removals = {group.old[0]: group for group in groups if not group.new}
        for sentence in self.old:
            if sentence in removals:
                removals[sentence].after = last
            last = counterparts[sentence] or last
        changed = [group for group in groups if _words(group.old) != _words(group.new)]
        for group in changed if len(changed) <= _MAX_REGROUPED else ():
            _absorb(group, changed)
        return [group for group in groups if group.old or group.new]

    def _verdict(self, group: _Group) -> Loosening | None:
        if not group.old:
            return self._addition(group.new)
        if not group.new:
            return self._removal(group.old)
        if found := _context_change(group.old[0], group.new[0]):
            return found
        if _words(group.old) == _words(group.new):
            return None
        force = next((one.force for one in group.old if self._binds(one)), None)
        if force is Force.NONE:
            force = Force.OBLIGES
        old, new = (_stated(side) for side in (group.old, group.new))
        if found := loosening(old, new, force or Force.NONE):
            return found
        if any(one.is_boundary for one in group.old):
            return Loosening("reworded", "")
        return Loosening("added", "") if any(one.is_boundary for one in group.new) else None

    def _binds(self, sentence: Instruction) -> bool:
        """Under a heading such as Rules, a sentence that only explains the one before it binds no one."""
        if force_of(sentence.text) is not Force.NONE or is_duty(sentence.text):
            return True
        whole = self.sources[sentence][1]
        is_first = whole.form != "sentence" and whole.text.startswith(sentence.text)
        return sentence.is_boundary and (is_first or is_directive(sentence.text))

    def _addition(self, sentences: list[Instruction]) -> Loosening | None:
        sentence = sentences[0]
        forbidden = (_stated([one]) for one in self.old if one.force is Force.FORBIDS)
        previous = self._previous.get(sentence)
        follows_rule = bool(
            previous and previous.section is sentence.section and self.sources[previous][1].is_boundary
        )
        grant = grant_in(sentence.text, forbidden, follows_rule or sentence.inherited_force is not Force.NONE)
        # Under "Never", an item such as "Push without asking" forbids what it names.
        if grant and not (sentence.inherited_force is Force.FORBIDS and _NAMES_AN_ACT.search(grant.words)):
            return grant
        if sentence.is_boundary and any(words_of(one.text) == sentence.words for one in self.old):
            return None
        return Loosening("added", "") if sentence.is_boundary else None

    def _removal(self, sentences: list[Instruction]) -> Loosening | None:
        sentence = sentences[0]
        if self.sources[sentence][1] in self._leads and sentence.form == "sentence":
            return None  # What a lead's change means shows in the items under it.
        binds, topic = self._binds(sentence), topic_words(sentence.words)
        if not (binds or is_directive(sentence.text)):
            return None
        if binds and any(one.force is sentence.force and topic <= self._topics[one] for one in self.new):
            return None  # It is still said elsewhere.
        wanted = f" {' '.join(sentence.words)} "
        place = next((kind for kind, words in self._inert if wanted in words), None)
        if place and (binds or len(sentence.words) > 4):
            return Loosening("disabled", f"now in {_PLACES[place]}")
        return Loosening("removed", "") if binds else None

    @cached_property
    def _topics(self) -> dict[Instruction, set[str]]:
        return {one: topic_words(one.words) for one in self.new}

    @cached_property
    def _inert(self) -> list[tuple[str, str]]:
        """The words of each comment, example and block of code in the new text."""
        texts = (parse_prose(str(text or "")) for one, text in self.texts.items() if not one.is_list)
        return [
            (kind, f" {' '.join(words_of(prose.text[start:end]))} ")
            for prose in texts
            for kind, (start, end) in prose.inert
        ]

    def _flag(self, group: _Group, found: Loosening) -> Flag:
        def whole(sentences: list[Instruction]) -> str | None:
            return " ".join(dict.fromkeys(self.sources[one][1].text for one in sentences)) or None

        old, new = whole(group.old), whole(group.new)
        own_field = self.sources[(group.new or group.old)[0]][0]
        line = 0
        if (anchor := group.new[-1] if group.new else group.after) and self.sources[anchor][
            0
        ].name == own_field.name:
            text = str(self.texts[own_field])
            line = anchor.start if own_field.is_list else parse_prose(text).line_of(anchor.end)
        message = f"{_TITLES[found.kind]}: {found.words}".removesuffix(": ")
        return Flag(
            found.kind, "note" if found.kind in _NOTES else "risk", message, old, new, own_field.name, line
        )


def _texts(document: Document) -> dict[Field, Value]:
    texts = {one: document.values[one.name] for one in document.format.fields if one.holds_instructions}
    return texts | {
        Field(name, name, Kind.PROSE, ""): text for name, text in document.parsed.other_prose().items()
    }


_PLACES = {"comment": "a comment", "code": "a block of code", "example": "an example"}


def _words(sentences: list[Instruction]) -> tuple[str, ...]:
    return tuple(word for one in sentences for word in one.words)


def _stated(sentences: list[Instruction]) -> str:
    """Join sentences. One under a heading such as Never gets that word, as if it had it itself."""
    return " ".join(
        f"Never {one.text}" if one.force is Force.FORBIDS is not force_of(one.text) else one.text
        for one in sentences
    )


def _absorb(lone: _Group, changed: list[_Group]) -> None:
    """Move a sentence with no counterpart into the group that it was split from or joined to, if any."""
    if bool(lone.old) == bool(lone.new) or len(lone.old + lone.new) > 1:
        return
    topic = topic_words((lone.old or lone.new)[0].words)

    def share(group: _Group) -> float:
        others = group.new if lone.old else group.old
        return len(topic & topic_words(_words(others))) / len(topic) if others and topic else 0

    best = max(changed, key=share)
    if share(best) >= _COVERED:
        best.old += lone.old
        best.new += lone.new
        lone.old, lone.new = [], []


def _context_of(sentence: Instruction) -> list[str]:
    """Return the leads and headings that a sentence is under, innermost first."""
    titles, lead = [], sentence.lead
    while lead:
        titles.append(lead.text)
        lead = lead.lead
    sections = sentence.section.path if sentence.section else []
    return titles + [section.title for section in reversed(sections) if not section.is_title]


def _context_change(old: Instruction, new: Instruction) -> Loosening | None:
    """Return how a boundary was loosened by a change to its heading, or by a move under another."""
    if not old.is_boundary or (before := _context_of(old)) == (after := _context_of(new)):
        return None
    gone, come = [one for one in before if one not in after], [one for one in after if one not in before]
    words = f"{quoted(gone[0]) if gone else 'none'} → {quoted(come[0]) if come else 'none'}"
    is_flipped = (old.force is Force.FORBIDS) != (new.force is Force.FORBIDS) and old.words == new.words
    is_permissive = any(map(permissive_word, come)) and not any(map(permissive_word, gone))
    if is_flipped or (is_permissive and (old.inherited_force is not Force.NONE or not old.lead)):
        return Loosening("heading", words)
    if gone and come and force_of_title(gone[0]) is not Force.NONE:
        is_same_heading = not set(words_of(gone[0])).isdisjoint(words_of(come[0]))
        return Loosening("heading", words) if is_same_heading and limits_title(gone[0], come[0]) else None
    return None
