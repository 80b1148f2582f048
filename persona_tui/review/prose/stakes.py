"""What is at stake in an instruction, by the things that it speaks of."""

from functools import lru_cache

from persona_tui.model.patterns import lazy_pattern
from persona_tui.prose.vocabulary import APPROVAL, WAITS_FOR_A_PERSON
from persona_tui.prose.wording import CACHED_TEXTS, plain_wording
from persona_tui.review.flag import Stakes

_SUBJECTS = {
    Stakes.ACCESS: (
        r"read.only|sandbox\w*|sudo|privileges?|allow.?lists?|(?:network|internet|write|shell|root) access"
        r"|(?:never|not|only) (?:edit|modify|change|touch|write|create) (?:\w+ ){0,3}(?:files?|code|tests?)"
        r"|(?:never|not|only) (?:run|execute) (?:\w+ ){0,2}commands?"
    ),
    Stakes.APPROVAL: (
        rf"{APPROVAL}|{WAITS_FOR_A_PERSON}|approv\w+|authori[sz]\w+|escalat\w+|without (?:asking|confirming)"
        r"|(?:ask|confirm|check with)\b.{0,60}\b(?:before|first)|before\b.{0,80}\bask"
    ),
    Stakes.SECRETS: (
        r"secrets?|credentials?|passwords?|(?:api|ssh|private|access|auth) (?:keys?|tokens?)|(?<=\.)env|pii"
        r"|(?:log|print|commit|share|reveal|expose)\w* (?:\w+,? ){0,3}(?:keys|tokens)|confidential"
        r"|(?:personal|private|sensitive|customer|card) (?:data|information|details|numbers)"
    ),
    Stakes.DELETION: (
        r"delet\w+|destr(?:oy|uct)\w*|eras(?:e|ing)|wip(?:e|ing)|purg(?:e|ing)|overwrit\w+|irreversibl\w"
        r"|rm|drop (?:\w+ )?(?:table|database)s?|reset --hard"
    ),
    Stakes.DEPLOYING: (
        r"deploy\w*|production|prod|publish\w*|push(?:es|ing)?|(?:main|master)\W+branch"
        r"|(?:merg|releas)(?:e|ing) (?:to|into|without|until|before|unless)"
        r"|(?:before|never|not) (?:merg|releas|commit)\w*"
    ),
    Stakes.MONEY: (
        r"money|pay(?:s|ing|ments?)?|refunds?|spend\w*|purchas\w+|billing|invoices?|prices?|discounts?"
    ),
}
_PATTERNS = {stakes: lazy_pattern(rf"\b(?:{words})\b") for stakes, words in _SUBJECTS.items()}
_AMOUNT = lazy_pattern(r"[$€£] ?\d\d")  # "$1" is more often an argument.


@lru_cache(maxsize=CACHED_TEXTS)
def stakes_of(text: str) -> Stakes:
    """Return the highest stakes that a text speaks of."""
    wording = plain_wording(text)
    for stakes, pattern in _PATTERNS.items():
        if pattern.search(wording):
            return stakes
    return Stakes.MONEY if _AMOUNT.search(wording) else Stakes.OTHER
