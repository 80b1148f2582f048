"""Reading the words around a filler phrase, to tell when it must stay."""

from itertools import pairwise

from persona_tui.behavior.builtin import CUSTOM_FILLER, Filler, FillerPlace, vocabulary, word_list
from persona_tui.behavior.phrases import MAX_PHRASE_LENGTH
from persona_tui.behavior.spans import skip_space
from persona_tui.behavior.tokens import Token, ends_sentence, is_break, is_word, tokens
from persona_tui.model.patterns import lazy_pattern

MAX_FILLER_LENGTH = MAX_PHRASE_LENGTH + 100

_LOOKAHEAD_WORDS = 16
_LOOKAHEAD_CHARACTERS = 200
_MAX_LIST_ITEM_WORDS = 4
_MAX_TOPIC_WORDS = 28

_BRACKETED = lazy_pattern(r"\([^()]*+\)")
_CONNECTIVE_PHRASE = lazy_pattern(
    r"(?:that (?:being )?said|having said that|with that said|even so|then again|on the other hand|in fact"
    r"|(?:as|so) long as|(?:just|only|even) (?:not|if|when|do not)|that is why"
    # After these, the words before were the answer to a question about language.
    r"|(?:that|this|it) is (?:how you (?:would )?say|what it means|spelled|spelt"
    r"|the (?:\w+ ){0,2}(?:translation|phrase|word|tense|participle))) "
)
_DEFINING_WORDS = frozenset(["like", "unlike", "as", "which", "also", "meaning", "a", "an"])


def has_content(filler: Filler, phrase: tuple[str, ...], topic: tuple[str, ...]) -> bool:
    """Whether a sentence that is worded like a filler also says something that the reader needs."""
    if _describes_a_thing(phrase):
        return True
    if filler.place is FillerPlace.CLOSING:
        words = phrase + topic
        if _is_closing_of_note(words):
            return True
        if any(word[0].isdigit() or word in word_list("caveat") for word in words):
            return True
        # "Shall I write it in C or Go?" asks for a choice, but "... or add more tests?" only offers more.
        if "or" in topic and word_list("more").isdisjoint(words):
            return True
    if not topic:
        return False
    banned = vocabulary().slot("|".join(["<caveat>", *filler.unless])).words or frozenset()
    return len(topic) > _MAX_TOPIC_WORDS or not banned.isdisjoint(topic) or _has_second_clause(topic)


def _describes_a_thing(phrase: tuple[str, ...]) -> bool:
    """Whether praise can be literal, as in "That is a strong connection", said of a network."""
    if not phrase or phrase[-1] not in word_list("also-a-thing"):
        return False
    return phrase[0] in ("that", "this", "those", "these") and word_list("gushing").isdisjoint(phrase)


def _is_closing_of_note(words: tuple[str, ...]) -> bool:
    """Whether these words end a notice or a letter far more often than a reply."""
    return "patience" in words or words[-3:] == ("hearing", "from", "you")


def _has_second_clause(topic: tuple[str, ...]) -> bool:
    """Whether a topic runs on, as in "with the move, the van is booked" or "with it and check the logs"."""
    if any(first == "and" and second in word_list("verb") for first, second in pairwise(topic)):
        return True
    outside_brackets = _BRACKETED.sub("", " ".join(topic))
    after_commas = outside_brackets.replace("e.g . ,", "e.g").split(",")[1:]
    parts = [part.split() for part in after_commas]
    is_list = len(parts) > 1 and parts[-1][:1] in (["and"], ["or"])
    for words in parts:
        is_item = is_list and len(words) <= _MAX_LIST_ITEM_WORDS
        adds_to_offer = words[:2] == ["and", "i"] or not word_list("for-example").isdisjoint(words[:1])
        if not is_item and not adds_to_offer:
            return True
    return False


def rest_of_sentence(text: str, start: int, limit: int) -> list[str]:
    """Return the next few tokens, up to the end of the sentence."""
    limit = min(limit, start + MAX_FILLER_LENGTH)
    words: list[str] = []
    for word, offset, _ in tokens(text, start, limit):
        if word == "\n":
            continue
        if ends_sentence(text, word, offset) or len(words) == _LOOKAHEAD_WORDS:
            break
        if word != ".":
            words.append(word)
    return words


def is_removable(lead_in: Filler, following: list[str], has_pause: bool) -> bool:
    """Whether the words after a lead-in make a sentence without it."""
    if not following or is_break(following[0]):
        return False
    first = following[0]
    if lead_in is CUSTOM_FILLER:
        return has_pause
    if lead_in.place is FillerPlace.ANYWHERE and _is_narration(following):
        return False
    if lead_in.before:
        is_expected = first in lead_in.before or " ".join(following[:2]) in lead_in.before
        return is_expected and (has_pause or first == "i")
    if lead_in.place is FillerPlace.OPENING and (_discusses_opener(following) or _is_address(following)):
        return False
    # In "Of course, Ada." and "Sure, if you have root." the lead-in is the answer.
    if first in word_list("conditional"):
        return has_pause and "," in following
    has_clause = len(following) > 1 and not is_break(following[1])
    return has_pause and has_clause and first not in word_list("dependent")


def _is_narration(following: list[str]) -> bool:
    """Whether a character speaks: "As an AI, I had never seen the sea". A disclaimer is in the present."""
    if len(following) < 2 or following[0] != "i":
        return False
    verb = following[1]
    return verb in ("had", "knew", "felt", "thought", "never") or (verb.endswith("ed") and verb != "need")


def _is_address(following: list[str]) -> bool:
    """Whether the words after an opener only address the reader, as in "Sure, my friend!"."""
    clause = []
    for word in following:
        if is_break(word):
            break
        clause.append(word)
    return len(clause) <= _MAX_LIST_ITEM_WORDS and clause[-1] in word_list("addressee")


def _discusses_opener(following: list[str]) -> bool:
    """Whether the words after an opener are about it, as in "Okay, OK and O.K. are all accepted"."""
    is_about_words = not word_list("about-words").isdisjoint(following)
    if is_about_words and following[0] in _DEFINING_WORDS:
        # "Certainly, like surely, is an adverb."
        resumes = any(mark == "," and word in ("is", "means") for mark, word in pairwise(following))
        if resumes or not word_list("about-words").isdisjoint(following[1:2]):
            return True
    for length, word in enumerate(following[: _MAX_LIST_ITEM_WORDS + 1]):
        if word in ("and", "or", ",") and length:
            return is_about_words or (length == 1 and following[0] in word_list("reply-word"))
        if word in word_list("auxiliary") or not is_word(word):
            break
    return False


def continues_previous_sentence(text: str, start: int) -> bool:
    """Whether the sentence after `start` needs the one before it, as "But back up first" does."""
    ahead = _tokens_ahead(text, skip_space(text, start))
    words = [word for word, _, _ in ahead]
    if not words:
        return False
    if words[0] in word_list("connective") or _CONNECTIVE_PHRASE.match(" ".join(words)):
        return True
    # A condition with no main clause reaches its full stop before any comma.
    if words[0] in word_list("conditional"):
        for word, offset, _ in ahead:
            if word in ",:" or ends_sentence(text, word, offset):
                return word in (".", "!")
    return False


def _tokens_ahead(text: str, start: int) -> list[Token]:
    """Return the next few tokens, after any opening emphasis or bracket."""
    ahead: list[Token] = []
    for token in tokens(text, start, start + _LOOKAHEAD_CHARACTERS):
        word, _, _ = token
        if not ahead and word[0] in "*_(":
            continue
        ahead.append(token)
        if len(ahead) == _LOOKAHEAD_WORDS:
            break
    return ahead
