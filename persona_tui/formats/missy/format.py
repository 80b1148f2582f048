"""The format of a Missy persona."""

import re
from contextlib import suppress

from persona_tui.formats.base import Format
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.missy.parsing import ParsedMissy
from persona_tui.model.blocks import TEMPLATE_NAME
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.persona import COMMON_FIELDS, DEFAULTS
from persona_tui.model.slugs import slug_of
from persona_tui.syntax.yaml_splice import splice
from persona_tui.syntax.yaml_tree import parse

_MISSY_ONLY_KEYS = "identity_description|personality_traits|behavioral_tendencies|response_style_rules"
_MISSY_ONLY_LINE = lazy_pattern(f"^(?:{_MISSY_ONLY_KEYS}):", re.MULTILINE)
_LIKELY_LINE = lazy_pattern(r"^(?:tone|boundaries):", re.MULTILINE | re.IGNORECASE)
_OTHER_VALID_KEYS = "name|version|template|profile|routing|capabilities|presentation"
# At the top level, any other key or a list item.
_FOREIGN_LINE = lazy_pattern(rf"^(?!(?:{_OTHER_VALID_KEYS}):)[\w-]+:\s|^-\s", re.MULTILINE | re.IGNORECASE)
_GENERIC_FIELDS = {"name", "version", TEMPLATE_NAME}
"""Many kinds of YAML file have these, so they are no sign of a persona."""


class _MissyLayout(FileLayout):
    def folder_slug(self, folder_name: str) -> str:
        return slug_of(folder_name)

    def default_slug(self, file_name: str, folder_name: str) -> str:
        return "persona"


class MissyFormat(Format):
    name = runtime = "missy"
    title = "a Missy persona"
    label = "Missy"
    key_facts = "persona_tui.formats.missy.key_facts:PERSONA"
    layout: FileLayout = _MissyLayout(
        "persona.yaml",
        patterns=("*.yaml", "*.yml"),
        is_name_conclusive=True,
        hidden_folders=(".missy",),
        home_file=".missy/persona.yaml",
        is_private=True,
    )
    has_bookkeeping = True
    has_defaults = True
    is_shaped = True
    export = ExportOption("{}.yaml", "persona.yaml, which holds the most")
    fields = COMMON_FIELDS
    language = "yaml"
    caveat = "This is our wording of the fields. Missy's own prompt differs."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.path.name == cls.layout.file_name:
            return True
        is_yaml = cls.layout.matches(probe.path.name)
        if (is_yaml or probe.suffix == ".txt") and _MISSY_ONLY_LINE.search(probe.text):
            return True
        # Other runtimes' personas have a config.yaml, which may well set a tone.
        return is_yaml and probe.path.stem != "config" and bool(_LIKELY_LINE.search(probe.text))

    @classmethod
    def may_be(cls, probe: FileProbe) -> bool:
        """Accept a file that has Missy's keys or no others, even if it is broken."""
        text = probe.text
        if cls.recognises(probe) or _MISSY_ONLY_LINE.search(text):
            return True
        is_yaml = cls.layout.matches(probe.path.name)
        if is_yaml and _LIKELY_LINE.search(text):
            return True
        if len(text) <= MAX_FILE_BYTES:
            with suppress(PersonaError):
                parsed = ParsedMissy(text, Encoding(), parse(text))
                has_no_other_keys = not parsed.unknown and probe.suffix != ".json"
                return has_no_other_keys or bool(parsed.spans.keys() - _GENERIC_FIELDS)
        # It cannot be parsed, so go by its lines.
        return is_yaml and not _FOREIGN_LINE.search(text)

    def read(self, text: str, encoding: Encoding) -> ParsedMissy:
        return ParsedMissy(text, encoding, parse(text))

    def default_text(self) -> str:
        text, _ = splice("", None, {"version": 1, **DEFAULTS})
        return text
