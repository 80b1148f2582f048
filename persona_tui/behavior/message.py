"""A user's message as tokens, with what the rules need to know about each token's context."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, compress

from persona_tui.behavior.builtin import word_list
from persona_tui.behavior.shapes import find_shape
from persona_tui.behavior.tokens import UNSPACED, ends_sentence, is_break, is_word, tokens
from persona_tui.model.patterns import lazy_pattern

# A token's position. The start of the message is also the start of a clause, so a higher number includes
# the lower ones. They are plain numbers, as an enum is slower to compare for each token.
ANYWHERE = 0
CLAUSE_START = 1
MESSAGE_START = 2

_QUOTED_PATTERNS = (
    r"```(?s:.*?)(?:```|\Z)",
    r"`[^`\n]++`",
    r'(?<!\w)"[^"\n]++"',
    r"“[^“”\n]++”",
    r"(?<!\S)'\w[^'\n]{0,80}+'(?!\w)",
    # Code and output are often pasted with no fence, so these go by the look of a line.
    r"^(?:\t| {4})[ \t]*+(?![-*•]|\d++[.)] ).++",  # Indented, and not an item of a list.
    r"^(?:[$>] |>>> |//|#include|#define|def |\[?\d[\d/-]{5,9}+[ T]\d++:\d).++",  # A prompt, code or a time.
    r"^.++(?:(?<=[{};])|(?<=[{};]\r))",
)
_QUOTED = lazy_pattern("|".join(_QUOTED_PATTERNS), re.MULTILINE)
_UNSPACED_RUN = lazy_pattern(f"[{UNSPACED}]+")
_CHARACTERS_PER_WORD = 1.5
_NEGATION_DISTANCE = 3
_MAX_ORDER_LENGTH = 16  # tokens
_MAX_VERB_POSITION = 4  # As in "could you please translate".


class TokenizedMessage:
    """`words`, `starts`, `ends`, `positions` and `is_sentence_end` each have one entry for each token."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.starts = array("q")
        self.ends = array("q")
        self.positions = bytearray()
        self.is_sentence_end = bytearray()
        self._shape_ranges: dict[str, list[tuple[int, int]]] = {}
        lead_ins = word_list("lead-in")
        position = MESSAGE_START
        for word, start, end in tokens(text):
            self.words.append(word)
            self.starts.append(start)
            self.ends.append(end)
            self.positions.append(position)
            is_mark = not word.isalnum()
            is_end = is_mark and ends_sentence(text, word, start)
            self.is_sentence_end.append(is_end)
            if is_mark and is_break(word) and (is_end or word != "."):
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
        """For each token, whether it is quoted or pasted. A wholly quoted message does not count."""
        flags = bytearray(len(self.words))
        for match in _QUOTED.finditer(self.text):
            first, last = self.token_range(*match.span())
            flags[first:last] = b"\1" * (last - first)
        start = self._supplied_text_start()
        flags[start:] = b"\1" * (len(flags) - start)
        if all(flags):
            return bytearray(len(flags))
        return flags

    def _supplied_text_start(self) -> int:
        """Return where the text begins after "Translate this:" or the like, or else the message's end."""
        opening = self.words[:_MAX_ORDER_LENGTH]
        if ":" in opening:
            colon = opening.index(":")
            is_spaced = self.text[self.ends[colon] : self.ends[colon] + 1].isspace()  # Not a time or a URL.
            if is_spaced and not word_list("text-verb").isdisjoint(opening[: min(colon, _MAX_VERB_POSITION)]):
                return colon + 1
        return len(self.words)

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
        """For each token, how many sentences have ended before it. What follows "but" counts as a new one."""
        is_end = [ends or word == "but" for word, ends in zip(self.words, self.is_sentence_end, strict=True)]
        return array("q", accumulate(is_end, initial=0))

    @cached_property
    def clause_starts(self) -> Sequence[int]:
        """The indexes of the tokens that start a clause."""
        return array("q", compress(range(len(self.words)), self.positions))

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """Convert a span of characters to a range of tokens."""
        return bisect_left(self.ends, start + 1), bisect_left(self.starts, end)

    def shape_ranges(self, shape: str) -> list[tuple[int, int]]:
        """Return the token ranges that have a shape. They are kept, as tone and intent share shapes."""
        if shape not in self._shape_ranges:
            self._shape_ranges[shape] = [self.token_range(*span) for span in find_shape(shape, self.text)]
        return self._shape_ranges[shape]

    def clause_ends_at(self, index: int) -> bool:
        if index == len(self.words):
            return True
        word = self.words[index]
        opens_quotation = word in '"“`'
        return word in word_list("tag") or not (is_word(word) or opens_quotation)

    def sentence_ends_at(self, index: int) -> bool:
        return index == len(self.words) or bool(self.is_sentence_end[index])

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
