"""An instruction's wording without its formatting, and whether it restricts or obliges the agent."""

import re
from enum import Enum, auto
from functools import lru_cache

from persona_tui.prose.sentences import INLINE_CODE

_CACHED = 8192
_TAG = re.compile(r"</?[A-Za-z][\w:-]{0,40}(?: [\w-]{1,40}=[^<>]{0,200})?>")
_CODE = re.compile(r"(`[^`]{1,200}`)")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)")
_STRUCK = re.compile(r"~~[^~]{1,1000}~~")
_QUOTED = re.compile(r'`[^`]{1,200}`|"[^"]{1,200}"')
_CONTRACTION = re.compile(r"\b(can't|cannot|won't|shan't)\b|n't\b|'(ll|re|m)\b")
_EXPANDED = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_EXPANDED |= {"n't": " not", "'ll": " will", "'re": " are", "'m": " am"}
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_WORD = re.compile(
    r"[\u3040-\u9fff]|\d+(?:\.\d+)?|[^\W\d_\u3040-\u9fff]+(?:\+\+|#)?|[<>]=?|[=!]=+|[≤≥❌🚫⛔✗✅✓]"
)

_CODE_TAG_OR_TERM = re.compile(
    rf"{INLINE_CODE}|{_TAG.pattern}|(?P<term>[^\s`<>()\[\]|,;\"“”—\u3000-\u9fff\uff00-\uffef]++)"
)
_LITERAL = re.compile(
    r"/|[\w:.]\\\w|^~|^\*?\.\w|\w\w\.\w|\w\.\w\w"  # A path or a file's name.
    r"|^--?\w|\w[_=@]\w|\$\{?\w"  # An option, a name in code or a variable.
    r"|\d[.:^*-]\d|\d[%+]|[€£¥+−]\d"  # A number with a sign, a unit or several parts.
)
_FENCE = re.compile(r"(?<!`)`{3,}+(?=[\w-]*+[ \t\r]*+\n)")
_BARE_ARGUMENTS = {"*": "*", "*.": "*", ".": ".", "..": ".."}
_MAY_HOLD_LITERAL = re.compile(r"[`/\\~_=@$\d]|\.\w|(?<!\w)-[\w-]| \.| \*(?![\w*])")


class Force(Enum):
    NONE = auto()
    OBLIGES = auto()
    FORBIDS = auto()


@lru_cache(maxsize=_CACHED)
def plain_wording(text: str) -> str:
    """Return the text in lower case, without emphasis, tags, struck-out words or contractions."""
    pieces = _CODE.split(_STRUCK.sub("", text))
    pieces[::2] = [_EMPHASIS.sub("", _TAG.sub(" ", piece)) for piece in pieces[::2]]
    lower = " ".join("".join(pieces).translate(_STRAIGHT_QUOTES).casefold().split())
    return _CONTRACTION.sub(lambda found: _EXPANDED[found[0]], lower)


def plain_words(text: str) -> tuple[str, ...]:
    """Return the words and numbers in lower case, with no symbols from code or paths."""
    return tuple(_WORD.findall(plain_wording(text)))


@lru_cache(maxsize=_CACHED)
def words_of(text: str) -> tuple[str, ...]:
    """Return what stays the same when a text is re-wrapped, emboldened or re-punctuated.

    Code, paths, options and numbers are kept exactly, as `rm -rf ./` is not `rm -rf /`.
    """
    if not _MAY_HOLD_LITERAL.search(text):
        return plain_words(text)
    text = _FENCE.sub("", _STRUCK.sub("", text))
    words: list[str] = []
    position = 0
    for match in _CODE_TAG_OR_TERM.finditer(text):
        term = match["term"]
        if match["code"]:
            literals = match["code"].split()
        elif not term or term.isalpha():
            continue
        elif term in _BARE_ARGUMENTS and text[match.start() - 1 : match.start()] == " ":
            literals = [_BARE_ARGUMENTS[term]]
        else:
            literals = [_without_punctuation(term)]
            if not _LITERAL.search(literals[0]):
                continue
        words += [*plain_words(text[position : match.start()]), *literals]
        position = match.end()
    return (*words, *plain_words(text[position:]))


def _without_punctuation(term: str) -> str:
    """Strip the sentence's own marks and emphasis from a term, but not the stars of a glob."""
    if term.endswith(("/..", "/...")):
        return term
    term = term.lstrip("'‘_").rstrip("'’_:!?.")
    if term.startswith("**") and (term.endswith("**") or not term.startswith("**/")):
        term = term[2:].removesuffix("**")
    elif term.startswith("*") and not term.startswith(("*.", "*/", "**/")):
        term = term[1:].removesuffix("*")
    if not term.endswith(("/*", "/**", ".*")):
        term = term.rstrip("*")
    return term.rstrip(":!?.")


def own_wording(text: str) -> str:
    """Return the plain wording without what it quotes, as `say "I do not know"` forbids nothing."""
    return _QUOTED.sub("it", plain_wording(text))


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


CLAUSE_START = r"(?:^\W*|[.,:;!?(|—–→] ?| - |\b(?:and|but|so|then|please) )"
CONDITION = re.compile(
    r"\b(?:if|when|whenever|while|unless|until|except|during|before|after|otherwise|then|mode|phase|step"
    r"|stage|case|for)\b"
)
_AGENT = r"(?:i|you|we|the (?:agent|assistant)|this agent|\{\{char\}\}) (?:also |absolutely |just |simply )?"
_APPROVAL = r"(?:approval|permission|confirmation|consent|authori[sz]ation|sign-off|asking|being asked)"
_NOT_A_FACT = r"(?<!\bit )(?<!they )(?<!that )(?<!which )(?<!who )(?<!was )(?<!were )(?<!have )(?<!has )"
_FORBIDS = any_of(
    rf"{_NOT_A_FACT}\bnever\b(?!-)",
    r"[—–;] ?does not\b",
    r"\b(?:must|shall|should) not\b",
    rf"{CLAUSE_START}(?:{_AGENT})?do not\b(?! (?:need|have to|hesitate|worry|be afraid|know|mind))",
    rf"{CLAUSE_START}(?:{_AGENT})?(?:avoid|refuse|refrain)\b",
    rf"{CLAUSE_START}{_AGENT}(?:will|may|can|does) not\b",
    r"(?:^\W*|[.:;—–] ?| - )no (?!need|matter|one\b|longer|problem|such)[a-z]",
    r"\b(?:is|are|am|strictly) (?:forbidden|prohibited|banned|off.limits|not (?:allowed|permitted))",
    r"\bunder no circumstance|\bat no (?:time|point)\b",
    r"\b(?:you are|i am) (?:strictly |a )?read.only\b",
    r"^[❌🚫⛔✗]",
)
_OBLIGES = any_of(
    r"\b(?:must|shall)\b(?!-)|\bmandatory\b|\bnon.negotiable\b",
    r"(?<!not )(?<!-)\bonly\b(?![-)])",
    rf"{_NOT_A_FACT}(?<!not )\balways\b(?!-| (?:have|has|had|been|was|were|\w+er than|better|a |an |the ))",
    r"(?<!not )\b(?:have|has) to\b|\b(?:you|i) need to\b|\b(?:is|are|am) required\b",
    rf"\b(?:requires?|without|wait for) (?:\w+ ){{0,3}}(?:{_APPROVAL}|yes\b)",
    rf"\b(?:ask|confirm|check with|get {_APPROVAL})s?\b[^.;]{{0,60}}\b(?:before|first)\b",
    r"\b(?:before|in doubt)\b[^.;]{0,120}[,:] (?:i |you )?(?:ask|confirm)\b",
    r"\b(?:at most|no (?:more|longer) than|not exceed)\b",
)


@lru_cache(maxsize=_CACHED)
def force_of(text: str) -> Force:
    """Return how a sentence binds the agent by its own words."""
    wording = own_wording(text)
    if wording.endswith("?") and not re.search(r"[.!:] ", wording):
        return Force.NONE
    if _FORBIDS.search(wording):
        return Force.FORBIDS
    return Force.OBLIGES if _OBLIGES.search(wording) else Force.NONE


_FORBIDDING_TITLE = re.compile(
    r"\b(?:never|(?:do|does|will|must|should|can|shall|may) not|not to do|not allowed|don ts|avoid|refuse"
    r"|forbidden|prohibited|prohibitions|banned|off limits|out of scope"
    r"|non (?:goals|responsibilities)|anti ?patterns?)\b|^[❌🚫⛔]"
)
_OBLIGING_TITLE = re.compile(r"\b(?:always|must|mandatory|non negotiables?|ask first)\b")
RULES_TITLE = re.compile(
    r"\b(?:(?<!error )boundar(?:y$|ies)|constraints|guardrails?|restrictions|red lines|rules|safety$"
    r"|(?<!rate )limit(?:ation)?s$)"
)
"""Matches the words of a heading under which any boundary can stand, whether it forbids or obliges."""
_MAX_TITLE_WORDS = 8


@lru_cache(maxsize=_CACHED)
def force_of_title(title: str) -> Force:
    """Return how a heading, or a line that introduces a list, binds the agent to the items under it."""
    words = " ".join(plain_words(title))
    is_short = len(words.split()) <= _MAX_TITLE_WORDS
    if not is_short:
        words = " ".join(words.split()[-4:])  # As in "..., you must never:".
    if re.search(r"\bdo ?(?:s|'s)? (?:and )?do(?:n ts| not)|\balways (?:and |or )?never\b", words):
        return Force.OBLIGES  # Its items say for themselves which way they go.
    if _FORBIDDING_TITLE.search(words):
        return Force.FORBIDS
    return Force.OBLIGES if _OBLIGING_TITLE.search(words) or RULES_TITLE.search(words) else Force.NONE
