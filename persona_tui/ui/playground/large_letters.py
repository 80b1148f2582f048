"""Words drawn with solid blocks, for an audience."""

# Each letter is five pixels high. A "#" is a pixel that is drawn.
_FONT = {
    "abcdefghijklm": (
        ".#.  ##.  ###  ##.  ###  ###  ####  #.#  ###  ..#  #.#  #..  #...#",
        "#.#  #.#  #..  #.#  #..  #..  #...  #.#  .#.  ..#  #.#  #..  ##.##",
        "###  ##.  #..  #.#  ##.  ##.  #.##  ###  .#.  ..#  ##.  #..  #.#.#",
        "#.#  #.#  #..  #.#  #..  #..  #..#  #.#  .#.  #.#  #.#  #..  #...#",
        "#.#  ##.  ###  ##.  ###  #..  ####  #.#  ###  ###  #.#  ###  #...#",
    ),
    "nopqrstuvwxyz": (
        "#..#  ###  ###  ###.  ##.  ###  ###  #.#  #.#  #...#  #.#  #.#  ###",
        "##.#  #.#  #.#  #.#.  #.#  #..  .#.  #.#  #.#  #...#  #.#  #.#  ..#",
        "#.##  #.#  ###  #.#.  ##.  ###  .#.  #.#  #.#  #.#.#  .#.  .#.  .#.",
        "#..#  #.#  #..  #.#.  #.#  ..#  .#.  #.#  #.#  ##.##  #.#  .#.  #..",
        "#..#  ###  #..  ####  #.#  ###  .#.  ###  .#.  #...#  #.#  .#.  ###",
    ),
}
_BLANK = ["..."] * 5
_HALF_BLOCKS = {"##": "█", "#.": "▀", ".#": "▄", "..": " "}  # By the upper and the lower pixel.


def large(word: str, is_doubled: bool = False) -> list[str]:
    """Return the rows that draw a word: three, or five if it is doubled."""
    letters = [_pixels_of(letter) for letter in word]
    pixel_rows = []
    for index in range(len(_BLANK)):
        pixel_rows.append(".".join(letter[index] for letter in letters))
    if is_doubled:
        return [row.replace("#", "██").replace(".", "  ") for row in pixel_rows]
    pixel_rows.append("." * len(pixel_rows[0]))
    rows = []
    for upper_row, lower_row in zip(pixel_rows[::2], pixel_rows[1::2], strict=True):
        pairs = zip(upper_row, lower_row, strict=True)
        rows.append("".join(_HALF_BLOCKS[upper + lower] for upper, lower in pairs))
    return rows


def large_width(word: str, is_doubled: bool = False) -> int:
    return len(large(word, is_doubled)[0])


def _pixels_of(letter: str) -> list[str]:
    for letters, rows in _FONT.items():
        if letter in letters:
            return [row.split()[letters.index(letter)] for row in rows]
    return _BLANK
