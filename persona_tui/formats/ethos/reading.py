"""Reading a personality's files as Ethos does, and writing values back into them."""

from collections.abc import Iterator, Mapping

from persona_tui.formats import bundle
from persona_tui.formats.base import Finding, Reading
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.ethos.config import Config
from persona_tui.formats.ethos.config_traps import ConfigTraps
from persona_tui.formats.ethos.fields import FIELD_NAMED
from persona_tui.formats.ethos.file_traps import file_findings
from persona_tui.formats.ethos.files import CONFIG, FILES, SOUL, TOOLS, File, files_in, trimmed
from persona_tui.formats.ethos.loading import load_errors
from persona_tui.formats.ethos.toolset import remarks_in, tools_in, toolset_findings, with_tools
from persona_tui.formats.ethos.values import entries_in_effect, read_value, with_values
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import PROSE, TOOLSET, Value, Values, items_of


class EthosReading(Reading):
    def __init__(self, text: str, form: TextForm) -> None:
        self.text = text
        self.form = form
        self.files = files_in(text)
        self.soul, self.config_file, self.tools = (self.files.get(name, File(text)) for name in FILES)
        self.config = Config(self.config_file.text)
        self.entries = entries_in_effect(self.config)
        values: dict[str, Value] = dict.fromkeys(FIELD_NAMED)
        spans = {PROSE: self.soul.span()} if SOUL in self.files else {}
        values[PROSE] = trimmed(self.soul.text)
        for name, entries in self.entries.items():
            values[name] = read_value(FIELD_NAMED[name], entries)
            spans[name] = self.config_file.span(entries[0].line, entries[0].line)
        if TOOLS in self.files and (self.tools.text or form.of(TOOLS).mark):
            values[TOOLSET] = tuple(tools_in(self.tools.lines).values())
            spans[TOOLSET] = self.tools.span()
        self.values, self.spans = values, spans

    def write(self, changes: Values) -> "EthosReading":
        wanted = {name: _tidied(name, value) for name, value in changes.items()}
        wanted = {name: value for name, value in wanted.items() if value != self.values[name]}
        texts: dict[str, str | None] = {name: file.text for name, file in self.files.items()}
        if PROSE in wanted:
            texts[SOUL] = _with_prose(self.soul.text, str(wanted[PROSE]))
        if TOOLSET in wanted:
            names = wanted[TOOLSET]
            texts[TOOLS] = with_tools(self.tools.text, None if names is None else items_of(names))
        if keyed := {name: value for name, value in wanted.items() if name not in (PROSE, TOOLSET)}:
            texts[CONFIG] = with_values(self.config, self.values, keyed)
        present = {name: text for name, text in texts.items() if text is not None}
        result = EthosReading(bundle.join(present, FILES), self.form)
        self._verify(result, {**self.values, **wanted})
        return result

    def findings(self) -> Iterator[Finding]:
        yield from file_findings(self.files, self.form)
        yield from self._load_errors()
        yield from ConfigTraps(self.config_file, self.config).all()
        yield from toolset_findings(self.tools, allows_all=self.values[TOOLSET] is None)

    def extras(self) -> Mapping[str, str]:
        config = self.config
        read = {entry.key for entries in self.entries.values() for entry in entries}
        keys = [key for key in config.last if key not in read]
        keys += [block.head.key for block in config.blocks if block.lines]
        strays = (trimmed(config.lines[index]) for index in config.strays)
        remarks = remarks_in(self.tools.lines).values()
        return dict.fromkeys([*(f"{key}:" for key in keys), *strays, *config.comments, *remarks], "")

    def _load_errors(self) -> list[Finding]:
        return load_errors(self.config_file, self.config)

    def _verify(self, result: "EthosReading", expected: Values) -> None:
        for name, value in result.values.items():
            if value != expected[name]:
                problem = f"Ethos would then read {name} as {value!r:.60}"
                raise InvalidValueError(problem, f"set that too, or mend {CONFIG} by hand")
        known = {error.message for error in self._load_errors()}
        for error in result._load_errors():
            if error.message not in known:
                raise InvalidValueError(*error.message.rsplit("; ", 1))


def _tidied(name: str, value: Value) -> Value:
    """Checked, and without the edges that Ethos would trim."""
    if name == PROSE:
        return trimmed(str(FIELD_NAMED[name].accept(value or "")))
    value = FIELD_NAMED[name].accept(value)
    return tuple(map(trimmed, value)) if isinstance(value, tuple) else value


def _with_prose(text: str, prose: str) -> str:
    old = trimmed(text)
    return text.replace(old, prose, 1) if old else prose + (text or "\n")
