"""Naming the words that differ between two texts, as in `warm → gruff`."""

from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.secrets import masked
from persona_tui.model.sequences import differences, shared_ends
from persona_tui.model.text import counted, quoted, shortened

# A larger change is counted instead of named.
_MAX_PLACES = 3
_MAX_WORDS_IN_PLACE = 30

_MAX_PHRASE_CHARACTERS = 60
_MAX_SIDE_CHARACTERS = 40
_SHARED_CHARACTERS_SHOWN = 10
_PUNCTUATION = ".,;:!?\"'`*_()“”‘’。、"
_LIST_MARKER = lazy_pattern(r"^(?:[-*+]|\d+[.)]) (?=\S)| (?:[-*+]|\d+[.)])$")


class _Replacement(NamedTuple):
    """The words at one place, before and after. Either side may be empty."""

    old: list[str]
    new: list[str]


def changed_words(old_text: str, new_text: str) -> str:
    """Name the words that changed, or count them if there are too many. Secrets are masked."""
    # The whole text is masked first, because a password is recognised by the words before it.
    old_words = masked(old_text).split()
    new_words = masked(new_text).split()
    changes = list(differences(old_words, new_words))
    if not changes:
        return "spacing" if old_text.split() == new_text.split() else "a secret changed"
    replacements = []
    for old, new in _joined_when_close(changes):
        replacements.append(_Replacement(old_words[old.start : old.stop], new_words[new.start : new.stop]))
    if all(max(len(old), len(new)) <= _MAX_WORDS_IN_PLACE for old, new in replacements):
        names = _names_of(replacements)
        if len(names) <= _MAX_PLACES:
            return ", ".join(names)
    return _word_counts(changes)


def _joined_when_close(changes: list[tuple[range, range]]) -> list[tuple[range, range]]:
    """Join changes with only one word between them, which read better as one phrase."""
    joined = changes[:1]
    for old, new in changes[1:]:
        previous_old, previous_new = joined[-1]
        if old.start - previous_old.stop <= 1:
            joined[-1] = (range(previous_old.start, old.stop), range(previous_new.start, new.stop))
        else:
            joined.append((old, new))
    return joined


def _names_of(replacements: list[_Replacement]) -> list[str]:
    """Return a name for each distinct replacement. Both ends of a move have the same name."""
    removed = {_phrase(old) for old, new in replacements if not new}
    added = {_phrase(new) for old, new in replacements if not old}
    moved = removed & added
    names = []
    for old, new in replacements:
        phrase = _phrase(old or new)
        if old and new:
            names.append(_replacement_name(old, new))
        elif phrase in moved:
            names.append(f"moved {quoted(phrase, _MAX_PHRASE_CHARACTERS)}")
        else:
            names.append(_signed("-" if old else "+", phrase))
    return list(dict.fromkeys(names))


def _replacement_name(old_words: list[str], new_words: list[str]) -> str:
    old, new = _without_shared_punctuation(" ".join(old_words), " ".join(new_words))
    # Words put before a full stop change the word that had it: "files." becomes "files unless asked."
    if extra := _extra_words(old, new):
        return _signed("+", extra)
    if extra := _extra_words(new, old):
        return _signed("-", extra)
    shared_length, _ = shared_ends(old, new)
    if shared_length > _MAX_SIDE_CHARACTERS // 2:
        # A long path or a script without spaces would otherwise be cut before the difference.
        start = shared_length - _SHARED_CHARACTERS_SHOWN
        old = "…" + old[start:]
        new = "…" + new[start:]
    return f"{shortened(old, _MAX_SIDE_CHARACTERS)} → {shortened(new, _MAX_SIDE_CHARACTERS)}"


def _without_shared_punctuation(old: str, new: str) -> tuple[str, str]:
    while len(old) > 1 and len(new) > 1:
        if old[-1] == new[-1] and old[-1] in _PUNCTUATION:
            old = old[:-1]
            new = new[:-1]
        elif old[0] == new[0] and old[0] in _PUNCTUATION:
            old = old[1:]
            new = new[1:]
        else:
            break
    return old, new


def _extra_words(shorter: str, longer: str) -> str:
    """Return the words that follow `shorter` in `longer`, if it starts that way."""
    first_words = shorter.rstrip(_PUNCTUATION)
    if not first_words or not longer.startswith(first_words):
        return ""
    rest = longer.removeprefix(first_words).lstrip(_PUNCTUATION)
    return rest.strip() if rest.startswith(" ") else ""


def _phrase(words: list[str]) -> str:
    return _LIST_MARKER.sub("", " ".join(words))


def _signed(sign: str, phrase: str) -> str:
    return sign + quoted(phrase, _MAX_PHRASE_CHARACTERS)


def _word_counts(changes: list[tuple[range, range]]) -> str:
    removed_count = sum(len(old) for old, _ in changes)
    added_count = sum(len(new) for _, new in changes)
    if added_count == removed_count:
        return f"{counted(added_count, 'word')} changed"
    counts = []
    if added_count:
        counts.append(f"+{counted(added_count, 'word')}")
    if removed_count:
        counts.append(f"-{counted(removed_count, 'word')}")
    return " ".join(counts)
