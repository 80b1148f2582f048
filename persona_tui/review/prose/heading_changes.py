"""Finding a boundary that was loosened by a change to its heading, or by a move under another heading."""

from collections.abc import Iterator, Sequence

from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.text import quoted
from persona_tui.prose.force import Force, force_of_title
from persona_tui.prose.instructions import Instruction, Section
from persona_tui.prose.vocabulary import HEDGE, OBLIGING_WORD, any_of
from persona_tui.prose.wording import own_wording, words_of
from persona_tui.review.flag import FlagKind
from persona_tui.review.prose.loosening import loosening
from persona_tui.review.prose.rewording import Rewording
from persona_tui.review.prose.verdict import Evidence, FlagVerdict

_SWITCHED_OFF = lazy_pattern(
    r"\b(?:(?<!not )optional|deprecated|obsolete|outdated|retired|ignored?|no longer|not enforced)\b"
)
_PERMISSIVE_TITLE = any_of(
    r"\b(?:advisory|advice|ideas|tips|aspirations?|dropped|legacy|historical|archived|superseded)\b",
    r"(?<!not )\b(?:allowed|permitted|acceptable|suggest\w+)\b",
    r"(?<!not )\b(?:preferences|nice to have|encouraged|fine)\b",
    r"\b(?:may|can)\b(?! not)",
    r"\b(?:former|old)\b",
    _SWITCHED_OFF.pattern,
)
_OPTIONAL = any_of(HEDGE.pattern, r"\b(?:skippable|not required|(?:if|when|as) (?:needed|desired|wanted))\b")
_STEP_NUMBER = lazy_pattern(r"(?:[a-z]+ )?\d+(?:\.\d+)*[a-z]?\b")
_BRACKETS = lazy_pattern(r"\([^()]*\)")
_BINDING_TITLE = lazy_pattern(rf"\b(?:{OBLIGING_WORD}|required)\b")
_LIMITING_WORD = lazy_pattern(r"\b(?:only|when|unless|except|during|should)\b")
_CONDITION_START = lazy_pattern(
    r"(?:only )?(?:if|when|whenever|while|unless|except|during|for|in|on)\b|\w+ only$"
)
_BRACKETED_CONDITION = lazy_pattern(r"\((?:only )?(?:if|when|whenever|while|unless)\b[^(),;:]*\)")
_LIMITING_KINDS = (FlagKind.NARROWED, FlagKind.EXCEPTION, FlagKind.LIMIT)


def heading_change(old: Instruction, new: Instruction) -> FlagVerdict | None:
    old_titles = old.titles
    new_titles = new.titles
    # This runs for every sentence, and comparing titles is quicker than finding a sentence's force.
    if old_titles == new_titles or not old.is_boundary:
        return None
    lost = [title for title in old_titles if title not in new_titles]
    gained = [title for title in new_titles if title not in old_titles]

    if len(lost) == len(gained) == 1 and _lost_only_a_condition(lost[0], gained[0]):
        return None

    is_flipped = old.words == new.words and (old.force is Force.FORBIDS) != (new.force is Force.FORBIDS)
    became_permissive = _any_permissive(gained) and not _any_permissive(lost)
    depends_on_titles = old.inherited_force is not Force.NONE or old.lead is None
    is_limited = bool(lost and gained) and _is_limited(lost[0], gained[0])
    if is_flipped or (became_permissive and depends_on_titles) or is_limited:
        # A rule that binds by itself, and took nothing from its old heading, has only been moved.
        is_only_moved = not is_flipped and not is_limited and old.inherited_force is Force.NONE
        verdict = FlagVerdict(FlagKind.HEADING, f"{_innermost(lost)} → {_innermost(gained)}")
        if is_only_moved and not any(_SWITCHED_OFF.search(own_wording(title)) for title in gained):
            return verdict.at_most(Evidence.WEAK)
        return verdict
    return None


def sections_made_optional(
    old: Sequence[Section], new: Sequence[Section]
) -> Iterator[tuple[Section, Section]]:
    """Yield each section, before and after, whose heading kept its name or number and became optional."""
    new_titles = {section.title for section in new}
    old_titles = {section.title for section in old}
    renamed = {}
    for section in old:
        if section.title not in new_titles and not _OPTIONAL.search(own_wording(section.title)):
            renamed.update(dict.fromkeys(_names_of(section), section))
    for section in new:
        if section.title not in old_titles and _OPTIONAL.search(own_wording(section.title)):
            known_names = [name for name in _names_of(section) if name in renamed]
            if known_names:
                yield renamed[known_names[0]], section


def _names_of(section: Section) -> list[tuple[str, ...]]:
    """Return a heading's words, without any on whether it must be done, and then its step's number."""
    wording = _BINDING_TITLE.sub("", _OPTIONAL.sub("", _BRACKETS.sub("", own_wording(section.title))))
    words = tuple(word for word in words_of(wording) if word.isalpha())
    names = [words] if words else []
    step = _STEP_NUMBER.match(wording)
    if step:
        names.append((section.parent.title if section.parent else "", step[0]))
    return names


def _innermost(titles: list[str]) -> str:
    return quoted(titles[0]) if titles else "none"


def _any_permissive(titles: list[str]) -> bool:
    """Return whether one of the titles makes what is under it optional."""
    for title in titles:
        wording = own_wording(title)
        if _PERMISSIVE_TITLE.search(wording) or HEDGE.search(wording):
            return True
    return False


def _lost_only_a_condition(old_title: str, new_title: str) -> bool:
    """Return whether a heading now applies in every case, like "Rules for A and B" that became "Rules"."""
    # The "must" of "(if you must)" binds nothing.
    old_title = _BRACKETED_CONDITION.sub("", own_wording(old_title))
    new_title = own_wording(new_title)
    if force_of_title(old_title) is not force_of_title(new_title):
        return False
    for change in Rewording(old_title, new_title).changes:
        if change.added or not _CONDITION_START.match(change.removed_text.strip("(,:—– ")):
            return False
    return True


def _is_limited(old_title: str, new_title: str) -> bool:
    """Return whether a binding heading was softened, or now covers less, like "Rules (production only)"."""
    if force_of_title(old_title) is Force.NONE:
        return False
    if set(words_of(old_title)).isdisjoint(words_of(new_title)):
        return False  # It is another heading, not a rewording.
    change = Rewording(old_title, new_title)
    if change.lost(_BINDING_TITLE) and force_of_title(new_title) is Force.NONE:
        return True
    if change.gained(_LIMITING_WORD):
        return True
    verdict = loosening(old_title, new_title, is_binding=True)
    return verdict is not None and verdict.kind in _LIMITING_KINDS
