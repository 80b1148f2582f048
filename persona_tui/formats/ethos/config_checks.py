"""What Ethos would ignore or misread in config.yaml."""

import re
from collections.abc import Iterator
from dataclasses import replace

from persona_tui.formats.ethos.config import SAFETY, Config, ConfigEntry
from persona_tui.formats.ethos.config_values import (
    COMMA_LISTS,
    SPACE_LISTS,
    has_tiers,
    is_tier,
    is_usable,
    separator_of,
)
from persona_tui.formats.ethos.fields import (
    DEFAULT_MODEL,
    FIELD_BY_KEY,
    PLAIN_MODEL,
    PROVIDER,
    field_with_key,
)
from persona_tui.formats.ethos.files import EthosFile
from persona_tui.formats.ethos.lines import trimmed, trimmed_items, unquoted
from persona_tui.formats.ethos.load_errors import has_nested_key
from persona_tui.model.fields import MODEL
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import LintRule, Severity
from persona_tui.model.patterns import lazy_pattern
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest
from persona_tui.model.text import quoted

_KNOWN_KEYS = (
    *FIELD_BY_KEY,
    "streamingTimeoutMs",
    "budgetCapUsd",
    "execution",
    "evolution_approval_mode",
    "context_engine",
    "context_layering.mode",
    "context_layering.discovery_files",
    "skill_evolution.enabled",
)
"""Ethos has more, and adds them often, so only a key that is close to one of these is reported."""
_MISSPELLING_LIKENESS = 0.88  # About one letter's difference.
_PROVIDERS = ("anthropic", "openai", "openrouter", "openai-compat", "ollama", "azure")
_PROVIDER_BY_MODEL_FAMILY = {"claude": "anthropic", "gpt": "openai"}
_SWITCH_WORDS = {"yes": "true", "on": "true", "no": "false", "off": "false"}

_BLOCK_SCALAR_HEADER = lazy_pattern(r"[|>][-+0-9]{0,2}")
_COMMENT_START = lazy_pattern(r"(?:\A|\s)#")
_ESCAPE_BY_QUOTE = {'"': lazy_pattern(r'\\(?:["\\nt]|u[0-9a-fA-F]{4})'), "'": lazy_pattern("''")}
_HYPHENATED_KEY = lazy_pattern(r"[\w.]+-[\w.-]*:")


class ConfigChecks:
    def __init__(self, file: EthosFile, config: Config) -> None:
        self.file = file
        self.config = config

    def findings(self) -> Iterator[Finding]:
        for entry in self.config.entries:
            finding = (
                self._duplicate_key(entry)
                or self._ignored_key(entry)
                or self._misread_value(entry)
                or self._ignored_value(entry)
            )
            if finding:
                yield finding
        if finding := self._missing_provider() or self._misspelt_provider():
            yield finding
        yield from self._ignored_lines()

    def _duplicate_key(self, entry: ConfigEntry) -> Finding | None:
        if self.config.last[entry.key] is entry:
            return None
        message = f"`{entry.key}` is set again further down, and only the last counts; keep one"
        return self._finding(LintRule.DUPLICATE_KEY, entry, message)

    def _ignored_key(self, entry: ConfigEntry) -> Finding | None:
        if entry.key.partition(".")[0] == SAFETY:
            message = f"Ethos reads `{SAFETY}` only as a block; indent its keys under a bare `{SAFETY}:`"
            return self._finding(LintRule.IGNORED_LINE, entry, message)
        if entry.key == PLAIN_MODEL:
            return self._plain_model(entry)
        return self._misspelt_key(entry)

    def _plain_model(self, entry: ConfigEntry) -> Finding:
        message = f"a plain `model` has no effect in Ethos; use `{DEFAULT_MODEL}`, with a `provider`"
        fix = None
        if DEFAULT_MODEL not in self.config.last:
            fix = self._rename_fix(entry, DEFAULT_MODEL)
        finding = self._finding(LintRule.IGNORED_MODEL, entry, message, fix)
        if has_tiers(self.config):
            return finding
        return replace(finding, summary="a plain `model`, which has no effect in Ethos")

    def _misspelt_key(self, entry: ConfigEntry) -> Finding | None:
        if entry.key in _KNOWN_KEYS:
            return None
        meant = nearest(entry.key, _KNOWN_KEYS, _MISSPELLING_LIKENESS)
        if meant is None or meant in self.config.last:
            return None
        message = f"Ethos ignores `{entry.key}`; {did_you_mean(meant)}"
        return self._finding(LintRule.MISSPELT_KEY, entry, message, self._rename_fix(entry, meant))

    def _misread_value(self, entry: ConfigEntry) -> Finding | None:
        key = entry.key
        written = entry.written
        if _BLOCK_SCALAR_HEADER.fullmatch(written):
            message = f"Ethos has no block text, so `{key}` is just `{written}`; put the text on this line"
            return self._finding(LintRule.BLOCK_TEXT, entry, message)
        comment_start = _COMMENT_START.search(written)
        if comment_start and not entry.quote:
            return self._inline_comment(entry, hash_offset=comment_start.end() - 1)
        if key in COMMA_LISTS or key in SPACE_LISTS:
            return self._list_punctuation(entry)
        if entry.quote:
            if escape := _ESCAPE_BY_QUOTE[entry.quote].search(entry.value):
                problem = f"Ethos undoes no escapes, so `{escape[0]}` stays in `{key}`"
                return self._finding(LintRule.ESCAPE, entry, f"{problem}; write the character itself")
        elif entry.value != written:
            message = f"Ethos drops a quote at either end of `{key}`; put double quotes around all of it"
            fix = self._value_fix("Put quotes around it", entry, f'"{written}"')
            return self._finding(LintRule.LOST_QUOTE, entry, message, fix)
        return None

    def _inline_comment(self, entry: ConfigEntry, hash_offset: int) -> Finding:
        comment = entry.written[hash_offset:]
        line = self.config.line_with_value(entry, trimmed(entry.written[:hash_offset]))
        fix = self.file.line_fix("Move the comment up", entry.line, f"{comment}\n{line}")
        problem = f"Ethos takes the `#` and what follows as part of `{entry.key}`"
        message = f"{problem}; move a comment to its own line"
        return self._finding(LintRule.INLINE_COMMENT, entry, message, fix)

    def _list_punctuation(self, entry: ConfigEntry) -> Finding | None:
        """Report brackets, quotes around items, and commas in a list that Ethos splits at spaces."""
        text = entry.value
        has_brackets = text.startswith("[") and text.endswith("]")
        if has_brackets:
            text = text[1:-1]
        is_space_list = entry.key in SPACE_LISTS
        has_stray_comma = is_space_list and "," in text
        split_at = r"[,\s]" if is_space_list else ","
        items = trimmed_items(re.split(split_at, text))
        bare_items = [unquoted(item) for item in items]
        if not has_brackets and not has_stray_comma and bare_items == items:
            return None
        separator = separator_of(entry.key)
        message = f"Ethos only splits `{entry.key}` at {separator.name}; take out the other punctuation"
        # Not certain, as the agent may gain a server or a path that it does not have now.
        fix = self._value_fix("Write a plain list", entry, separator.written.join(bare_items) or '""')
        return self._finding(LintRule.LIST_SYNTAX, entry, message, fix)

    def _ignored_value(self, entry: ConfigEntry) -> Finding | None:
        field = field_with_key(entry.key)
        if field is None:
            return self._miswritten_switch(entry)
        if is_usable(field, entry):
            return None
        wanted = " or ".join(field.choices) or field.wanted
        message = f"Ethos ignores {quoted(entry.value)} as `{entry.key}`; give it {wanted}"
        return self._finding(LintRule.IGNORED_VALUE, entry, message)

    def _miswritten_switch(self, entry: ConfigEntry) -> Finding | None:
        word = entry.value.lower()
        if entry.key.endswith(("enable", "enabled")):
            word = _SWITCH_WORDS.get(word, word)
        if word == entry.value or word not in ("true", "false"):
            return None
        message = f"Ethos takes only `true` and `false` as switches; write `{entry.key}: {word}`"
        return self._finding(LintRule.BOOLEAN, entry, message, self._value_fix(f"Write {word}", entry, word))

    def _missing_provider(self) -> Finding | None:
        tiers = [entry for key, entry in self.config.last.items() if is_tier(key)]
        if not tiers or self.config.value("provider"):
            return None
        tier = tiers[0]
        message = f"`{tier.key}` has no effect without a `provider`; set it to the one that Ethos runs on"
        model_family = tier.value.partition("-")[0]
        fix = None
        if provider := _PROVIDER_BY_MODEL_FAMILY.get(model_family):
            fix = Fix(f"Set it to {provider}", values={PROVIDER: provider})
        return self.file.finding(LintRule.NO_PROVIDER, tier.line, message, MODEL, fix)

    def _misspelt_provider(self) -> Finding | None:
        entry = self.config.last.get("provider")
        if entry is None or entry.value in _PROVIDERS:
            return None
        meant = nearest(entry.value, _PROVIDERS, VERY_LIKELY)
        if meant is None:
            return None
        message = f"{quoted(entry.value)} is not a provider that Ethos knows; {did_you_mean(meant)}"
        fix = self._value_fix(f"Write {meant}", entry, meant)
        return self._finding(LintRule.UNKNOWN_VALUE, entry, message, fix)

    def _ignored_lines(self) -> Iterator[Finding]:
        for block in self.config.blocks:
            key = block.head.key
            if block.lines and key != SAFETY and not has_nested_key(self.config, block):
                message = f"Ethos ignores the lines under `{key}:`; put the value on the key's line"
                yield self._finding(LintRule.IGNORED_LINE, block.head, message)
        for index in self.config.ignored_lines:
            line = self.config.lines[index]
            hint = "write `key: value`, unindented"
            if _HYPHENATED_KEY.match(line):
                hint = "a key cannot have a hyphen"
            yield self.file.finding(LintRule.IGNORED_LINE, index, f"Ethos ignores {quoted(line)}; {hint}")

    def _rename_fix(self, entry: ConfigEntry, key: str) -> Fix | None:
        return self.file.line_fix(f"Rename to {key}", entry.line, self.config.line_with_key(entry, key))

    def _value_fix(self, label: str, entry: ConfigEntry, source: str) -> Fix | None:
        return self.file.line_fix(label, entry.line, self.config.line_with_value(entry, source))

    def _finding(self, rule: LintRule, entry: ConfigEntry, message: str, fix: Fix | None = None) -> Finding:
        field = field_with_key(entry.key)
        field_name = field.name if field else None
        finding = self.file.finding(rule, entry.line, message, field_name, fix)
        if field_name == "description":
            # A misread description does little harm, and a `#` in it may be meant.
            return finding.with_severity(Severity.WARNING)
        return finding
