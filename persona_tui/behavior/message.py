"""A user's message as tokens, with what the rules need to know about each token's context."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, compress

from persona_tui.behavior.builtin import word_list
from persona_tui.behavior.tokens import UNSPACED, ends_sentence, is_break, is_word, tokens

# A token's position. The start of the message is also the start of a clause, so a higher number includes
# the lower ones. They are plain numbers, as an enum is slower to compare for each token.
ANYWHERE = 0
CLAUSE_START = 1
MESSAGE_START = 2

_QUOTED = re.compile(r'```.*?(?:```|\Z)|`[^`\n]++`|(?<!\w)"[^"\n]++"|“[^“”\n]++”', re.DOTALL)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_CHARACTERS_PER_WORD = 1.5
_NEGATION_DISTANCE = 3


class TokenizedMessage:
    """`words`, `starts`, `ends`, `positions` and `is_sentence_end` each have one entry for each token."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.starts = array("q")
        self.ends = array("q")
        self.positions = bytearray()
        self.is_sentence_end = bytearray()
        lead_ins = word_list("lead-in")
        position = MESSAGE_START
        for word, start, end in tokens(text):
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)
            self.positions.append(position)
            is_end = ends_sentence(text, word, start)
            self.is_sentence_end.append(is_end)
            if is_break(word) and (is_end or word != "."):
                position = max(position, CLAUSE_START)
            elif position != ANYWHERE and word not in lead_ins and is_word(word):
                position = ANYWHERE

    @cached_property
    def length(self) -> int:
        """The number of words, estimated for scripts that have no spaces."""
        runs = _UNSPACED_RUN.findall(self.text)
        extra_words = sum(max(0, round(len(run) / _CHARACTERS_PER_WORD) - 1) for run in runs)
        return len(self.text.split()) + extra_words

    @cached_property
    def in_quotes(self) -> bytearray:
        """For each token, whether it is inside quotes or code. A wholly quoted message does not count."""
        flags = bytearray(len(self.words))
        for match in _QUOTED.finditer(self.text):
            first, last = self.token_range(*match.span())
            flags[first:last] = b"\1" * (last - first)
        if all(flags):
            return bytearray(len(flags))
        return flags

    @cached_property
    def in_question(self) -> bytearray:
        """For each token, whether it is inside a question, where a bare verb is not a command."""
        flags = bytearray(len(self.words))
        question_words = word_list("asker")
        openers = question_words | word_list("auxiliary")
        opener = None  # The index of the word that may start a question in this sentence.
        for index, word in enumerate([*self.words, "."]):
            if index == len(self.words) or self.is_sentence_end[index]:
                if opener is not None and (word[0] == "?" or self.words[opener] in question_words):
                    flags[opener:index] = b"\1" * (index - opener)
                opener = None
            elif opener is None and self.positions[index] != ANYWHERE and word in openers:
                opener = index
        return flags

    @cached_property
    def sentence_numbers(self) -> Sequence[int]:
        """For each token, how many sentences have ended before it."""
        return array("q", accumulate(self.is_sentence_end, initial=0))

    @cached_property
    def clause_starts(self) -> Sequence[int]:
        """The indexes of the tokens that start a clause."""
        return array("q", compress(range(len(self.words)), self.positions))

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """Convert a span of characters to a range of tokens."""
        return bisect_left(self.ends, start + 1), bisect_left(self.starts, end)

    def clause_ends_at(self, index: int) -> bool:
        if index == len(self.words):
            return True
        word = self.words[index]
        opens_quotation = word in '"“`'
        return not is_word(word) and not opens_quotation

    def is_negated(self, index: int) -> bool:
        """Whether a negator comes before this token, with at most a few skippable words between."""
        negators = word_list("negator")
        skipped = word_list("negation-carrier")
        for word in reversed(self.words[max(0, index - _NEGATION_DISTANCE) : index]):
            if word not in skipped:
                return word in negators
        return False


@lru_cache(maxsize=1)  # Tone, intent and urgency all read the same message.
def tokenize_message(text: str) -> TokenizedMessage:
    return TokenizedMessage(text)
