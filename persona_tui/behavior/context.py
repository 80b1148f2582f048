"""Signs in the words around a filler that it is no filler here."""

import re
from itertools import dropwhile, islice, pairwise

from persona_tui.behavior import builtin
from persona_tui.behavior.layout import Prose, Spans
from persona_tui.behavior.words import SENTENCE_ENDS, is_word, tokens

_SPACE = re.compile(r"\s*+")
_REACH = 200
_FRAGMENT_WORDS = 16
_ITEM_WORDS = 4
_LEANING_PHRASE = re.compile(
    r"(?:that (?:being )?said|having said that|with that said|even so|then again|on the other hand|in fact"
    r"|(?:as|so) long as|(?:just|only|even) (?:not|if|when|do not)|that is why) "
)
_GLOSSES = frozenset(["like", "unlike", "as", "which", "also", "meaning", "a", "an"])

_DRAFT_MARK = re.compile(
    r"(?<![^\r\n])[ *_]{0,6}+(?:"
    r"(?P<salutation>Dear \S|Subject[*_]{0,2}:|To [Ww]hom [Ii]t [Mm]ay"
    r"|(?:Hi|Hello|Hey|Greetings|Good (?:morning|afternoon|evening))\b[^\r\n,.!?]{0,40}+,"
    r"[ *_]{0,6}+(?![^\r\n]))"
    r"|(?P<signature>(?i:(?:(?:best|kind|warm|many|with|yours|all the) ){0,2}"
    r"(?:best|regards|wishes|sincerely|faithfully|truly|yours|thanks|thank you|cheers|love|warmly)),"
    r"[ *_]{0,6}+(?![^\r\n]))"
    r")"
    r"|(?P<introduction>\b(?i:e-?mail|letter|memo|draft|(?<!error )message|note to|reply to)\b"
    r"[^\r\n.:]{0,60}+:[*_]{0,2}[ \t]*+(?![^\r\n]))"
)
_DIVIDER = re.compile(r"(?<![^\r\n])(?:-{3,}+|\*{3,}+|_{3,}+)[ \t]*+[\r\n]")


def leans_back(text: str, start: int) -> bool:
    """Whether the sentence after `start` needs the one before, as "But back up first" does."""
    start = _skip_space(text, start)
    ahead = (word for word, _, _ in tokens(text, start, start + _REACH))
    words = list(islice(dropwhile(lambda word: word[0] in "*_(", ahead), _FRAGMENT_WORDS))
    if not words:
        return False
    named = builtin.vocabulary().named
    if words[0] in named("leaning") or _LEANING_PHRASE.match(" ".join(words)):
        return True
    # A condition with no main clause reaches its full stop before any comma.
    first_mark = next((word for word in words if word in ",:" or word[0] in SENTENCE_ENDS), "")
    return words[0] in named("conditional") and first_mark in (".", "!")


def is_mentioned(following: list[str]) -> bool:
    """Whether the words after an opener talk about it, as in "Okay, OK and O.K. are all accepted"."""
    named = builtin.vocabulary().named
    about_words = not named("about-words").isdisjoint(following)
    if following[0] in _GLOSSES:
        # "Certainly, like surely, is an adverb."
        resumes = any(mark == "," and word in ("is", "means") for mark, word in pairwise(following))
        if about_words and (resumes or not named("about-words").isdisjoint(following[1:2])):
            return True
    for length, word in enumerate(following[: _ITEM_WORDS + 1]):
        if word in ("and", "or", ",") and length:
            return about_words or (length == 1 and following[0] in named("reply-word"))
        if word in named("auxiliary") or not is_word(word):
            break
    return False


def ends_in_draft(text: str, prose: list[Prose], protected: Spans, end: int) -> bool:
    """Whether a letter begun in the reply is still open at `end`, and so owns a sign-off there."""
    starts = {block.start for block in prose if block.is_plain}
    opened = None
    for block in prose:
        for mark in _DRAFT_MARK.finditer(text, block.start, min(block.end, end)):
            if protected.touch(*mark.span()):
                continue
            if mark.lastgroup == "signature":
                opened = None if _skip_space(text, mark.end()) < end else opened
            elif mark.lastgroup == "salutation":
                opened = mark.end()
            else:
                # A draft in a fence, a list or quotation marks ends where they do.
                body = _skip_space(text, mark.end())
                if (body in starts or body < block.end) and not protected.touch(body, body + 1):
                    opened = body
    return opened is not None and not _DIVIDER.search(text, opened)


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position
