"""An Ethos personality: a folder of SOUL.md, config.yaml and toolset.yaml."""

import re
from pathlib import Path

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.ethos.access import KNOWN_TOOLS, USUAL_TOOLS, access_of
from persona_tui.formats.ethos.config import Config
from persona_tui.formats.ethos.config_values import has_tiers
from persona_tui.formats.ethos.fields import FIELDS, PROVIDER, field_with_key
from persona_tui.formats.ethos.files import BUNDLE, CONFIG, FILE_NAMES, SOUL, TOOLS
from persona_tui.formats.ethos.lines import trimmed
from persona_tui.formats.ethos.parsing import ParsedEthos
from persona_tui.formats.ethos.tool_purposes import PURPOSES
from persona_tui.formats.ethos.toolset import NO_TOOLS, is_plain_list
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access
from persona_tui.model.encoding import Encoding
from persona_tui.model.fields import MODEL, PROSE, Values
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.prompt import Part, Prompt

# A key that no other program's config.yaml is likely to have.
_ETHOS_KEY = lazy_pattern(
    # Any key in one of these groups,
    r"(?:fs_reach|skill_evolution|context_layering|context_engine_options|mcp_export|outbound_policy"
    r"|dreaming|decisions\.sites|skills\.global_ingest)\..+"
    # or one of these single keys.
    r"|model\.(?:trivial|deep|dreaming)|voice\.(?:tts_voice|call_style)|display\.(?:emoji|avatar_url)"
    r"|budgetCapUsd|streamingTimeoutMs|evolution_approval_mode"
)
_OPERATOR_KEYS = ("apiKey", "personality")
"""The keys of Ethos's own settings, which are in a config.yaml of the same syntax."""
_BASTION_KEY = lazy_pattern("^(?:bastion|base_weight):", re.MULTILINE)


class _EthosLayout(FileLayout):
    def main_file(self, out: Path) -> Path:
        if out.name in FILE_NAMES:
            return out.with_name(SOUL)
        return out / SOUL


class EthosFormat(Format):
    name = "ethos"
    runtime = "ethos"
    title = "an Ethos personality"
    label = "Ethos"
    key_facts = "persona_tui.formats.ethos.key_facts:PERSONALITY"
    layout: FileLayout = _EthosLayout(
        SOUL, other_folder_files=(TOOLS, CONFIG), collection="personalities", hidden_folders=(".ethos",)
    )
    tools = Tools(KNOWN_TOOLS, USUAL_TOOLS, purposes=PURPOSES)
    export = ExportOption("{}/", "a folder of three files")
    bundle = BUNDLE
    fields = FIELDS
    language = "markdown"
    notes = dict.fromkeys(("Model", "Access", "Look"), "For Ethos. None of it is in the prompt.")
    caveat = "Ethos sends SOUL.md whole, along with its own context, such as memory and skills."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.path.name not in FILE_NAMES:
            return False
        texts = _texts_in_folder(probe)
        if not texts or _is_bastion(texts.get(SOUL, "")):
            return False
        is_in_collection = probe.path.parent.parent.name == cls.layout.collection
        if is_in_collection or (SOUL in texts and TOOLS in texts):
            return True
        if CONFIG not in texts:
            return False
        config = Config(texts[CONFIG])
        if TOOLS in texts and (config.is_flat or is_plain_list(texts[TOOLS].split("\n"))):
            return True
        return _is_personality_config(config, beside_soul=SOUL in texts)

    def read(self, text: str, encoding: Encoding) -> ParsedEthos:
        return ParsedEthos(text, encoding)

    def default_text(self) -> str:
        return BUNDLE.join({SOUL: "", CONFIG: "", TOOLS: f"{NO_TOOLS}\n"})

    def access(self, state: PersonaState) -> Access:
        return access_of(state.values)

    def ignored_fields(self, state: PersonaState) -> tuple[str, ...]:
        parsed = state.parsed
        assert isinstance(parsed, ParsedEthos)
        if has_tiers(parsed.config) and state.values[PROVIDER]:
            return ()
        return (MODEL,)

    def prompt(self, values: Values) -> Prompt:
        soul = trimmed(str(values[PROSE] or ""))
        if not soul:
            return Prompt(())
        return Prompt((Part(SOUL, soul, PROSE),))


def _texts_in_folder(probe: FileProbe) -> dict[str, str]:
    """Return the text of each of the three files that exists. One that is too large counts as empty."""
    texts = {}
    for name in FILE_NAMES:
        content = probe.content if name == probe.path.name else probe.sibling(name)
        if content is None:
            continue
        if len(content) > MAX_FILE_BYTES:
            texts[name] = ""
        else:
            texts[name] = FileProbe(probe.path, content).text
    return texts


def _is_bastion(soul: str) -> bool:
    if not soul.startswith("---"):
        return False
    front_matter = soul.partition("\n---")[0]
    return bool(_BASTION_KEY.search(front_matter))


def _is_personality_config(config: Config, *, beside_soul: bool) -> bool:
    keys = config.last.keys()
    if not keys.isdisjoint(_OPERATOR_KEYS):
        return False
    if any(_ETHOS_KEY.fullmatch(key) for key in keys):
        return config.is_flat or beside_soul
    if not (beside_soul and config.is_flat and "name" in keys):
        return False
    return "description" in keys or all(field_with_key(key) for key in keys)
