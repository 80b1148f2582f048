"""Noema's structured personality: a mind seed, the body of its API's PUT, or the bare object."""

import json
import re
from collections.abc import Mapping
from typing import Any

from persona_tui.formats.base import Clue, Format
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.json_text.sniffing import object_in, object_text
from persona_tui.formats.noema.fields import FIELDS, LISTED_NAME, PLACES, SLUG
from persona_tui.formats.noema.reading import SCHEMA, NoemaReading
from persona_tui.model.assigning import persona_of
from persona_tui.model.blocks import PROFILE
from persona_tui.model.brief import brief
from persona_tui.model.config import PersonaConfig
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.slugs import slug_of

__all__ = ["recognise", "variant"]

_ANY_SCHEMA = SCHEMA.rstrip("0123456789")
_OWN_KEYS = "change_note|novelty_preference|humour_style|ask_follow_ups|cite_uncertainty|notify_proactively"
_BROKEN = re.compile(rf'"schema"\s*+:\s*+"{re.escape(_ANY_SCHEMA)}|"(?:{_OWN_KEYS})"\s*+:')


class NoemaFormat(Format):
    name = "noema"
    title = "a Noema personality"
    language = "json"
    fields = FIELDS
    file_name = "persona.json"
    notes = {"Profile": "A field that is not set shows what Noema takes it as."}
    caveat = "The brief, in Noema's order but in our words. Noema sets it within prompts of its own."
    text_limit = file_limit = MAX_JSON_BYTES

    def read(self, text: str, form: TextForm) -> NoemaReading:
        return NoemaReading(text, form, FIELDS)

    def default_text(self) -> str:
        return json.dumps({"schema": SCHEMA, "personality": {"identity": {"name": ""}}}, indent=2) + "\n"

    def persona(self, values: Values) -> PersonaConfig:
        """What is absent is spelt out wherever the native default would say otherwise."""
        differing = (field for field in FIELDS if field.default != _NEW.get(field.name))
        absent = {f.name: "" if f.default is None else f.default for f in differing if values[f.name] is None}
        return persona_of(FIELDS, {**values, **absent})

    def prompt(self, values: Values) -> Prompt:
        persona = self.persona(values)
        parts = [Part(line.title, line.text, line.field) for line in brief(persona)]
        if description := persona.identity_description.strip():
            after_name = sum(part.field == "profile.display_name" for part in parts)
            parts.insert(after_name, Part("Identity", description, PROSE))
        return Prompt(tuple(parts))

    def required(self, values: Values) -> Values:
        if not (name := str(values.get("name") or "").strip()):
            raise PersonaError("a Noema personality must have a name", "give the persona one")
        usual = {SLUG: slug_of(name), LISTED_NAME: values.get("profile.display_name") or name, **_NEW}
        return {field: value for field, value in usual.items() if values.get(field) is None}


_NEW: Values = {field.name: field.default for field in PROFILE if field.default is not None}
"""What Noema gives a new persona. The native profile has the same defaults."""
NOEMA = NoemaFormat()


def recognise(clue: Clue) -> Format | None:
    text = object_text(clue)
    if '"identity"' not in text and "mind-seed" not in text:
        return None
    if (root := object_in(text)) is None:
        return NOEMA if clue.suffix == ".json" and _BROKEN.search(text) else None
    return NOEMA if str(root.get("schema")).startswith(_ANY_SCHEMA) or _holds_personality(root) else None


def variant(clue: Clue) -> Format:
    return NOEMA


def _holds_personality(root: Mapping[str, Any]) -> bool:
    """Other programs have an `identity` and `traits` too, so most of its keys must be Noema's."""
    personality = root if "identity" in root else root.get("personality")
    if not (isinstance(personality, dict) and isinstance(personality.get("identity"), dict)):
        return False
    places = {
        keys
        for key, inner in personality.items()
        for keys in ([(key, leaf) for leaf in inner] if isinstance(inner, dict) else [(key,)])
    }
    known = places & set(PLACES.values())
    is_sure = personality is not root or any(keys[0] != "identity" for keys in known)
    return is_sure and 2 * len(known) > len(places)
