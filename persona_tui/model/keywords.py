"""Keywords that would match nearly every message, and the comment that says one was kept on purpose."""

import json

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
NO_KEYWORDS = "with no keywords it is chosen by meaning alone, which is less exact"


def why_generic(keyword: str) -> str:
    """Empty for a keyword that is fine."""
    word = keyword.strip().casefold()
    if word in _STOPWORDS:
        return "is a very common word"
    # One or two Chinese or Japanese characters make a whole word.
    return "has under three letters" if len(word) < 3 and all(c < "\u2e80" for c in word) else ""


def acceptance(keyword: str) -> str:
    spelling = json.dumps(keyword, ensure_ascii=not keyword.isprintable())
    return f"# Warning: the keyword {spelling} is generic, and was kept on purpose."
