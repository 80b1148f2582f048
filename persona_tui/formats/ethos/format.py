"""An Ethos personality: a folder of SOUL.md, config.yaml and toolset.yaml."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.ethos import checks, fields, files
from persona_tui.formats.ethos.fields import FIELD_NAMED, FIELDS, KNOWN_TOOLS, USUAL_TOOLS, access_of
from persona_tui.formats.ethos.files import (
    BUNDLE,
    CONFIG,
    FILES,
    NO_TOOLS,
    SOUL,
    TOOLS,
    Config,
    File,
    trimmed,
)
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.formats.tools import Tools
from persona_tui.model.access import Access
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Value, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.limits import MAX_FILE_BYTES
from persona_tui.model.prompt import Part, Prompt

_ETHOS_KEY = re.compile(
    r"(?:fs_reach|skill_evolution|context_layering|context_engine_options|mcp_export|outbound_policy"
    r"|dreaming|decisions\.sites|skills\.global_ingest)\..+"
    r"|model\.(?:trivial|deep|dreaming)|voice\.(?:tts_voice|call_style)|display\.(?:emoji|avatar_url)"
    r"|budgetCapUsd|streamingTimeoutMs|evolution_approval_mode"
)
_OPERATOR_KEYS = ("apiKey", "personality")
"""The keys of Ethos's own settings, which are in a config.yaml of the same syntax."""
_BASTION_KEY = re.compile("^(?:bastion|base_weight):", re.MULTILINE)


class ParsedEthos(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.encoding = encoding
        self.files = files.files_in(text)
        self.soul, self.config_file, self.tools = (self.files.get(name, File(text)) for name in FILES)
        self.config = Config(self.config_file.text)
        self.entries = fields.entries_in_effect(self.config)
        values: dict[str, Value] = dict.fromkeys(FIELD_NAMED)
        spans = {PROSE: self.soul.span()} if SOUL in self.files else {}
        values[PROSE] = trimmed(self.soul.text)
        for name, entries in self.entries.items():
            values[name] = fields.read_value(FIELD_NAMED[name], entries)
            spans[name] = self.config_file.span(entries[0].line, entries[0].line)
        if TOOLS in self.files and (self.tools.text or encoding.of(TOOLS).bom):
            values[TOOLSET] = tuple(files.tools_in(self.tools.lines).values())
            spans[TOOLSET] = self.tools.span()
        self.values, self.spans = values, spans

    def write(self, changes: Values) -> "ParsedEthos":
        wanted = {name: _accepted(name, value) for name, value in changes.items()}
        wanted = {name: value for name, value in wanted.items() if value != self.values[name]}
        texts: dict[str, str | None] = {name: file.text for name, file in self.files.items()}
        if PROSE in wanted:
            texts[SOUL] = _with_prose(self.soul.text, str(wanted[PROSE]))
        if TOOLSET in wanted:
            names = wanted[TOOLSET]
            texts[TOOLS] = files.with_tools(self.tools.text, None if names is None else items_of(names))
        if in_config := {name: value for name, value in wanted.items() if name not in (PROSE, TOOLSET)}:
            texts[CONFIG] = fields.with_values(self.config, self.values, in_config)
        present = {name: text for name, text in texts.items() if text is not None}
        result = ParsedEthos(BUNDLE.join(present), self.encoding)
        self._verify(result, {**self.values, **wanted})
        return result

    def findings(self) -> Iterator[Finding]:
        errors = self._load_errors()
        yield from checks.file_findings(self.files, self.encoding, loads=not errors)
        yield from errors
        yield from checks.ConfigChecks(self.config_file, self.config).all()
        yield from checks.toolset_findings(self.tools, allows_all=self.values[TOOLSET] is None)

    def extras(self) -> Mapping[str, str]:
        config = self.config
        read = {entry.key for entries in self.entries.values() for entry in entries}
        keys = [key for key in config.last if key not in read]
        keys += [block.head.key for block in config.blocks if block.lines]
        ignored = (trimmed(config.lines[index]) for index in config.ignored_lines)
        toolset_lines = files.other_lines_in(self.tools.lines).values()
        return dict.fromkeys([*(f"{key}:" for key in keys), *ignored, *config.comments, *toolset_lines], "")

    def _load_errors(self) -> list[Finding]:
        return checks.load_errors(self.config_file, self.config)

    def _verify(self, result: "ParsedEthos", expected: Values) -> None:
        for name, value in result.values.items():
            if value != expected[name]:
                problem = f"Ethos would then read {name} as {value!r:.60}"
                raise InvalidValueError(problem, f"set that too, or fix {CONFIG} by hand")
        known = {error.message for error in self._load_errors()}
        for error in result._load_errors():
            if error.message not in known:
                raise InvalidValueError(*error.message.rsplit("; ", 1))


class _EthosLayout(FileLayout):
    def main_file(self, out: Path) -> Path:
        return out.with_name(SOUL) if out.name in FILES else out / SOUL


class EthosFormat(Format):
    name = runtime = "ethos"
    title = "an Ethos personality"
    label = "Ethos"
    layout: FileLayout = _EthosLayout(
        SOUL, other_folder_files=(TOOLS, CONFIG), collection="personalities", hidden_folders=(".ethos",)
    )
    tools = Tools(KNOWN_TOOLS, USUAL_TOOLS)
    export = ExportOption("{}/", "a folder of three files")
    bundle = BUNDLE
    fields = FIELDS
    language = "markdown"
    notes = dict.fromkeys(("Model", "Access", "Look"), "For Ethos. None of it is in the prompt.")
    caveat = "Ethos sends SOUL.md whole, along with its own context, such as memory and skills."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        if probe.path.name not in FILES:
            return False
        contents = {name: probe.content if name == probe.path.name else probe.sibling(name) for name in FILES}
        texts = {
            name: FileProbe(probe.path, content).text if len(content) <= MAX_FILE_BYTES else ""
            for name, content in contents.items()
            if content is not None
        }
        if not texts or _is_bastion(texts.get(SOUL, "")):
            return False
        if probe.path.parent.parent.name == cls.layout.collection or {SOUL, TOOLS} <= texts.keys():
            return True
        if CONFIG not in texts:
            return False
        config = Config(texts[CONFIG])
        if TOOLS in texts and (config.is_flat or files.is_plain_list(texts[TOOLS].split("\n"))):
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
        return () if fields.has_tiers(parsed.config) and state.values[fields.PROVIDER] else (MODEL,)

    def prompt(self, values: Values) -> Prompt:
        soul = trimmed(str(values[PROSE] or ""))
        return Prompt((Part(SOUL, soul, PROSE),) if soul else ())


def _accepted(name: str, value: Value) -> Value:
    """Validate a value, and trim it as Ethos would."""
    if name == PROSE:
        return trimmed(str(FIELD_NAMED[name].accept(value or "")))
    value = FIELD_NAMED[name].accept(value)
    return fields.as_read(name, tuple(map(trimmed, value)) if isinstance(value, tuple) else value)


def _with_prose(text: str, prose: str) -> str:
    old = trimmed(text)
    return text.replace(old, prose, 1) if old else prose + (text or "\n")


def _is_bastion(soul: str) -> bool:
    return soul.startswith("---") and bool(_BASTION_KEY.search(soul.partition("\n---")[0]))


def _is_personality_config(config: Config, *, beside_soul: bool) -> bool:
    keys = config.last.keys()
    if not keys.isdisjoint(_OPERATOR_KEYS):
        return False
    if any(map(_ETHOS_KEY.fullmatch, keys)):
        return config.is_flat or beside_soul
    is_described = "name" in keys and ("description" in keys or all(map(fields.field_with_key, keys)))
    return is_described and config.is_flat and beside_soul
