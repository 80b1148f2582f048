"""Finding the Latin key that shares its place on the keyboard with a letter of another script."""

from textual.keys import key_to_character

_LAST_LATIN_LETTER = "\u024f"
_LATIN_ROWS = "qwertyuiop[] asdfghjkl;' zxcvbnm,."
# Each is in the order of `_LATIN_ROWS`. An underscore stands for a key with no letter of its own.
_LAYOUTS = {
    "Russian": "йцукенгшщзхъ фывапролджэ ячсмитьбю",
    "Ukrainian": "___________ї _і________є _________",
    "Belarusian": "________ў___ ___________ _________",
    "Serbian": "љњ_________ђ ______ј___ћ _џ_______",
    "Greek": "_ςερτυθιοπ__ ασδφγηξκλ__ ζχψωβνμ__",
    "Hebrew": "__קראטוןםפ__ שדגכעיחלךף_ זסבהנמצתץ",
    "Arabic": "ضصثقفغعهخحجد شسيبلاتنمكط ئءؤر_ىةوز",
    "Persian": "___________چ __ی______کگ _________",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ__ ㅁㄴㅇㄹㅎㅗㅓㅏㅣ__ ㅋㅌㅊㅍㅠㅜㅡ__",
    "Thai": "ๆไำพะัีรนยบล ฟหกดเ้่าสวง ผปแอิืทมใ",
}
_KEY_NAMES = {"]": "right_square_bracket", "[": "left_square_bracket", "/": "slash"}


def _usual_places() -> dict[str, str]:
    places = {}
    for letters in _LAYOUTS.values():
        for letter, latin in zip(letters, _LATIN_ROWS, strict=True):
            if letter > _LAST_LATIN_LETTER:
                places[letter] = latin
    return places


_latin_by_letter = _usual_places()


def note_place(letter: str, latin: str) -> None:
    """Take the terminal's word for where a letter is. This covers the layouts that are not listed."""
    if letter > _LAST_LATIN_LETTER:
        _latin_by_letter[letter] = latin


def latin_key(key: str) -> str:
    """Return `ctrl+s` for `ctrl+ы`, and `G` for `П`. Any other key is returned as it is."""
    modifiers, plus, name = key.rpartition("+")
    letter = key_to_character(name) or ""
    latin = _latin_by_letter.get(letter.lower())
    if latin is None:
        return key
    if letter.isupper():
        latin = latin.upper()
    return modifiers + plus + _KEY_NAMES.get(latin, latin)
