"""Bastion's `personas/<slug>/SOUL.md`, in the shape of its loader, of its persona engine, or both."""

from datetime import datetime
from pathlib import Path

from persona_tui.formats.base import Format
from persona_tui.formats.bastion.fields import BLOCK, DEFAULT_TIER, FIELDS, KEYS, TIER
from persona_tui.formats.bastion.parsing import ParsedBastion
from persona_tui.formats.bastion.roster import UserFile
from persona_tui.formats.bastion.skills import updated_skills_file
from persona_tui.formats.body import body_prompt
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.workspace_files import WorkspaceFiles
from persona_tui.model.blocks import (
    BASE_WEIGHT,
    CREATED_AT,
    CURRENT_WEIGHT,
    DEFAULT_WEIGHT,
    DOMAINS,
    KEYWORDS,
    SECTION_NOTES,
    SKILLS,
)
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import Value, Values, items_of
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Prompt
from persona_tui.model.slugs import slug_of
from persona_tui.syntax.front_matter_layout import EMPTY, Dialect, find_layout

# A key within braces, as in `{name: a, "bastion": b}`.
_FLOW_KEY = lazy_pattern(r"""[{,]\s*+["']?(\w++)["']?\s*+:""")
_NOT_IN_PROMPT = "For Bastion. None of it is in the prompt."


class _BastionLayout(FileLayout):
    def main_file(self, out: Path) -> Path:
        if out.suffix:
            return out
        return out / self.file_name


class BastionFormat(Format):
    name = "bastion"
    runtime = "bastion"
    title = "a Bastion persona"
    label = "Bastion"
    key_facts = "persona_tui.formats.bastion.key_facts:PERSONA"
    layout: FileLayout = _BastionLayout(
        "SOUL.md", patterns=("*.md",), other_folder_files=("soul.md",), private_files=(UserFile.file_name,)
    )
    workspace = WorkspaceFiles(UserFile, {"skills.json": updated_skills_file})
    export = ExportOption("personas/{}/SOUL.md", "SOUL.md with routing")
    fields = FIELDS
    language = "markdown"
    notes = {
        "Purpose": _NOT_IN_PROMPT,
        "Routing": SECTION_NOTES["Routing"],
        "Access": _NOT_IN_PROMPT,
    }

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.suffix != ".md":
            return False
        layout = find_layout(probe.text, Dialect.STRICT)
        front_matter = probe.text[layout.start : layout.end]
        keys = set(layout.top_keys)
        if front_matter.lstrip().startswith("{"):
            keys = set(_FLOW_KEY.findall(front_matter))
        if probe.path.name.lower() == cls.layout.file_name.lower():
            return BLOCK in keys or "base_weight" in keys
        # Another name needs more evidence: a page about a bastion host is not a persona.
        has_loader_shape = BLOCK in keys and TIER in front_matter
        has_engine_shape = "base_weight" in keys and "trigger_keywords" in keys
        return has_loader_shape or has_engine_shape

    def read(self, text: str, encoding: Encoding) -> ParsedBastion:
        return ParsedBastion(text, encoding, KEYS)

    def default_text(self) -> str:
        return EMPTY

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)

    def name_scope(self, path: Path) -> Path | None:
        grandparent = path.parent.parent
        if grandparent.name == self.layout.collection:
            return grandparent
        return None

    def required(self, values: Values) -> Values:
        name = str(values.get("name") or values.get("slug") or "persona")
        weight = values.get(BASE_WEIGHT)
        if weight is None:
            weight = DEFAULT_WEIGHT
        defaults: dict[str, Value] = {
            "name": name,
            "slug": slug_of(name),
            TIER: DEFAULT_TIER,
            BASE_WEIGHT: weight,
            CREATED_AT: datetime.now().astimezone().isoformat(timespec="seconds"),
            DOMAINS: (),
            KEYWORDS: (),
            SKILLS: (),
        }
        if domains := items_of(values.get(DOMAINS)):
            defaults["description"] = f"Helps with {', '.join(domains)}."
        missing = {field: value for field, value in defaults.items() if values.get(field) in (None, "")}
        return missing | {CURRENT_WEIGHT: weight}
