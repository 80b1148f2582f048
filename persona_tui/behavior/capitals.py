"""Whether the word that a lead-in leaves at the start of a sentence may take a capital."""

import re

from persona_tui.behavior import builtin

_FIRST_WORDS = re.compile(r"([^\W\d_]{1,40}+)(['’][a-z]{1,2})?(?![\w/=(]|[.:-]\w)[*_]{0,3} ?([a-z]{0,9})")
_ENGLISH_ENDING = re.compile(r"[a-z]{3,}(?:ing|tions?|sions?|ments?|ness|ity|ly|ed|ous|ful|ance|ence|ism)")


def takes_capital(text: str, start: int, limit: int) -> bool:
    """Only an ordinary word does: the name of a program, such as `iptables`, must keep its case."""
    match = _FIRST_WORDS.match(text, start, limit)
    if not match:
        return False
    word, contraction, following = match.groups()
    if not word.islower() or word[0].upper().lower() != word[0]:
        return False
    named = builtin.vocabulary().named
    if word in named("program") and not contraction:
        return following in named("object")
    return not word.isascii() or word in named("ordinary") or _ENGLISH_ENDING.fullmatch(word) is not None
