"""An instruction's wording, without its formatting."""

from functools import lru_cache

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.sentences import INLINE_CODE

CACHED_TEXTS = 8192

_TAG = lazy_pattern(r"</?[A-Za-z][\w:-]{0,40}(?: [\w-]{1,40}=[^<>]{0,200})?>")
_CODE = lazy_pattern(r"(`[^`]{1,200}`)")
_EMPHASIS = lazy_pattern(r"\*+|(?<!\w)_+|_+(?!\w)")
_STRUCK = lazy_pattern(r"~~[^~]{1,1000}~~")
_QUOTED = lazy_pattern(r'`[^`]{1,200}`|"[^"]{1,200}"')
_CONTRACTION = lazy_pattern(r"\b(can't|cannot|won't|shan't)\b|n't\b|'(ll|re|m)\b")
_EXPANDED = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_EXPANDED |= {"n't": " not", "'ll": " will", "'re": " are", "'m": " am"}
_STRAIGHT_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_WORD = lazy_pattern(
    r"[\u3040-\u9fff]"  # One character of a script that is written without spaces.
    r"|\d+(?:\.\d+)?"
    r"|[^\W\d_\u3040-\u9fff]+(?:\+\+|#)?"  # Letters. C++ and C# keep their signs.
    r"|[<>]=?|[=!]=+|[≤≥❌🚫⛔✗✅✓]"  # Signs that change the meaning.
)
_ASCII_WORD = lazy_pattern(r"[a-z]++(?:\+\+|#)?|[0-9]+(?:\.[0-9]+)?|[<>]=?|[=!]=+")
"""The same for ASCII in lower case, and twice as fast."""

_CODE_TAG_OR_TERM = lazy_pattern(
    rf"{INLINE_CODE}|{_TAG.pattern}|(?P<term>[^\s`<>()\[\]|,;\"“”—\u3000-\u9fff\uff00-\uffef]++)"
)
_LITERAL = lazy_pattern(
    r"/|[\w:.]\\\w|^~|^\*?\.\w|\w\w\.\w|\w\.\w\w"  # A path or a file's name.
    r"|^--?\w|\w[_=@]\w|\$\{?\w"  # An option, a name in code or a variable.
    r"|\d[.:^*-]\d|\d[%+]|[€£¥+−]\d"  # A number with a sign, a unit or several parts.
)
_FENCE = lazy_pattern(r"(?<!`)`{3,}+(?=[\w-]*+[ \t\r]*+\n)")
_BARE_ARGUMENTS = {"*": "*", "*.": "*", ".": ".", "..": ".."}
_MAY_HOLD_LITERAL = lazy_pattern(r"[`/\\~_=@$\d]|\.\w|(?<!\w)-[\w-]| \.| \*(?![\w*])")
"""A quick test that lets most sentences skip the search for literals."""


@lru_cache(maxsize=CACHED_TEXTS)
def plain_wording(text: str) -> str:
    """Return the text in lower case, without emphasis, tags, struck-out words or contractions."""
    # Each step is skipped if the text lacks its signs, as most sentences do.
    if "~~" in text:
        text = _STRUCK.sub("", text)
    if "*" in text or "_" in text or "<" in text:
        pieces = _CODE.split(text)
        for index in range(0, len(pieces), 2):  # The odd pieces are inline code, which keeps its marks.
            pieces[index] = _without_marks(pieces[index])
        text = "".join(pieces)
    if not text.isascii():
        for curly, straight in _STRAIGHT_QUOTES.items():
            text = text.replace(curly, straight)
    text = " ".join(text.casefold().split())
    if "'" in text or "cannot" in text:
        text = _CONTRACTION.sub(lambda match: _EXPANDED[match[0]], text)
    return text


def _without_marks(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(" ", text)
    if "_" in text:
        return _EMPHASIS.sub("", text)
    return text.replace("*", "")


@lru_cache(maxsize=CACHED_TEXTS)
def own_wording(text: str) -> str:
    """Return the plain wording without what it quotes, because `say "I do not know"` forbids nothing."""
    return _QUOTED.sub("it", plain_wording(text))


def plain_words(text: str) -> tuple[str, ...]:
    """Return the words and numbers in lower case, with no symbols from code or paths."""
    wording = plain_wording(text)
    pattern = _ASCII_WORD if wording.isascii() else _WORD
    return tuple(pattern.findall(wording))


@lru_cache(maxsize=CACHED_TEXTS)
def words_of(text: str) -> tuple[str, ...]:
    """Return what stays the same when a text is re-wrapped, emboldened or re-punctuated.

    Code, paths, options and numbers are literals. They are kept exactly, as `rm -rf ./` is not `rm -rf /`.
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
        elif term in _BARE_ARGUMENTS and text.endswith(" ", 0, match.start()):
            literals = [_BARE_ARGUMENTS[term]]
        else:
            literals = [_without_punctuation(term)]
            if not _LITERAL.search(literals[0]):
                continue
        words += plain_words(text[position : match.start()])
        words += literals
        position = match.end()
    words += plain_words(text[position:])
    return tuple(words)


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
