"""Noema's structured personality: a mind seed, the body of its API's PUT, or the bare object."""

import json
import re
from collections.abc import Mapping
from typing import Any

from persona_tui.formats.base import Format
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.json_probe import object_in, object_text
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.noema.fields import FIELDS, LISTED_NAME, PERSONALITY_PATHS, SCHEMA, SLUG
from persona_tui.formats.noema.parsing import ParsedNoema
from persona_tui.model.blocks import PROFILE
from persona_tui.model.brief import brief
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.limits import MAX_JSON_BYTES
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import PersonaConfig, persona_of
from persona_tui.model.prompt import Part, Prompt
from persona_tui.model.slugs import slug_of
from persona_tui.syntax.json_tree import Keys

_DISPLAY_NAME = "profile.display_name"
_SCHEMA_PREFIX = SCHEMA.rstrip("0123456789")
_NOEMA_KEYS = "change_note|novelty_preference|humour_style|ask_follow_ups|cite_uncertainty|notify_proactively"
# Noema's schema, or a key that only Noema has. It identifies a file whose JSON is broken.
_SIGN_OF_NOEMA = lazy_pattern(rf'"schema"\s*+:\s*+"{re.escape(_SCHEMA_PREFIX)}|"(?:{_NOEMA_KEYS})"\s*+:')
_NEW_PERSONA: Values = {field.name: field.default for field in PROFILE if field.default is not None}
"""The values that Noema gives a new persona. The common profile fields have the same defaults."""


class NoemaFormat(Format):
    name = "noema"
    runtime = "noema"
    title = "a Noema personality"
    label = "Noema"
    key_facts = "persona_tui.formats.noema.key_facts:MIND"
    layout = FileLayout("persona.json", patterns=("*.json",), file_limit=MAX_JSON_BYTES)
    export = ExportOption("{}.noema.json", "JSON with the profile")
    fields = FIELDS
    language = "json"
    notes = {"Profile": "A field that is not set shows what Noema takes it as."}
    caveat = "The profile, in Noema's order but in our words. Noema sets it within prompts of its own."
    text_limit = MAX_JSON_BYTES

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        text = object_text(probe)
        if '"identity"' not in text and "mind-seed" not in text:
            return False
        root = object_in(text)
        if root is None:
            return probe.suffix == ".json" and bool(_SIGN_OF_NOEMA.search(text))
        return str(root.get("schema")).startswith(_SCHEMA_PREFIX) or _holds_personality(root)

    def read(self, text: str, encoding: Encoding) -> ParsedNoema:
        return ParsedNoema(text, encoding, FIELDS)

    def default_text(self) -> str:
        return json.dumps({"schema": SCHEMA, "personality": {"identity": {"name": ""}}}, indent=2) + "\n"

    def persona(self, values: Values) -> PersonaConfig:
        """Return the persona, with Noema's value for each absent field whose common default differs."""
        filled = dict(values)
        for field in FIELDS:
            if values[field.name] is None and field.default != _NEW_PERSONA.get(field.name):
                filled[field.name] = "" if field.default is None else field.default
        return persona_of(FIELDS, filled)

    def prompt(self, values: Values) -> Prompt:
        persona = self.persona(values)
        parts = [Part(line.title, line.text, line.field) for line in brief(persona)]
        if description := persona.identity_description.strip():
            # The line with the name, if there is one, comes first.
            name_lines = [part for part in parts if part.field == _DISPLAY_NAME]
            parts.insert(len(name_lines), Part("Identity", description, PROSE))
        return Prompt(tuple(parts))

    def required(self, values: Values) -> Values:
        name = str(values.get("name") or "").strip()
        if not name:
            raise PersonaError("a Noema personality must have a name", "give the persona one")
        defaults = {SLUG: slug_of(name), LISTED_NAME: values.get(_DISPLAY_NAME) or name, **_NEW_PERSONA}
        return {field: value for field, value in defaults.items() if values.get(field) is None}


def _holds_personality(root: Mapping[str, Any]) -> bool:
    """Return whether most of its keys are Noema's. Other programs use `identity` and `traits` too."""
    is_bare = "identity" in root
    personality = root if is_bare else root.get("personality")
    if not isinstance(personality, dict) or not isinstance(personality.get("identity"), dict):
        return False
    paths: set[Keys] = set()
    for key, value in personality.items():
        if isinstance(value, dict):
            paths.update((key, inner_key) for inner_key in value)
        else:
            paths.add((key,))
    known_paths = paths & set(PERSONALITY_PATHS.values())
    if is_bare and all(path[0] == "identity" for path in known_paths):
        return False
    return len(known_paths) > len(paths) / 2
