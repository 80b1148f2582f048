"""An Ethos personality's parsed files, through which its fields are read and written."""

from collections.abc import Iterator, Mapping

from persona_tui.formats.ethos import config_values, toolset
from persona_tui.formats.ethos.config import Config, ConfigBlock
from persona_tui.formats.ethos.config_checks import ConfigChecks
from persona_tui.formats.ethos.fields import FIELD_NAMED
from persona_tui.formats.ethos.file_checks import file_findings
from persona_tui.formats.ethos.files import BUNDLE, CONFIG, SOUL, TOOLS, EthosFile, files_in
from persona_tui.formats.ethos.lines import trimmed
from persona_tui.formats.ethos.load_errors import LoadError, load_errors
from persona_tui.formats.ethos.toolset_checks import toolset_findings
from persona_tui.formats.parsed_text import ParsedText
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import PROSE, TOOLSET, Value, Values, items_of
from persona_tui.model.findings import Finding
from persona_tui.model.key_data import KeyData, plain_data


class ParsedEthos(ParsedText):
    def __init__(self, text: str, encoding: Encoding) -> None:
        self.text = text
        self.encoding = encoding
        self.files = files_in(text)
        absent_file = EthosFile(text)
        self.soul_file = self.files.get(SOUL, absent_file)
        self.config_file = self.files.get(CONFIG, absent_file)
        self.tools_file = self.files.get(TOOLS, absent_file)
        self.config = Config(self.config_file.text)
        self.entries_by_field = config_values.entries_in_effect(self.config)

        values: dict[str, Value] = dict.fromkeys(FIELD_NAMED)
        spans = {}
        values[PROSE] = trimmed(self.soul_file.text)
        if SOUL in self.files:
            spans[PROSE] = self.soul_file.span()
        for name, entries in self.entries_by_field.items():
            values[name] = config_values.read_value(FIELD_NAMED[name], entries)
            spans[name] = self.config_file.span(entries[0].line, entries[0].line)
        # Only a missing or empty file allows every tool. One with just a byte order mark is not empty.
        if TOOLS in self.files and (self.tools_file.text or encoding.of(TOOLS).bom):
            values[TOOLSET] = tuple(toolset.tools_in(self.tools_file.lines).values())
            spans[TOOLSET] = self.tools_file.span()
        self.values = values
        self.spans = spans

    def write(self, changes: Values) -> "ParsedEthos":
        changed = {}
        for name, value in changes.items():
            accepted = _accepted(name, value)
            if accepted != self.values[name]:
                changed[name] = accepted
        result = ParsedEthos(BUNDLE.join(self._texts_with(changed)), self.encoding)
        self._verify(result, expected={**self.values, **changed})
        return result

    def findings(self) -> Iterator[Finding]:
        errors = self._load_errors()
        yield from file_findings(self.files, self.encoding, loads=not errors)
        for error in errors:
            message = f"{error.problem}; {error.hint}"
            yield self.config_file.finding(error.rule, error.line, message, error.field, error.fix)
        yield from ConfigChecks(self.config_file, self.config).findings()
        yield from toolset_findings(self.tools_file, allows_all=self.values[TOOLSET] is None)

    def key_data(self) -> KeyData:
        keys: KeyData = {key: entry.value for key, entry in self.config.last.items()}
        for block in self.config.blocks:
            keys[block.head.key] = self._block_data(block) or keys.get(block.head.key)
        for name, field in FIELD_NAMED.items():
            if field.guard:  # These lists are split as Ethos splits them.
                value = self.values[name]
                keys[field.aliases[0]] = None if value is None else plain_data(value)
        return keys

    def doubts(self) -> Iterator[str]:
        if "\r" in self.config_file.text or self.encoding.of(CONFIG).newline != "\n":
            yield f"{CONFIG} has Windows line endings, so Ethos skips its keys"
        if self.encoding.of(CONFIG).bom:
            yield f"{CONFIG} starts with a byte order mark, so Ethos skips its first line"
        for index in self.config.ignored_lines:
            yield f"Ethos skips this line: {trimmed(self.config.lines[index])}"
        if "toolset" in self.config.last:
            yield f"Ethos skips this line: toolset: {self.config.value('toolset')}"

    def _block_data(self, block: ConfigBlock) -> KeyData:
        """Return each key directly under a block, with the lines under it as they are indented."""
        key_at_line = {entry.line: entry for entry in self.config.children(block)}
        texts: dict[str, str] = {}
        key = ""
        for index in block.lines:
            if index in key_at_line:
                key = key_at_line[index].key
                texts[key] = key_at_line[index].value
            else:
                texts[key] = f"{texts.get(key, '')}\n{self.config.lines[index]}"
        return dict(texts)

    def extras(self) -> Mapping[str, str]:
        config = self.config
        used_keys: set[str] = set()
        for entries in self.entries_by_field.values():
            used_keys.update(entry.key for entry in entries)
        extras = [f"{key}:" for key in config.last if key not in used_keys]
        extras += [f"{block.head.key}:" for block in config.blocks if block.lines]
        extras += [trimmed(config.lines[index]) for index in config.ignored_lines]
        extras += config.comments
        extras += toolset.other_lines_in(self.tools_file.lines).values()
        return dict.fromkeys(extras, "")

    def _texts_with(self, changes: Values) -> dict[str, str]:
        """Return the text of each file that there is after the changes."""
        texts = {name: file.text for name, file in self.files.items()}
        if PROSE in changes:
            texts[SOUL] = _with_prose(self.soul_file.text, str(changes[PROSE]))
        if TOOLSET in changes:
            if changes[TOOLSET] is None:
                toolset.check_deletable(self.tools_file.lines)
                texts.pop(TOOLS, None)
            else:
                texts[TOOLS] = toolset.with_tools(self.tools_file.text, items_of(changes[TOOLSET]))
        config_changes = {name: value for name, value in changes.items() if name not in (PROSE, TOOLSET)}
        if config_changes:
            texts[CONFIG] = config_values.with_values(self.config, self.values, config_changes)
        return texts

    def _load_errors(self) -> list[LoadError]:
        return load_errors(self.config_file, self.config)

    def _verify(self, result: "ParsedEthos", expected: Values) -> None:
        """Raise if Ethos would read other values from the result, or would have a new reason to refuse it."""
        for name, value in result.values.items():
            if value != expected[name]:
                problem = f"Ethos would then read {name} as {value!r:.60}"
                raise InvalidValueError(problem, f"set that too, or fix {CONFIG} by hand")
        old_causes = {error.cause for error in self._load_errors()}
        for error in result._load_errors():
            if error.cause not in old_causes:
                raise InvalidValueError(error.problem, error.hint)


def _accepted(name: str, value: Value) -> Value:
    """Validate a value, and trim it as Ethos would."""
    field = FIELD_NAMED[name]
    if name == PROSE:
        return trimmed(str(field.accept(value or "")))
    value = field.accept(value)
    if isinstance(value, tuple):
        value = tuple(trimmed(item) for item in value)
    return config_values.unset_if_no_paths(name, value)


def _with_prose(soul: str, prose: str) -> str:
    """Return SOUL.md with other prose and the same space around it."""
    if old_prose := trimmed(soul):
        return soul.replace(old_prose, prose, 1)
    return prose + (soul or "\n")
