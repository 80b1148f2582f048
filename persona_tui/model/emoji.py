"""Recognising a single emoji, which may be made of several code points."""

from persona_tui.model.patterns import lazy_pattern

_PICTOGRAPH = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23ff\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001f1e5\U0001f200-\U0001faff]"
)
_VARIATION_SELECTOR = "[\ufe0e\ufe0f]"
_SKIN_TONE = "[\U0001f3fb-\U0001f3ff]"
_TAGS = "[\U000e0020-\U000e007f]{0,8}"  # They spell a region, as in the flag of Scotland.
_JOINER = "\u200d"
_ELEMENT = f"{_PICTOGRAPH}{_VARIATION_SELECTOR}?{_SKIN_TONE}?{_TAGS}"
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_KEYCAP = "[0-9#*]\ufe0f?\u20e3"
_EMOJI = lazy_pattern(f"{_FLAG}|{_KEYCAP}|{_ELEMENT}(?:{_JOINER}{_ELEMENT}){{0,4}}")


def is_one_emoji(text: str) -> bool:
    return _EMOJI.fullmatch(text) is not None
