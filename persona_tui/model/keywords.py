"""Advice on the keywords that route a message to a persona."""

import json

NO_KEYWORDS = "with no keywords it is chosen by meaning alone, which is less exact"

_SHORTEST_KEYWORD = 3
_FIRST_CJK_CHARACTER = "\u2e80"
# English and Portuguese.
_STOPWORDS = frozenset(
    """
    about above after again against all also and any are because been before being below between both
    but can could did does doing down during each few for from further had has have having her here hers
    herself him himself his how into its itself just more most myself nor not now off once only other
    our ours out over own same she should some such than that the their theirs them then there these
    they this those through too under until very was were what when where which while who whom why will
    with would yes you your yours ainda aos aquela aquele aquilo até com como das dela dele depois dos
    ela elas ele eles entre era essa essas esse esses esta está estão estas este estes estou foi for
    foram isso isto lhe mais mas mesmo meu meus minha minhas muito não nao nas nem nos nós nossa nosso
    num numa onde para pela pelas pelo pelos por porque pra qual quando que quem são sao sem ser seu
    seus sim sobre sou sua suas também tem têm tenho ter teu tua uma umas uns você vocês voce
    """.split()  # noqa: SIM905
)


def why_generic(keyword: str) -> str:
    """Return why a keyword would match too many messages, or "" if it would not."""
    word = keyword.strip().casefold()
    if word in _STOPWORDS:
        return "is a very common word"
    # One or two Chinese or Japanese characters make a whole word.
    has_cjk = any(character >= _FIRST_CJK_CHARACTER for character in word)
    if len(word) < _SHORTEST_KEYWORD and not has_cjk:
        return "has under three letters"
    return ""


def generic_keyword_comment(keyword: str) -> str:
    """Return the YAML comment that silences the warning about a generic keyword."""
    spelling = json.dumps(keyword, ensure_ascii=not keyword.isprintable())
    return f"# Warning: the keyword {spelling} is generic, and was kept on purpose."
