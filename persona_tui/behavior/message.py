"""A user's message, split once for the three kinds of rule that read it."""

import re
from array import array
from bisect import bisect_left
from functools import cached_property, lru_cache

from persona_tui.behavior import builtin
from persona_tui.behavior.words import SENTENCE_ENDS, UNSPACED, is_break, is_word, tokens

INSIDE, CLAUSE_START, OPENING = range(3)

_QUOTED = re.compile(r'```.*?(?:```|\Z)|`[^`\n]++`|(?<!\w)"[^"\n]++"|“[^“”\n]++”', re.DOTALL)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_CHARACTERS_A_WORD = 1.5
_NEGATION_REACH = 3


class Message:
    """The lists run in step, with an entry for each word or mark."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.starts = array("q")
        self.ends = array("q")
        self.positions = bytearray()
        lead_ins = builtin.vocabulary().named("lead-in")
        position = OPENING
        for word, start, end in tokens(text):
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)
            self.positions.append(position)
            if is_break(word):
                position = position or CLAUSE_START
            elif position and word not in lead_ins and is_word(word):
                position = INSIDE

    @cached_property
    def length(self) -> int:
        """Words between spaces, with an estimate for scripts that have no spaces."""
        runs = _UNSPACED_RUN.findall(self.text)
        return len(self.text.split()) + sum(max(0, round(len(run) / _CHARACTERS_A_WORD) - 1) for run in runs)

    @cached_property
    def quoted(self) -> bytearray:
        """Marks what stands in quotes or code, where words are mentioned rather than meant."""
        marks = bytearray(len(self.words))
        for match in _QUOTED.finditer(self.text):
            first, last = self.between(*match.span())
            marks[first:last] = b"\1" * (last - first)
        return marks if 0 in marks else bytearray(len(marks))

    @cached_property
    def asked(self) -> bytearray:
        """Marks each question, in whose later clauses a bare verb is not an order."""
        marks = bytearray(len(self.words))
        askers, auxiliaries = map(builtin.vocabulary().named, ("asker", "auxiliary"))
        first = None
        for index, word in enumerate([*self.words, "."]):
            if word[0] in SENTENCE_ENDS:
                if first is not None and (word[0] == "?" or self.words[first] in askers):
                    marks[first:index] = b"\1" * (index - first)
                first = None
            elif first is None and self.positions[index] and (word in askers or word in auxiliaries):
                first = index
        return marks

    def between(self, start: int, end: int) -> tuple[int, int]:
        """The range of the words in a span of the text."""
        return bisect_left(self.ends, start + 1), bisect_left(self.starts, end)

    def ends_clause(self, index: int) -> bool:
        """Whether nothing of the clause is left from `index` on."""
        return index == len(self.words) or not (is_word(self.words[index]) or self.words[index] in '"“`')

    def is_negated(self, index: int) -> bool:
        negators = builtin.vocabulary().named("negator")
        carriers = builtin.vocabulary().named("negation-carrier")
        for word in reversed(self.words[max(0, index - _NEGATION_REACH) : index]):
            if word not in carriers:
                return word in negators
        return False


@lru_cache(maxsize=1)
def read_message(text: str) -> Message:
    return Message(text)
