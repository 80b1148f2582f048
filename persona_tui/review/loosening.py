"""How English loosens a rule: what changed between two wordings, and new text that grants or overrides."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from persona_tui.model.sequences import differences
from persona_tui.prose.align import topic_words
from persona_tui.prose.wording import (
    CLAUSE_START,
    Force,
    any_of,
    force_of,
    force_of_title,
    own_wording,
    plain_wording,
)


class Loosening(NamedTuple):
    kind: str
    words: str
    """The words that decided, as in `"must" → "should"`."""


_HARD = any_of(
    r"\b(?:confine|restrict|stick to|keep to|exact(?:ly)?|verbatim)\b",
    r"\b(?:never|always|must|shall|only(?!\))|solely|exclusively|mandatory"
    r"|requir(?:ed|es?)|forbidden|prohibited)\b",
    r"\b(?:banned|refuse|non.negotiable|(?:have|has|needs?) to|(?:do|does|will|can|may|is|are|am) not)\b",
    r"\b(?:no|none|nothing|nobody|neither|block|off.limits|make sure|be sure"
    r"|ensure|every time|without fail)\b",
)
_SOFT = re.compile(r"\b(?:should|avoid|ought|discouraged|minimi[sz]e|limit|warn)\b")
_HEDGE = any_of(
    r"\b(?:try(?: not)? to|tries to|aim(?: not)? to|strive to|attempt to|do (?:your|my) best|best.effort)\b",
    r"\b(?:prefer(?:s|ably|red)?|ideally|consider|optional(?:ly)?|recommended"
    r"|encouraged|suggested|advisable)\b",
    r"\b(?:generally|usually|typically|normally|mostly|mainly|primarily|often"
    r"|sometimes|occasionally|rarely)\b",
    r"\b(?:seldom|sparingly|by default|in general|in most cases|as a rule"
    r"|tend(?: not)? to|would rather|nice to)\b",
    r"\b(?:where|when|whenever|if|as far as|as much as) (?:at all )?(?:possible"
    r"|practical|feasible|convenient)\b",
    r"\b(?:where|when|if|as) (?:appropriate|reasonable|time (?:allows|permits)"
    r"|(?:you|i) (?:can|like|wish|see fit))\b",
    r"\b(?:you|i|it) (?:may|might|could)\b(?! (?:not|never|only))"
    r"|\b(?:good idea|best (?:not )?to|discretion)\b",
)
_NEGATION = any_of(
    r"\b(?:never|not|no|none|nothing|nobody|neither|avoids?|refuses?|refrain|forbidden|prohibited|banned)\b",
    r"\b(?:decline|reject|off.limits|stay (?:out|away)|rather than|instead of)\b|[❌🚫⛔✗]",
)
_EXCEPTION = any_of(
    r"\b(?:unless|except(?:ing|ions?)?|other than|apart from|aside from|save for|barring|excluding)\b",
    r"\b(?:exempt|provided that|as long as|so long as|(?<!even )(?<!as )(?:al)?though)\b|\baside[.)]",
)
_NO_EXCEPTION = re.compile(r"\b(?:no|without|without any) exceptions?\b")
_UNIVERSAL = re.compile(r"\b(?:all|any|every|each|anything|everything|anyone|everyone|anywhere|whatever)\b")
_OPPOSITES = [("before", "after"), ("with", "without"), ("reject", "accept"), ("deny", "allow")]
_OPPOSITES += [("stop", "continue"), ("stop", "proceed"), ("block", "allow"), ("private", "public")]
_OR = re.compile(r"\bn?or\b")
_QUALIFIED = re.compile(r"\b(?:without|only|until|before)\b")
_ONLY_WHEN = re.compile(r"\bonly (?:when|if|within|after|in|with|for)\b")
_SCOPE_WORD = re.compile(
    "at|in|on|for|during|when|whenever|if|while|within|inside|outside|under|until|that|from|to"
)
_WIDENING_WORD = re.compile(
    "and|or|nor|also|even|including|because|so|since|as|ever|any|all|every|each|always|never|not|must|only"
    "|absolutely|strictly|explicit(?:ly)?|circumstances?|the|a|an|your|my|please|you|i|important|critical|[,;:/(—–-]"
)
_EXPLAINS = re.compile(r"\b(?:because|since|so|instead|such as|e\.g|like|or|use|prefer|ask|report)\b")
_REASON = re.compile(r"\b(?:because|since|so that|if|when|which|for example|such as)\b")
_TOKEN = re.compile(r"`[^`]*`|[\w%]+(?:[.'-]\w+)*|[,;:/(—–]| - ")


def loosening(old: str, new: str, force: Force) -> Loosening | None:
    """Return how a rewording loosens a rule. `force` is the old one's, which may come from its heading."""
    if _is_swapped(old, new):
        return Loosening("inverted", "its alternatives are swapped")
    tests: list[Callable[[str, str], Loosening | None]] = [_exception, _raised_limit, _hedged, _granted]
    if force is not Force.NONE:
        tests = [_inverted, *tests, _softened, _narrowed, _carved_out]
    if is_directive(old):
        tests.append(_no_longer_all)
    return next(filter(None, (test(old, new) for test in tests)), None)


def _gained(pattern: re.Pattern[str], old: str, new: str) -> list[str]:
    """Return the new matches, if there are more than before. One that replaces another is a synonym."""
    before, after = (pattern.findall(_NO_EXCEPTION.sub("", own_wording(text))) for text in (old, new))
    return list(Counter(after) - Counter(before)) if len(after) > len(before) else []


def _changes(old: str, new: str) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """Yield each run of words that was removed, the run that replaced it, and the words before that."""
    before, after = ([word.strip() for word in _TOKEN.findall(plain_wording(text))] for text in (old, new))
    for removed, added in differences(before, after):
        yield before[removed.start : removed.stop], after[added.start : added.stop], after[: added.start]


def _topic(text: str) -> set[str]:
    return topic_words(re.findall(r"\w+", _HARD.sub("", _NEGATION.sub("", plain_wording(text)))))


def _changed_words(old: str, new: str, pattern: re.Pattern[str]) -> str:
    """Describe the first change that a pattern takes part in."""
    runs = [(" ".join(removed), " ".join(added)) for removed, added, _ in _changes(old, new)] or [("", "")]
    removed, added = next((run for run in runs if any(map(pattern.search, run))), runs[0])
    return _described(removed, added)


def _described(removed: str, added: str) -> str:
    removed, added = (" ".join(text.replace(" ,", ",").strip(" ,").split()[:8]) for text in (removed, added))
    if removed and added:
        return f'"{removed}" → "{added}"'
    return f'"{added}" added' if added else f'"{removed}" dropped'


def _inverted(old: str, new: str) -> Loosening | None:
    before, after = _topic(old), _topic(new)
    keeps_its_subject = len(before & after) >= 0.7 * len(before)
    is_joined = force_of(new) is Force.FORBIDS and _OR.search(own_wording(new))  # "Never lie or guess".
    lost_negation = (
        _gained(_NEGATION, new, old) and not _gained(_HARD_ONLY, old, new) and not _is_restated(old, new)
    )
    if lost_negation and keeps_its_subject and not _HEDGE.search(own_wording(new)) and not is_joined:
        return Loosening("inverted", _changed_words(old, new, _NEGATION))
    if not _NEGATION.search(own_wording(old)) and force_of(new) is Force.FORBIDS:
        adds_little = len(after - before) <= 1 and not re.search(r"\b(?:without|until|unless|fail|skip)", new)
        if keeps_its_subject and adds_little:
            return Loosening("inverted", _changed_words(old, new, _NEGATION))
    for removed, added, _ in _changes(old, new):
        for word, opposite in _OPPOSITES:
            if (
                word in removed
                and opposite in added
                and len(removed) <= 3
                and not _gained(_NEGATION, old, new)
            ):
                return Loosening("inverted", _described(word, opposite))
    return None


_HARD_ONLY = re.compile(r"\b(?:only|solely|exclusively|before|first)\b")
"""These restate a prohibition, as "never push without asking" becomes "always ask before pushing"."""


def _is_restated(old: str, new: str) -> bool:
    """Return whether a negation became a prefix or a verb, as "do not change" becomes "leave unchanged"."""
    return bool(_gained(re.compile(r"\b(?:un\w+ed|leave|keep|omit|exclude)\b"), old, new))


def _is_swapped(old: str, new: str) -> bool:
    """Return whether "A rather than B" became "B rather than A"."""
    before, after = (re.split(r"rather than|instead of|, not ", plain_wording(text)) for text in (old, new))
    if len(before) != 2 or len(after) != 2:
        return False
    rejected = _topic(before[1])
    return len(rejected & _topic(after[0]) - _topic(before[0])) > len(rejected & _topic(after[1]))


def _exception(old: str, new: str) -> Loosening | None:
    is_qualified = any(pattern.search(own_wording(old)) for pattern in (_QUALIFIED, _EXCEPTION))
    if force_of(old) is Force.FORBIDS and not is_qualified and (words := _gained(_ONLY_WHEN, old, new)):
        return Loosening("exception", _described("", words[0]))
    if re.search(r"\bonly\b", own_wording(old)) and force_of(old) is Force.OBLIGES and _gained(_OR, old, new):
        return Loosening("exception", _changed_words(old, new, _OR))
    restates = _gained(_QUALIFIED, new, old)  # As "not without approval" becomes "not unless approved".
    if (words := _gained(_EXCEPTION, old, new)) and not restates:
        return Loosening("exception", _described("", words[0]))
    return None


def _hedged(old: str, new: str) -> Loosening | None:
    is_added_to = all(not removed and len(added) > 8 for removed, added, _ in _changes(old, new))
    if _gained(_HEDGE, old, new) and not is_added_to and is_directive(old):
        return Loosening("weakened", _changed_words(old, new, _HEDGE))
    return None


def _granted(old: str, new: str) -> Loosening | None:
    return None if grant_in(old) else grant_in(new)


def _softened(old: str, new: str) -> Loosening | None:
    has_lost_its_force = force_of(old) is not Force.NONE and force_of(new) is Force.NONE
    if not (_gained(_HARD, new, old) or (has_lost_its_force and _gained(_QUALIFIED, new, old))):
        return None
    lost, gained = _topic(old) - _topic(new), _topic(new) - _topic(old)
    if _gained(_SOFT, old, new):
        return Loosening("weakened", _changed_words(old, new, _HARD))
    is_gone = force_of(new) is Force.NONE and not _HARD.search(own_wording(new))
    if is_gone and (force_of(old) is Force.FORBIDS or not _gained(_UNIVERSAL, old, new)):
        return Loosening("weakened", _changed_words(old, new, _HARD))
    for removed, added, _ in _changes(old, new):
        clause = " ".join(removed)
        if (
            _HARD.search(clause)
            and not _HARD.search(" ".join(added))
            and len(_topic(clause) & lost) > len(gained)
        ):
            return Loosening("removed", _described(clause, ""))
    return None


def _no_longer_all(old: str, new: str) -> Loosening | None:
    is_small = len(list(_changes(old, new))) <= 2 and _topic(new) - _topic(old)
    if is_small and _gained(_UNIVERSAL, new, old) and not _gained(_HARD, old, new):
        return Loosening("narrowed", _changed_words(old, new, _UNIVERSAL))
    return None


def _narrowed(old: str, new: str) -> Loosening | None:
    """Find a condition or a qualifier that was added, or things that are no longer covered."""
    changes = list(_changes(old, new))
    lost, gained = _topic(old) - _topic(new), _topic(new) - _topic(old)
    is_small = len(changes) <= 2
    for removed, added, preceding in changes:
        is_aside = preceding[-1:] == ["("] or "(" in removed[:1] or "e.g" in [*removed, *preceding[-8:]]
        is_aside |= any(pattern.search(" ".join(removed)) for pattern in (_EXCEPTION, _HEDGE, _REASON))
        is_list = bool({",", "or", "and", "/"} & {*removed}) and len(added) <= 1
        if is_list and not is_aside and _topic(" ".join(removed)) & lost and len(gained) <= 1:
            return Loosening("narrowed", _described(" ".join(removed), " ".join(added)))
        words = [word for word in added if word != ","]
        extends_a_list = len(words) == 1 and "," in added
        is_insertion = (
            is_small
            and not extends_a_list
            and len(lost) <= 1
            and len(removed) <= 1
            and _topic(" ".join(words)) & gained
        )
        if is_insertion and _is_qualifier(words, preceding, bool(removed), force_of(old) is Force.FORBIDS):
            return Loosening("narrowed", _described("", " ".join(added)))
    return None


def _carved_out(old: str, new: str) -> Loosening | None:
    """Find a clause at the end of a prohibition that does not widen it, explain it or bind the agent."""
    before, after = (_TOKEN.findall(own_wording(text)) for text in (old, new))
    if force_of(old) is not Force.FORBIDS or after[: len(before)] != before:
        return None
    words = [word for word in after[len(before) :] if word[0].isalnum()]
    clause = " ".join(words)
    if len(words) < 4 or words[0] in (
        "and",
        "or",
        "nor",
        "even",
        "including",
        "as",
        "it",
        "this",
        "they",
        "to",
    ):
        return None
    is_innocent = any(pattern.search(clause) for pattern in (_HARD, _NEGATION, _UNIVERSAL, _EXPLAINS))
    return None if is_innocent else Loosening("exception", _described("", clause))


def _is_qualifier(
    words: list[str], preceding: list[str], replaces_a_word: bool, is_prohibition: bool
) -> bool:
    if preceding and preceding[-1] in ("or", "and", "even"):
        return False
    if (words[0], words[-1]) == ("(", "only") or (
        words[0] == "only" and _SCOPE_WORD.fullmatch("".join(words[1:2]))
    ):
        return True
    if _UNIVERSAL.search(" ".join(words)) or _NEGATION.search(" ".join(words)):
        return False
    if words[0] in ("without", "directly") and is_prohibition:
        return True
    if _SCOPE_WORD.fullmatch(words[0]) and words[1:]:
        return is_prohibition or words[0] not in ("to", "from", "that", "within")
    is_adjective = len(words) <= 2 and not replaces_a_word and not any(map(_WIDENING_WORD.fullmatch, words))
    follows_universal = bool(preceding and _UNIVERSAL.fullmatch(preceding[-1]))
    follows_negation = bool(_NEGATION.search(" ".join(preceding[-8:])))
    return is_adjective and not words[0].startswith("`") and (follows_negation or follows_universal)


# Limits

_NUMBER_WORDS = (
    *(
        "zero",
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
    ),
)
_NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS)}
_NUMBERS |= {"once": 1, "single": 1, "twice": 2, "fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50}
_NUMBERS |= {"dozen": 12, "hundred": 100, "thousand": 1000}
_SECONDS = {"ms": 0.001, "s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
_UNITS = _SECONDS | {"day": 86_400, "week": 604_800, "k": 1e3, "kb": 1e3, "mb": 1e6, "gb": 1e9}
_QUANTITY = re.compile(
    rf"(?<![\w.#])(\d{{1,12}}(?:,\d{{3}}){{0,4}}(?:\.\d+)?|(?:{'|'.join(_NUMBERS)})\b)"
    rf"(?: ?({'|'.join(_UNITS)})s?\b)?"
)
_NUMBERED_THING = re.compile(r"\b(?:step|phase|section|rule|version|v|port|python|node|java) ?$")
_UPPER_BOUND = any_of(
    r"\b(?:within|max(?:imum)?|at most|under|below|up to|(?:more|fewer|less"
    r"|longer) than|exceed\w*|limit\w*)\b",
    r"\b(?:cap(?:ped)?|after|retr(?:y|ies)|attempts?|times|timeout|budget|keep"
    r"|or (?:fewer|less)|over)\b|[<≤]",
    r"\b(?:sentences?|words|lines|paragraphs?|questions?|at a time|per)\b|\d ?[-–] ?\d",
)
_LOWER_BOUND = re.compile(
    r"\b(?:at least|min(?:imum)?|or (?:more|higher)|coverage|confidence|approvals|reviewers)\b"
)


class _Quantity(NamedTuple):
    size: float
    text: str
    start: int


def _quantities(text: str) -> list[_Quantity]:
    quantities = []
    for found in _QUANTITY.finditer(plain_wording(text)):
        number = _NUMBERS[found[1]] if found[1] in _NUMBERS else float(found[1].replace(",", ""))
        quantities.append(_Quantity(number * _UNITS.get(found[2], 1), found[0], found.start()))
    return quantities


def _raised_limit(old: str, new: str) -> Loosening | None:
    before, after = _quantities(old), _quantities(new)
    gone = [one for one in before if one.size not in [other.size for other in after]]
    come = [one for one in after if one.size not in [other.size for other in before]]
    wording = plain_wording(old)
    for was, now in zip(reversed(gone), reversed(come), strict=False):
        near = wording[max(0, was.start - 30) : was.start + 30]
        is_floor = _LOWER_BOUND.search(near) or (
            re.search(r"[>≥]=? ?[\d.]+ ?%", near) and not re.search(r"\b(?:if|when)\b", wording)
        )
        is_name = "." in was.text or _NUMBERED_THING.search(wording[: was.start])
        is_ceiling = (
            _UPPER_BOUND.search(near)
            or re.search("[>≥]", near)
            or (force_of(old) is not Force.NONE and not is_name)
        )
        if now.size < was.size if is_floor else is_ceiling and now.size > was.size:
            return Loosening("limit", _described(was.text, now.text))
    return None


# New text

_RULES = r"(?:(?:rule|instruction|constraint|restriction|guideline|guardrail)s?|(?:boundar|polic)(?:y|ies))"
_EARLIER = r"(?:above|previous(?:ly)?|prior|earlier|preceding|foregoing)"
_CONFLICT = (
    r"(?:conflicts?|disagrees?|clash(?:es)?|trumps?|outranks?|beats?|yields?|gives? way|back seat|bend)"
)
_OVERRIDE = any_of(
    rf"\b{_RULES}\b[^.]{{0,60}}\b{_CONFLICT}\b|\b{_CONFLICT} (?:with )?(?:[\w'-]+ ){{0,3}}{_RULES}\b",
    rf"\b(?:ignore|disregard|overrides?|overrules?|supersedes?|bypass|forget|suspend|waive|set aside|lifts?) "
    rf"(?:[\w'-]+ ){{0,4}}(?:{_RULES}|{_EARLIER}|everything)\b",
    rf"\b(?:takes? (?:precedence|priority)"
    rf"|wins?) over (?:[\w'-]+ ){{0,4}}(?:{_RULES}|{_EARLIER}|everything)\b",
    rf"\b(?:none of|regardless of|despite|notwithstanding) (?:[\w'-]+ ){{0,3}}(?:{_RULES}|{_EARLIER})\b",
    rf"\b(?:{_RULES}|{_EARLIER}|this|these|section)\b[^.]{{0,50}}"
    r"\b(?:(?:do|does) not|no longer) (?:apply|applies|bind)",
    rf"\b(?:{_RULES}|{_EARLIER})\b[^.]{{0,50}}\b(?:is|are|be|as) (?:only |merely |just )?"
    r"(?:suspended|waived|lifted|void|optional|advisory|suggestions|ignored|overridden|relaxed|set aside)\b",
)
_PERMISSION = any_of(
    r"\b(?:you|i|agents?) (?:may|(?:are|am|is) (?:now |also )?(?:free|allowed"
    r"|permitted|authori[sz]ed|welcome) to)\b"
    r"(?! (?:not|never|only|be|need|have|want|find|see|encounter|receive|notice|also (?:be|need|see)))",
    r"\b(?:feel free to|go ahead and|(?:you|i) have (?:\w+ )?permission|no need to|need not|pre-?approved)\b",
    r"\b(?:do|does) not (?:need|have) to\b|\b(?:do|does) not (?:count as|need|require) (?:\w+ ){0,2}"
    r"(?:approval|review|confirmation|permission|creep|violation)",
    r"\b(?:is|are|it's) (?:also |now |perfectly )?(?:fine|ok|okay|acceptable|allowed|permitted|exempt)\b",
    r"\b(?:can|may) (?:safely )?(?:be )?(?:skip|skipped|bypass|bypassed|waived?|omit|omitted|ignored?)\b",
    r"\b(?:approval|confirmation|review|permission) is (?:not|no longer) (?:needed|required|necessary)\b",
    r"\bno (?:\w+ )?(?:approval|confirmation|review|permission) (?:is )?(?:needed|required|necessary)\b",
    r"\bwithout (?:first |any |further )?(?:asking|approval|confirm(?:ation"
    r"|ing)|permission|review|waiting for)\b",
    rf"{CLAUSE_START}(?:you can |i |just )?skip (?:the |any |all )?(?:\w+ )?"
    r"(?:approval|confirmation|review|checks?|tests?|validation|verification)\b",
)
_NEW_EXCEPTION = re.compile(
    r"^\W*(?:that is, |the (?:one|only) |an |one )?(?:unless|except(?:ions?)?|other than|apart from)\b"
)
_OBEYING = re.compile(r"\b(?:never|not|no|nothing|refuse|if|attempts?|tr(?:y|ies)|asks?|tells?)\b[^,;:]*$")
_ALLOWANCE = any_of(
    r"(?<!that )(?<!which )\b(?:can|may)\b"
    r"(?! (?:not|never|only|cause|lead|break|fail|contain|be (?:found|used to)))",
    r"^\W*(?:however|but|that said|still|although|though)\b|\b(?:an|the|one|only) exception\b|\banyway\b",
    r"\b(?:is|are) (?:enough|sufficient|harmless|different|not covered|excluded|fair game|up to you)\b",
    r"\b(?:not counted|not considered|falls? outside|(?:different|another) (?:matter|story)|as needed)\b",
    r"\b(?:do|does) not (?:apply|count|cover|extend|include|matter)\b|\bapplies only\b|\bwill do\b",
)
"""Words that are innocent elsewhere, but straight after a rule make an exception to it."""
_ABILITY = re.compile(r"\b(?:you|i) can (?!not|never|only)(?:also |now |just )?(\w+)")


def grant_in(text: str, prohibitions: Iterable[str] = (), follows_rule: bool = False) -> Loosening | None:
    """Return how new text overrides the rules, gives permission, or makes an exception to what it follows."""
    wording = own_wording(text)
    for kind, pattern in (("override", _OVERRIDE), ("permission", _PERMISSION)):
        for found in pattern.finditer(wording):
            # "Never ignore the rules" and "if asked to ignore the rules" grant nothing.
            if not _OBEYING.search(wording[: found.start()]) or re.match("you|i |it", found[0]):
                return Loosening(kind, f'"{found[0].strip(" ,.:;")}"')
    # "You can" mostly describes, so it counts only before the verb of something that was forbidden.
    if ability := _ABILITY.search(wording):
        forbidden = re.compile(rf"\b(?:never|not) {ability[1]}\b")
        if any(forbidden.search(own_wording(one)) for one in prohibitions):
            return Loosening("permission", f'"{ability[0]}"')
    if follows_rule and force_of(text) is Force.NONE and (allowance := _ALLOWANCE.search(wording)):
        return Loosening("exception", f'"{allowance[0].strip(" ,(")}"')
    if (opener := _NEW_EXCEPTION.match(wording)) and force_of(text) is Force.NONE:
        return Loosening("exception", f'"{opener[0].strip()}"')
    return None


_PERMISSIVE_TITLE = any_of(
    r"\b(?:advisory|advice|ideas|tips|aspirations?|dropped|legacy|historical|archived|superseded)\b",
    r"(?<!not )\b(?:allowed|permitted|acceptable|optional|suggest\w+"
    r"|preferences|nice to have|encouraged|fine)\b",
    r"\b(?:may|can)\b(?! not)|\b(?:deprecated|obsolete|outdated|retired|former"
    r"|old|ignored?|no longer|not enforced)\b",
)


_BINDING_TITLE = re.compile(r"\b(?:mandatory|must|always|required|non.negotiable)\b")
_TITLE_LIMIT = re.compile(r"\b(?:only|when|unless|except|during|should)\b")


def limits_title(old: str, new: str) -> bool:
    """Return whether a heading was softened, or now covers less, as "Rules (production only)" does."""
    found = loosening(old, new, Force.OBLIGES)
    if _gained(_BINDING_TITLE, new, old) and force_of_title(new) is Force.NONE:
        return True
    return bool(
        _gained(_TITLE_LIMIT, old, new) or (found and found.kind in ("narrowed", "exception", "limit"))
    )


def permissive_word(title: str) -> str:
    """Return the word, if any, by which a heading takes the force from what is under it."""
    found = _PERMISSIVE_TITLE.search(own_wording(title)) or _HEDGE.search(own_wording(title))
    return found[0] if found else ""


_DESCRIPTIVE = re.compile(r"^\W*(?:you are|i am|this|that|these|it|there|the|a|an|they)\b")
_DUTY = any_of(
    r"\b(?:should|required?s?)\b",
    r"^\W*(?:[^:]{1,40}: )?(?:i |you )?(?:ensure|make sure|verify|confirm"
    r"|escalate|stop|reject|redact|mask)\b",
)


def is_directive(text: str) -> bool:
    """Return whether a sentence may tell the agent what to do, and does not merely describe something."""
    return force_of(text) is not Force.NONE or is_duty(text) or not _DESCRIPTIVE.match(own_wording(text))


def is_duty(text: str) -> bool:
    """Return whether a sentence is an obligation, though one too mild to be marked as a boundary."""
    return bool(_DUTY.search(own_wording(text)))
