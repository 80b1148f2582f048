"""The English words that forbid, oblige, negate or soften. Flags, lint and edits all take them from here.

The patterns are for text from `plain_wording`: lower case, with "don't" spelled "do not".
The strings are parts for larger patterns, and have no word boundaries of their own.
"""

import re

from persona_tui.model.patterns import lazy_pattern


def any_of(*patterns: str) -> re.Pattern[str]:
    """Join patterns that never start inside a word. A search can then skip most places at once."""
    return lazy_pattern(rf"(?!\B[a-z])(?:{'|'.join(patterns)})")


CLAUSE_START = r"(?:^\W*|[.,:;!?(|—–→] ?| - |\b(?:and|but|so|then|please) )"
AGENT = r"(?:i|you|we|the (?:agent|assistant)|this agent|\{\{char\}\}) (?:also |absolutely |just |simply )?"
"""The agent as the subject of a sentence, and the space after it."""

MUST = r"(?:must|shall)"
DUTY_MODAL = rf"(?:{MUST}|should|ought)"
"""With "not", these forbid whatever the subject is."""
PLAIN_MODAL = r"(?:will|may|can|does)"
"""With "not", these forbid only if the subject is the agent. "It will not work" is a fact."""
MODAL = rf"(?:{DUTY_MODAL}|{PLAIN_MODAL}|do)"
BANNED = r"(?:forbidden|prohibited|banned|off.limits|not (?:allowed|permitted))"
REFUSE = r"(?:avoid|refuse|refrain)"
UNDER_NO_CIRCUMSTANCES = r"(?:under no circumstances?|at no (?:time|point))"
BAN_SIGN = r"[❌🚫⛔✗]"
MANDATORY = r"(?:mandatory|non.negotiables?)"
OBLIGING_WORD = rf"(?:always|{MUST}|{MANDATORY})"
APPROVAL = r"(?:approval|permission|confirmation|consent|authori[sz]ation|sign-off|go-ahead)"
_PERSON = r"(?:user|owner|maintainer|human|person|operator|customer|reviewer|author|manager|lead|me)s?"
WAITS_FOR_A_PERSON = (
    rf"(?:(?:wait|pause|stop|hold)s? (?:\w+ )?(?:for|until|till)|awaits?) (?:[\w'-]+ ){{0,3}}"
    rf"(?:{_PERSON}|{APPROVAL}|answers?|yes)"
)

PROHIBITION = (
    rf"(?:(?:{MODAL} )?never|{MODAL} not|(?:is|are|am) (?:strictly )?{BANNED}|{REFUSE}"
    rf"|{UNDER_NO_CIRCUMSTANCES}(?: {MODAL} (?:you|i|we))?)"
    r"(?: ever)?(?: to| from)?"
)
"""What forbids the verb after it, as in "shall not push" and "are forbidden from pushing"."""
OBLIGATION = rf"(?:(?:{MODAL} )?always|{MUST}|(?:have|has|need|(?:is|are|am) required) to)"
"""What demands the verb after it, as in "always push". Try PROHIBITION first, as this matches "must not"."""

NEGATION = any_of(
    rf"\b(?:never|not|no|none|nothing|nobody|neither|{REFUSE}s?|{BANNED})\b",
    r"\b(?:decline|reject|stay (?:out|away)|rather than|instead of)\b",
    BAN_SIGN,
)
STRONG_WORD = any_of(
    rf"\b(?:never|{OBLIGING_WORD}|{BANNED}|refuse|refrain|block)\b",
    rf"\b(?:{PLAIN_MODAL}|do|is|are|am) not\b",
    r"\b(?:no|none|nothing|nobody|neither)\b",
    r"\b(?:requir(?:ed|es?)|(?:have|has|needs?) to|make sure|be sure|ensure|every time|without fail)\b",
    r"\b(?:only(?!\))|solely|exclusively|confine|restrict|stick to|keep to|exact(?:ly)?|verbatim)\b",
)
"""Words that leave the agent no choice."""
SOFT_WORD = lazy_pattern(r"\b(?:should|avoid|ought|discouraged|minimi[sz]e|limit|warn)\b")
"""Words that still instruct, but less firmly than a strong word."""
HEDGE = any_of(
    r"\b(?:try(?: not)? to|tries to|aim(?: not)? to|strive to|attempt to|do (?:your|my) best|best.effort)\b",
    r"\b(?:prefer(?:s|ably|red)?|ideally|consider|optional(?:ly)?)\b",
    r"\b(?:recommended|encouraged|suggested|advisable|good idea|best (?:not )?to|discretion)\b",
    r"\b(?:generally|usually|typically|normally|mostly|mainly|primarily)\b",
    r"\b(?:often|sometimes|occasionally|rarely|seldom|sparingly)\b",
    r"\b(?:by default|in general|in most cases|as a rule|tend(?: not)? to|would rather|nice to)\b",
    r"\b(?:where|when|whenever|if|as far as|as much as) (?:at all )?"
    r"(?:possible|practical|feasible|convenient)\b",
    r"\b(?:where|when|if|as) "
    r"(?:appropriate|reasonable|time (?:allows|permits)|(?:you|i) (?:can|like|wish|see fit))\b",
    r"\b(?:you|i|it) (?:may|might|could)\b(?! (?:not|never|only))",
)
"""Words that make an instruction optional."""
EXCEPTION = any_of(
    r"\b(?:unless|except(?:ing|ions?)?|other than|apart from|aside from|save for|barring|excluding)\b",
    r"\b(?:exempt|provided that|as long as|so long as|(?<!even )(?<!as )(?:al)?though)\b",
    r"\baside[.)]",
)
UNIVERSAL = lazy_pattern(r"\b(?:all|any|every|each|anything|everything|anyone|everyone|anywhere|whatever)\b")
CONDITION = any_of(
    r"\b(?:if|when|whenever|while|unless|until|except|during|before|after|otherwise|then|for)\b",
    r"\b(?:mode|phase|step|stage|case)\b",
)
