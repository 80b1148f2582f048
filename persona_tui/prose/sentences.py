"""Splitting text into sentences, in linear time.

A mark ends a sentence only before a space, so numbers, paths and URLs stay whole. So do inline code,
short quotations and abbreviations.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from persona_tui.model.patterns import lazy_pattern

EMOJI = "[\u231a-\u23ff\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff]"
INLINE_CODE = r"(?<!`)(?P<ticks>`++)(?P<code>(?:[^\n]|\n(?![ \t\r]*+\n)){1,2000}?)(?<!`)(?P=ticks)(?!`)"
"""A pattern for a code span, which may be wrapped but holds no blank line."""


class Span(NamedTuple):
    start: int
    end: int


class Stop(Enum):
    """What a full stop does to its sentence."""

    ENDS = auto()
    CONTINUES = auto()
    UNCLEAR = auto()
    """As in "about C. Pointers" and "about C. Darwin". Text is not split there."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations, by whether they can be the last word of a sentence.
_NEVER_LAST = _words("vs v.s e.g eg i.e ie cf viz approx incl excl esp resp a.k.a w.r.t")
_TITLES = _words("Mr Mrs Ms Mx Dr Drs Prof Rev Fr Hon Pres Sen Rep Gov Gen Col Capt Lt Sgt Mt Ft")
_BEFORE_NUMBER = _words(
    "no nos nr fig figs eq ch chap sec art vol p pp para ver v rev ref ext est ca c min max "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_MAYBE_LAST = _words("st jr sr inc ltd co corp bros dept univ govt assn ave blvd rd al v")
_USUALLY_LAST = _words("etc misc avg hr hrs min mins secs oz lb lbs ft tsp tbsp")
_ARTICLES = _words("a an the my your")
_SENTENCE_OPENERS = _words(
    "A An The This That These Those It Its I You Your We Our They Their He She His Her There Here If When "
    "While Then But And So However Also Otherwise In On For To With What Why How Is Are Do Don Does Never "
    "Always Avoid Use Keep Ask Be Make Run Try Let Please Only Each Every All Most Some Both Yes Hope Feel"
)

_LOOKAROUND = 40  # How many characters are read on each side of a full stop.
_LAST_WORDS = lazy_pattern(
    r"(?:(?<!\S)(?P<previous>\S++) )?"
    r"(?<![\w./\\'’@#+-])"  # The last word is not the end of a path, an address or a compound.
    r"_*+(?P<word>[^\W_][\w.]*+)\Z"
)
_NEXT_WORD = lazy_pattern(r"""\.[\s>*_"“'‘(\[$#~]*+(?P<word>[^\W_]*+)(?P<stop>\.?)""")
_DOTTED = lazy_pattern(r"(?:[A-Za-z]\.)+[A-Za-z]|Ph\.D|[BM]\.Sc")
_LETTER = lazy_pattern(r"[^\W\d]")
_LINE = lazy_pattern(r"\S(?:[^\r\n]*\S)?")

# These are matched first, so that no gap is found inside them.
_KEPT_WHOLE = rf'{INLINE_CODE}|(?<!\w)"[^"]{{0,200}}(?<![.!?\s])"'
_CLOSERS = r"""["”'’)*_]{0,4}+"""
_CJK_GAP = r"[。！？](?P<after_cjk>\s*+)"
# In each pattern for a gap, the named group is the space between two sentences.
_DOCUMENT_GAPS = (
    rf"(?:[.!?]{_CLOSERS}|</\w{{1,40}}>)(?P<after_mark>\s++(?:>\s++)*+)(?![a-z])",
    # Lines with no full stop are told apart by how the next one starts, as a line break may be mere wrapping.
    r"(?<=\S)(?P<before_bullet>\s++)(?=[•❌✅🚫]|\*\*[^*]{1,40}(?::\*\*|\*\*:))",
    r"(?<=[a-z0-9)])(?P<before_opener>\s++)(?=(?:Never|Always|Do\s+not|Don['’]t|Avoid|You)\s)",
)
_CHAT_GAPS = (
    # An emoji belongs to the sentence before it, and can stand in for the full stop.
    rf"[.!?…]{_CLOSERS}(?: ?{EMOJI}){{0,12}}(?P<after_mark>\s++)",
    rf" (?<=\w ){EMOJI}{{1,12}}+(?P<after_emoji> )(?=[A-Z])",
    r"(?P<line_break>[\r\n](?<![,\r]\n)\s*+)(?![a-z])",
    r"(?<=[\r\n])\s++",  # Skips the rest of a line break that ended nothing.
)


def sentence_spans(
    text: str, start: int = 0, end: int | None = None, *, is_chat: bool = False
) -> Iterator[Span]:
    """Yield the sentences of a paragraph, without the space between them.

    Chat is not wrapped, so there a line break ends a sentence, and a sentence may start in lower case.
    """
    if end is None:
        end = len(text)
    searched_to = start
    for match in _gap_pattern(is_chat).finditer(text, start, end):
        if match.lastgroup in (None, "code", "ticks") or match.end() == end:
            continue
        is_bare_stop = match[0][0] == "." and match[0][1].isspace()
        if is_bare_stop and read_stop(text, match.start()) is not Stop.ENDS:
            continue
        has_letter = _LETTER.search(text, searched_to, match.end())
        searched_to = match.end()
        if has_letter or is_chat:  # A number alone, as in "1. Listen", is no sentence.
            yield Span(start, match.start(match.lastgroup or 0))
            start = match.end()
    yield Span(start, end)


def sentences_and_gaps(text: str) -> list[str]:
    """Cut a text into the sentences of each line and the space between them. Joined, they are the text."""
    pieces = []
    position = 0
    for line in _LINE.finditer(text):
        for start, end in sentence_spans(text, *line.span()):
            pieces += [text[position:start], text[start:end]]
            position = end
    pieces.append(text[position:])
    return [piece for piece in pieces if piece]


def read_stop(text: str, offset: int) -> Stop:
    """Tell whether the full stop at an offset ends its sentence, or belongs to an abbreviation or a path."""
    following = _NEXT_WORD.match(text, offset, offset + _LOOKAROUND)
    if following is None or (following.end() == len(text) and not following["word"]):
        return Stop.ENDS
    next_word = following["word"]
    is_before_opener = next_word in _SENTENCE_OPENERS and not (len(next_word) == 1 and following["stop"])
    before = text[max(0, offset - _LOOKAROUND) : offset]
    if before.endswith((" ", " .", "/.", "/..")) and next_word[:1].islower():
        return Stop.CONTINUES  # A path, as in "git add . and commit".
    last = _LAST_WORDS.search(" ".join(before.rsplit(maxsplit=2)[-2:]))
    if last is None or before[-1].isspace():
        return Stop.ENDS
    previous = last["previous"] or ""
    word = last["word"]
    if "\n\n" in following[0].replace("\r", ""):
        return Stop.ENDS
    # In capitals it may be a name, such as IE. A title may be a noun, or end the name of a street.
    is_connective = word.lower() in _NEVER_LAST
    is_noun = previous.lower() in _ARTICLES or (word == "Dr" and previous.istitle())
    if (is_connective and not word.isupper()) or (word in _TITLES and not is_noun):
        return Stop.CONTINUES
    if is_before_opener or ("\n" in following[0] and next_word[:1].isupper()):
        return Stop.ENDS
    if is_connective or word in _TITLES:
        return Stop.UNCLEAR
    return _stop_between(previous, word, next_word, bool(following["stop"]))


def _stop_between(previous: str, word: str, next_word: str, next_has_stop: bool) -> Stop:
    """Judge the full stop after `word`, when `next_word` is not one that usually opens a sentence."""
    lower = word.lower()
    if lower in _BEFORE_NUMBER and next_word[:1].isdigit():
        return Stop.CONTINUES
    if _is_initial(word):
        precedes_initial = next_has_stop and _is_initial(next_word)
        follows_initial = previous.endswith(".") and _is_initial(previous[:-1])
        if precedes_initial or follows_initial or previous.removesuffix(".") in _TITLES:
            return Stop.CONTINUES
        return Stop.UNCLEAR
    if lower in _MAYBE_LAST or _DOTTED.fullmatch(word):
        return Stop.CONTINUES if next_word.islower() else Stop.UNCLEAR
    if lower in _USUALLY_LAST and next_word.islower():
        return Stop.CONTINUES
    return Stop.ENDS


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isupper()


@cache
def _gap_pattern(is_chat: bool) -> re.Pattern[str]:
    gaps = _CHAT_GAPS if is_chat else _DOCUMENT_GAPS
    # No match starts with a letter, and one test for that is quicker than trying each pattern.
    return re.compile(f"(?![a-zA-Z])(?:{'|'.join([_KEPT_WHOLE, _CJK_GAP, *gaps])})")
