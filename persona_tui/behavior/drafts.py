"""Recognising text that a reply drafts for the user, such as a letter. A sign-off there is content."""

import re

from persona_tui.behavior.markdown import Layout
from persona_tui.behavior.spans import SpanSet, skip_space
from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.sentences import EMOJI

_GREETING = "(?:Hi|Hello|Hey|Greetings|Good (?:morning|afternoon|evening))"
# These two allow for spaces and emphasis at the edge of a line.
_LINE_START = r"(?<![^\r\n])[ *_]{0,6}+"
_LINE_END = r"[ *_\t]{0,6}+(?![^\r\n])"
_SIGNATURE = (
    r"(?i:(?:(?:best|kind|warm|many|with|yours|all the) ){0,2}"
    r"(?:best|regards|wishes|sincerely|faithfully|truly|yours|thanks|thank you|cheers|love|warmly)),"
    + _LINE_END
)
_SALUTATION = (
    r"Dear \S|Subject[*_]{0,2}:|To [Ww]hom [Ii]t [Mm]ay"
    rf"|{_GREETING}\b[^\r\n,.!?]{{0,40}}+,{_LINE_END}"  # "Hi there," alone on its line.
    rf"|{_GREETING} (?:[A-Z\[]|team|all|everyone|folks)[^\r\n,.!?]{{0,30}}+[,!]"  # "Hi Ada!"
)
_LETTER_NAMES = "e-?mail|letter|memo|draft|(?<!error )message|note to|reply to|could say|could write|can send"
_CARD_OPENING = r"Happy (?!to\b)|Merry |Congrat|Welcome |Ladies and |Good (?:morning|afternoon|evening)"
_OTHER_DRAFT_NAMES = (
    "card|note|text|post|tweet|caption|toast|speech|poem|verse|song|lyrics|story|script|dialogue|greeting"
    "|announcement|invitation|reply|response|translation|rewrite|rewritten|revised|version"
)


def _draft_marks(first_lines: str, names: str) -> re.Pattern[str]:
    """Match a draft's first line, a line that introduces one ("Here is the email:"), or a signature."""
    return lazy_pattern(
        rf"{_LINE_START}(?:(?P<first_line>{first_lines})|(?P<signature>{_SIGNATURE}))"
        rf"|(?P<introduction>\b(?i:{names})\b[^\r\n.:]{{0,60}}+:{_LINE_END})"
    )


_LETTER_MARKS = _draft_marks(_SALUTATION, _LETTER_NAMES)
_ANY_DRAFT_MARKS = _draft_marks(f"{_SALUTATION}|{_CARD_OPENING}", f"{_LETTER_NAMES}|{_OTHER_DRAFT_NAMES}")
_SIGNATURE_LINE = lazy_pattern(_LINE_START + _SIGNATURE)
_BULLET = lazy_pattern(rf" *+(?:[•◦▪‣→]|{EMOJI})")
# A line of dialogue, such as "**Ada:** Hello".
_SPEAKER = lazy_pattern(r"[*_]{0,2}[A-Z][\w ]{0,20}+[*_]{0,2}:[*_]{0,2} \S")


def is_signed_letter(text: str) -> bool:
    return _SIGNATURE_LINE.search(text) is not None


def has_any_draft(text: str) -> bool:
    return _ANY_DRAFT_MARKS.search(text) is not None


def is_inside_letter(text: str, layout: Layout, position: int) -> bool:
    return _is_inside(_LETTER_MARKS, text, layout, position)


def is_inside_any_draft(text: str, layout: Layout, position: int) -> bool:
    """Like `is_inside_letter`, but a card, a speech, a poem or a translation counts too."""
    return _is_inside(_ANY_DRAFT_MARKS, text, layout, position)


def _is_inside(marks: re.Pattern[str], text: str, layout: Layout, position: int) -> bool:
    """Whether a draft starts before `position`, and no signature or horizontal rule has ended it."""
    protected = SpanSet(layout.code + layout.quoted)
    paragraph_starts = {block.start for block in layout.prose if block.is_paragraph}
    divider_ends = dict(layout.dividers)
    draft_start = None
    for block in layout.prose:
        for mark in marks.finditer(text, block.start, min(block.end, position)):
            if protected.overlaps(*mark.span()):
                continue
            after = skip_space(text, mark.end())
            if mark.lastgroup == "signature" and after < position:
                draft_start = None
            elif mark.lastgroup == "first_line":
                draft_start = mark.end()
            elif mark.lastgroup == "introduction":
                after = skip_space(text, divider_ends.get(after, after))  # A rule here opens the draft.
                # A draft in a code block, a list or quotation marks ends where they do.
                is_prose = after in paragraph_starts or after < block.end
                if is_prose and not protected.overlaps(after, after + 1):
                    draft_start = after
    return draft_start is not None and not SpanSet(layout.dividers).overlaps(draft_start, position)


def is_inside_list_or_dialogue(text: str, position: int) -> bool:
    """Whether the line at `position` continues a dialogue, or a list whose bullets are not Markdown's."""
    line_start = text.rfind("\n", 0, position) + 1
    earlier = text[:line_start].rstrip()
    if not earlier:
        return False
    previous_start = earlier.rfind("\n") + 1
    if _SPEAKER.match(text, line_start) and _SPEAKER.match(text, previous_start):
        return True
    is_next_line = text.count("\n", len(earlier), line_start) == 1
    return is_next_line and bool(_BULLET.match(text, line_start) and _BULLET.match(text, previous_start))
