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
    r"Dear(?:est)? \S|Subject[*_]{0,2}:|To [Ww]hom [Ii]t [Mm]ay"
    rf"|(?i:{_GREETING})\b(?: (?:Mrs?|Ms|Dr|Prof)\.)?[^\r\n,.!?]{{0,40}}+,{_LINE_END}"  # "Hi there," alone.
    rf"|{_GREETING} (?:[A-Z\[]|team|all|everyone|folks)[^\r\n,.!?]{{0,30}}+[,!]"  # "Hi Ada!"
    r"|\A(?!Sure|Certainly|Absolutely|Of |Ok|Alright|Well|Yes|No,|Great|Thank|Sorry)"
    rf"[A-Z][a-z]{{1,20}}+(?: [A-Z][a-z]{{1,20}}+)?,{_LINE_END}"  # "Team," as the first line.
)
_LETTER_NAMES = (
    "e-?mail|letter|memo|draft|(?<!error )message|note to|reply to|could say|could write|can send"
    "|phrases|expressions|sign-offs|ways to (?:say|wish|thank|greet|end|close|sign|apologi[sz]e)"
)
# A letter or a notice with no salutation still has a letter's wording.
_LETTER_WORDING = (
    r"I(?: am|['’]m) (?:writing (?:to|in|about|regarding)|applying for|(?:currently )?out of (?:the )?office)"
    r"|Please (?:find (?:attached|enclosed)|be (?:advised|informed))|I(?: have|['’]ve) (?:attached|enclosed)"
    r"|We(?: are|['’]re) (?:(?:very |so )?sorry|writing to|(?:pleased|delighted) to (?:announce|inform))"
    r"|We (?:(?:sincerely )?apologi[sz]e|regret to|have received your)"
    r"|Thank you for your (?:understanding|cooperation)"
)
_CARD_OPENING = r"Happy (?!to\b)|Merry |Congrat|Welcome |Ladies and |Good (?:morning|afternoon|evening)"
_OTHER_DRAFT_NAMES = (
    "card|note|text|post|tweet|caption|toast|speech|poem|verse|song|lyrics|story|script|dialogue|greeting"
    "|announcement|invitation|reply|response|translation|rewrite|rewritten|revised|version"
    "|notice|translated|corrected|proofread|in English|into English"
)
# These introduce a draft even when it follows in the same line.
_DRAFT_LABELS = (
    "translation|translated|translates (?:to|as)|(?:in |into )?English|corrected|rewritten|revised"
    "|(?:could|can|might) (?:say|write|send|reply)|one of these|means"
)


def _draft_marks(first_lines: str, names: str) -> re.Pattern[str]:
    """Match a draft's first line or wording, its introduction ("Here is the email:"), or a signature."""
    return lazy_pattern(
        rf"{_LINE_START}(?:(?P<first_line>{first_lines})|(?P<signature>{_SIGNATURE}))"
        rf"|(?P<introduction>\b(?i:{names})\b[^\r\n.:]{{0,60}}+:{_LINE_END})"
        rf"|(?P<wording>\b(?:{_LETTER_WORDING})\b)"
    )


_LETTER_MARKS = _draft_marks(_SALUTATION, _LETTER_NAMES)
_ANY_DRAFT_MARKS = _draft_marks(f"{_SALUTATION}|{_CARD_OPENING}", f"{_LETTER_NAMES}|{_OTHER_DRAFT_NAMES}")
_INTRODUCED = _draft_marks(_SALUTATION, f"{_LETTER_NAMES}|{_OTHER_DRAFT_NAMES}")
_SIGNATURE_LINE = lazy_pattern(_LINE_START + _SIGNATURE)
_LETTER_WORDS = lazy_pattern(rf"\b(?:{_LETTER_WORDING})\b")
_LABEL = lazy_pattern(rf"\b(?:{_DRAFT_LABELS})[*_]{{0,2}}:[*_]{{0,2}} (?=[^\s\"“'`])", re.IGNORECASE)
_PAST_VERB = (
    r"(?:[a-z]{2,20}(?<!e)ed|had|said|took|went|came|stood|sat|saw|knew|left|met|spoke|told|wrote|held|felt"
    r"|woke|fell|flew|found|gave|thought|began|put|made|got|kept|ran|shook|drew|rose)\b"
)
_TOLD_OF_PERSON = lazy_pattern(rf"\b(?:[Hh]e|[Ss]he) {_PAST_VERB}|Once upon a time")
_TOLD_OF_ANYTHING = lazy_pattern(
    rf"(?:(?<=[.!?] )|{_LINE_START})(?!I |We |You )"
    rf"[A-Z][a-z]{{1,20}}+(?: [a-z'’]{{1,20}}+){{0,2}}? {_PAST_VERB}"
)
_NEARBY_CHARACTERS = 300
_MIN_TOLD_SENTENCES = 2
_MIN_PHRASE_LINES = 4
_PHRASE_LINE = lazy_pattern(r"[^\d`.!?:]{1,50}+[.!?]{0,3}+\s*+")
_BULLET = lazy_pattern(rf" *+(?:[•◦▪‣→]|{EMOJI})")
# A line of dialogue, such as "**Ada:** Hello".
_SPEAKER = lazy_pattern(r"[*_]{0,2}[A-Z][\w ]{0,20}+[*_]{0,2}:[*_]{0,2} \S")


def is_signed_letter(text: str) -> bool:
    return _SIGNATURE_LINE.search(text) is not None


def has_letter_wording(text: str) -> bool:
    """Whether the first paragraph is worded like a letter, so that no line of the reply's own precedes it."""
    return _LETTER_WORDS.search(text.lstrip().partition("\n")[0]) is not None


def is_amid_narration(text: str, position: int) -> bool:
    """Whether the sentences nearby tell a story. A remark there is a character's, even without quotes."""
    start = max(0, position - _NEARBY_CHARACTERS)
    end = position + _NEARBY_CHARACTERS
    if _TOLD_OF_PERSON.search(text, start, end):
        return True
    return len(_TOLD_OF_ANYTHING.findall(text, start, end)) >= _MIN_TOLD_SENTENCES


def is_list_of_phrases(paragraph: str) -> bool:
    """Whether a paragraph is many short lines, as verse and a list without bullets are."""
    lines = paragraph.splitlines()
    if lines and lines[0].rstrip().endswith(":"):
        lines[0] = lines[0].rstrip().removesuffix(":")
    return len(lines) >= _MIN_PHRASE_LINES and all(_PHRASE_LINE.fullmatch(line) for line in lines)


def continues_draft_paragraph(text: str, layout: Layout, position: int) -> bool:
    """Whether a draft's own words come before `position` in its line. A reply's offer starts a new one."""
    line_start = text.rfind("\n", 0, position) + 1
    if not text[line_start:position].strip():
        return False
    return bool(_LABEL.search(text, line_start, position)) or _is_inside(_INTRODUCED, text, layout, position)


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
            elif mark.lastgroup in ("first_line", "wording"):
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
