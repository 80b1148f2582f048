"""Wrapping a YAML scalar's new text as its old text was wrapped, so that a small edit is a small diff."""

import re

from persona_tui.model.sequences import matches

_FOLD_WIDTH = 100


def rewrapped(text: str, old_source: str, margin: str) -> str:
    """Break `text` where `old_source` was broken, and where a line gets too long. `margin` is the break."""
    old_lines = [line.split() for line in old_source.strip().split("\n")]
    if len(old_lines) == 1:
        return text
    words = text.split(" ")
    line_starts = _line_starts(old_lines, words)
    longest_old_line = max(len(" ".join(line)) for line in old_lines)
    max_width = max(_FOLD_WIDTH, longest_old_line)

    pieces = [words[0]]
    width = len(words[0])
    for index in range(1, len(words)):
        word = words[index]
        wants_break = index in line_starts or width + len(word) > max_width
        # A break beside another space or a real line break would change the text.
        can_break = word not in ("", "\n") and words[index - 1] not in ("", "\n")
        if wants_break and can_break:
            pieces += [margin, word]
            width = len(word)
        elif word == "\n":
            pieces += [" ", word]
            width = len(word)
        else:
            pieces += [" ", word]
            width += 1 + len(word)
    return "".join(pieces)


def folded(text: str, old_source: str) -> str:
    """Wrap `text` for a style in which YAML reads one line break as a space. A real break gets another."""
    # Real breaks become words of their own, and NUL stands for the breaks that wrapping adds.
    wrapped = rewrapped(text.replace("\n", " \n "), old_source, "\0")
    with_real_breaks = re.sub(r"(?: \n )+", lambda run: "\n" * (run[0].count("\n") + 1), wrapped)
    return with_real_breaks.replace("\0", "\n")


def indented(body: str, margin: str) -> str:
    """Put `margin` before each line. An empty line gets only a line break."""
    pieces = []
    for line in body.split("\n"):
        if line:
            pieces.append(margin + line)
        else:
            pieces.append("\n")
    return "".join(pieces)


def _line_starts(old_lines: list[list[str]], words: list[str]) -> set[int]:
    """Return the indexes of the new words that should start a line."""
    old_words = list(old_lines[0])
    old_starts = set()
    for line in old_lines[1:]:
        old_starts.add(len(old_words))
        old_words += line
    new_index_of = dict(matches(old_words, words))
    starts = set()
    for old_start in old_starts:
        if old_start in new_index_of:
            starts.add(new_index_of[old_start])
        elif old_start - 1 in new_index_of:
            # The line's first word is gone, so break after the word that ended the line above.
            starts.add(new_index_of[old_start - 1] + 1)
    return starts
