"""Words drawn with box characters, for an audience."""

# The large letters are three rows high. A dot stands for a blank.
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_LARGE_LETTERS = (
    "┏━┓ ┳━┓ ┏━╸ ┳━┓ ┏━╸ ┏━╸ ┏━╸ ╻.╻ ╺┳╸ ..╻ ╻┏╸ ╻.. ┏┳┓ ┏┓╻ ┏━┓ ┏━┓ ┏━┓ ┏━┓ ┏━╸ ╺┳╸ ╻.╻ ╻.╻ ╻.╻ ╻.╻ ╻.╻ ╺━┓",
    "┣━┫ ┣━┫ ┃.. ┃.┃ ┣╸. ┣╸. ┃╺┓ ┣━┫ .┃. ..┃ ┣┻┓ ┃.. ┃┃┃ ┃┗┫ ┃.┃ ┣━┛ ┃╻┃ ┣┳┛ ┗━┓ .┃. ┃.┃ ┃┏┛ ┃╻┃ ┏╋┛ ┗┳┛ ┏━┛",
    "╹.╹ ┻━┛ ┗━╸ ┻━┛ ┗━╸ ╹.. ┗━┛ ╹.╹ ╺┻╸ ┗━┛ ╹.╹ ┗━╸ ╹.╹ ╹.╹ ┗━┛ ╹.. ┗╋┛ ╹┗╸ ╺━┛ .╹. ┗━┛ ┗┛. ┗┻┛ ╹.╹ .╹. ┗━╸",
)
_OPEN_TO_THE_RIGHT = "┏┗━┳┻┣╋╺"
_OPEN_BELOW = "┏┓┃┳┣┫╋╻"


def large(word: str, is_doubled: bool = False) -> list[str]:
    """Return the rows that draw a word: three, or five if it is doubled."""
    rows = []
    for alphabet_row in _LARGE_LETTERS:
        shapes = dict(zip(_ALPHABET, alphabet_row.split(), strict=True))
        letters = [shapes.get(letter, "...").replace(".", " ") for letter in word]
        if is_doubled:
            letters = [_widened(letter) for letter in letters]
        rows.append(" ".join(letters))
    if not is_doubled:
        return rows
    top, middle, bottom = rows
    return [top, _strokes_below(top), middle, _strokes_below(middle), bottom]


def _widened(letter_row: str) -> str:
    widened = ""
    for character in letter_row:
        widened += character + ("━" if character in _OPEN_TO_THE_RIGHT else " ")
    return widened[:-1]


def _strokes_below(row: str) -> str:
    return "".join("┃" if character in _OPEN_BELOW else " " for character in row)
