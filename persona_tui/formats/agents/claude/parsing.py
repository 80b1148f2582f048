"""Claude Code's files: writing only what it reads back the same, and finding what it rejects or ignores."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self

from persona_tui.formats.agents.claude.loader import (
    AGENT_KEYS,
    CHOICES,
    COLOURS,
    DASHES,
    GATING_HOOKS,
    KEEP_CODING,
    KEY_SYNONYMS,
    MAIN_AGENT_ONLY,
    MODELS,
    OTHER_MODEL,
    RETIRED,
    STYLE_KEYS,
    TOOLS,
    Loaded,
    access_of,
    is_given,
    load,
    safely_quoted,
    tool_name,
)
from persona_tui.formats.front_matter_fields import cannot_hold_error
from persona_tui.formats.front_matter_keys import Key, Style
from persona_tui.formats.markdown import EXTRA_SECTION, ParsedMarkdown
from persona_tui.model.errors import InvalidValueError
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Values, items_of
from persona_tui.model.findings import Finding, Fix
from persona_tui.model.lint_rules import MISSING_RULES, LintRule, Severity
from persona_tui.model.patches import Patch, patched
from persona_tui.model.slugs import slug_of
from persona_tui.model.suggestions import VERY_LIKELY, did_you_mean, nearest, suggestion
from persona_tui.model.text import quoted
from persona_tui.syntax.front_matter_layout import Dialect
from persona_tui.syntax.yaml_tree import Node

_SKIPS = "Claude Code skips this agent"
_AGENT_NAME = re.compile(r"[a-z0-9-]+")
_LONGEST_NAME = 256
_KEYS_WITHOUT_OPENER = re.compile(r"\s*+(?=(?:name|description):)(?:.*\n)+?---")
_MAX_HINTS = 50


class _ParsedClaudeFile(ParsedMarkdown):
    dialect = Dialect.USUAL
    known_keys: Collection[str]
    if_unreadable: str
    """What Claude Code does with a file whose front matter it cannot read."""

    @cached_property
    def loaded(self) -> Loaded:
        return load(self.text)

    def write(self, changes: Values) -> Self:
        """Write as YAML allows. If Claude Code would read that differently, use escapes, or else refuse."""
        result = super().write(changes)
        keys = [key for key in self.keys if key.field.name in changes]
        if self._refusal(result, keys):
            result = result._with_safe_quotes(keys)
        if refusal := self._refusal(result, keys):
            raise refusal
        return result

    def valid_source(self, text: str) -> str:
        return safely_quoted(self.scalars, text) if DASHES in text else super().valid_source(text)

    def findings(self) -> Iterator[Finding]:
        if errors := list(self.reading_errors()):
            # Until the front matter is read, anything else about its keys would mislead.
            yield from errors
            yield from (one for one in super().findings() if one.rule is not LintRule.INVALID_YAML)
            return
        yield from self.unreadable_findings(
            [k.field.name for k in self.keys if k.field.section != EXTRA_SECTION]
        )
        yield from super().findings()
        yield from self._closer_findings()
        yield from self._misspelt_keys()
        yield from self.key_findings()

    def key_findings(self) -> Iterator[Finding]:
        raise NotImplementedError

    def reading_errors(self) -> Iterator[Finding]:
        """Yield why Claude Code does not read the front matter as it is written."""
        layout, loaded = self.front.layout, self.loaded
        if layout.opener is None:
            if _KEYS_WITHOUT_OPENER.match(self.text):
                fix = Fix("Add it", Patch(0, len(self.text) - len(self.text.lstrip()), f"{DASHES}\n"))
                message = (
                    f"{self.if_unreadable}, as the opening `{DASHES}` is missing; add it as the first line"
                )
                yield Finding(LintRule.NO_FRONT_MATTER, message, fix=fix)
            return
        yield from self.opening_findings(self.if_unreadable, may_have_bom=True)
        if loaded.end is not None and loaded.end < layout.end:
            yield self._early_end_error(loaded.end)
        elif loaded.error:
            # Our own findings name each invalid value, and have its fix.
            invalid = [one for one in super().findings() if one.rule is LintRule.INVALID_YAML and one.fix]
            for finding in invalid:
                hint = "write it as an indented `|` block, or in quotes"
                yield replace(finding, hint=hint).as_error(self.if_unreadable)
            if not invalid:
                message = f"{self.if_unreadable}, as {loaded.error.message}"
                yield Finding(
                    LintRule.INVALID_YAML, message, loaded.error.line or 1, severity_override=Severity.ERROR
                )

    def _early_end_error(self, offset: int) -> Finding:
        scalars = (node for entry in self.front.entries.values() for node in entry.value.walk())
        node = next((one for one in scalars if one.kind == "scalar" and one.start <= offset < one.end), None)
        field = next((name for name, (start, end) in self.spans.items() if start <= offset < end), None)
        fix = None
        if node:
            fix = Fix("Write the dashes as an escape", self._safe_patch(node), certain=not self.front.error)
        effect = "what follows becomes prompt text"
        if self.loaded.error:
            effect = "it cannot read the file"
        elif "tools" in self.front.entries and "tools" not in self.loaded.keys:
            effect = "`tools` becomes prompt text, and the agent gets every tool"
        problem = f"Claude Code ends the front matter at this `{DASHES}`, so {effect}"
        message = f"{problem}; reword it, or write `-\\x2d-` inside double quotes"
        return self.finding(LintRule.EARLY_END, offset, message, field, fix)

    def _closer_findings(self) -> Iterator[Finding]:
        layout = self.front.layout
        after = layout.end + len(DASHES)
        if layout.is_closed and (rest := self.text[after : after + 80].partition("\n")[0].strip()):
            message = f"the {quoted(rest)} after the closing `{DASHES}` starts the prompt; remove it"
            yield self.finding(LintRule.LONG_CLOSER, after, message, PROSE)

    def _misspelt_keys(self) -> Iterator[Finding]:
        """Real files add keys of their own, so only one that is close to a missing key is reported."""
        unknown = [entry.key for name, entry in self.front.entries.items() if name not in self.known_keys]
        for key in unknown[:_MAX_HINTS]:
            synonym = nearest(key.text, KEY_SYNONYMS, 1) if "tools" in self.known_keys else None
            meant = KEY_SYNONYMS[synonym] if synonym else nearest(key.text, self.known_keys, VERY_LIKELY)
            is_free = meant not in self.front.entries
            if not meant or not (synonym or is_free):
                continue
            is_limit_lost = is_free and meant in ("tools", "disallowedTools")
            effect = ", so it limits no tool" if is_limit_lost else ""
            message = f"Claude Code ignores the key `{key.text}`{effect}; {did_you_mean(meant)}"
            fix = Fix(f"Rename to {meant}", Patch(key.start, key.end, meant)) if is_free else None
            yield self.finding(
                LintRule.MISSPELT_KEY,
                key.start,
                message,
                None,
                fix,
                Severity.ERROR if is_limit_lost else Severity.WARNING,
            )

    def _refusal(self, result: Self, keys: list[Key]) -> InvalidValueError | None:
        """Return an error if a write has made the file unreadable, or Claude Code misreads a new value."""
        old_errors = {one.rule for one in self.reading_errors()}
        errors = list(result.reading_errors())
        if new := next((one for one in errors if one.rule not in old_errors), None):
            return InvalidValueError(*new.message.split("; ", 1))
        for key in keys:
            value = result.values[key.field.name]
            # A file that does not load at all can still be edited, on the way to fixing it.
            is_checked = result.loaded.keys or DASHES in "".join(items_of(value))
            if is_checked and not result.reads_back(key):
                hint = "run `check --fix` first" if errors else "put it another way"
                return InvalidValueError(f"Claude Code would not read `{key.path[0]}` as it is given", hint)
        return None

    def reads_back(self, key: Key) -> bool:
        value, name = self.values[key.field.name], key.path[0]
        if key.style is Style.NAMES:
            return self.loaded.names(name) == value
        read = self.loaded.keys.get(name)
        if isinstance(value, str) and isinstance(read, str):
            return read == value
        is_text_key = name in ("name", "description")
        return value is None or (name in self.loaded.keys and not is_text_key)

    def _with_safe_quotes(self, keys: list[Key]) -> Self:
        entries = (self.written[key.field.name] for key in keys if key.field.name in self.written)
        nodes = (node for entry in entries for node in entry.value.walk() if node.kind == "scalar")
        return type(self)(patched(self.text, map(self._safe_patch, nodes)), self.encoding, self.keys)

    def _safe_patch(self, node: Node) -> Patch:
        return node.replaced_by(safely_quoted(self.scalars, node.text) + self.scalars.header(node)[1])


class ParsedStyle(_ParsedClaudeFile):
    known_keys = STYLE_KEYS
    if_unreadable = "Claude Code misses this style's front matter"

    def key_findings(self) -> Iterator[Finding]:
        if KEEP_CODING not in self.written:
            message = f"without {KEEP_CODING}, Claude Code drops its coding guidance; set it to true or false"
            yield self.field_finding(KEEP_CODING, LintRule.CODING_INSTRUCTIONS, message)


class ParsedAgent(_ParsedClaudeFile):
    known_keys = AGENT_KEYS
    if_unreadable = _SKIPS

    def write(self, changes: Values) -> Self:
        for name in changes.keys() & {"name", "description"}:
            if problem := _why_skipped(name, str(changes[name] or "")):
                raise InvalidValueError(f"Claude Code would skip this agent, as {problem[0]}", problem[1])
        new, old = (str(values.get("description")) for values in (changes, self.values))
        # Where the description has them already, its author means them as line breaks.
        if "\\n" in new and "\\n" not in old:
            reason = "Claude Code turns `\\n` into a line break"
            raise cannot_hold_error("description", reason, "use a real line break, or `/` in a path")
        return super().write(changes)

    def key_findings(self) -> Iterator[Finding]:
        if self.front.layout.opener is None:
            message = f"{_SKIPS}, as it has no front matter; give it a name and a description"
            yield Finding(LintRule.NO_FRONT_MATTER, message, field="name")
            return
        yield from self._identity_findings()
        yield from self._choice_findings()
        yield from self._tool_findings()
        yield from self._hook_findings()

    def _identity_findings(self) -> Iterator[Finding]:
        for name in ("name", "description"):
            value = str(self.values[name] or "")
            if name in self.unreadable:
                continue
            if problem := _why_skipped(name, value):
                rule = LintRule.AGENT_NAME if value else MISSING_RULES[name]
                yield self.field_finding(name, rule, f"{_SKIPS}, as {problem[0]}; {problem[1]}")
            elif self.loaded.text(name) is None:
                node = self.written[name].value
                fix = Fix(
                    "Put quotes around it", node.replaced_by(self.valid_source(value)), certain=node.is_plain
                )
                message = (
                    f"{_SKIPS}, as it does not read the {name} {quoted(value)} as text; put quotes around it"
                )
                yield self.field_finding(name, LintRule.WRONG_TYPE, message, fix)
            elif name == "name" and not _AGENT_NAME.fullmatch(value):
                slug = slug_of(value, "agent")
                message = (
                    f"{quoted(value)} is not in lower case and hyphens, as Claude Code asks; write {slug}"
                )
                yield self.field_finding(
                    name,
                    LintRule.AGENT_NAME,
                    message,
                    Fix(f"Rename to {slug}", values={name: slug}),
                    Severity.WARNING,
                )

    def _choice_findings(self) -> Iterator[Finding]:
        if (model := str(self.values[MODEL] or "")) and not OTHER_MODEL.fullmatch(model):
            message = (
                f"{quoted(model)} is not a model that Claude Code knows, so the agent's requests may fail"
            )
            yield self._unknown_value(MODEL, LintRule.UNKNOWN_MODEL, message, MODELS)
        for name, choices in CHOICES.items():
            value = self.values.get(name)
            is_budget = name == "effort" and str(value).isdecimal()
            if value and value not in choices and not is_budget:
                message = f"Claude Code ignores {quoted(str(value))} as `{name}`"
                yield self._unknown_value(name, LintRule.UNKNOWN_VALUE, message, choices)
        # Any other colour only leaves the agent without one, and real files have many.
        colour = str(self.values["color"] or "")
        if colour not in COLOURS and nearest(colour, COLOURS, VERY_LIKELY):
            message = f"Claude Code ignores the colour {quoted(colour)}"
            yield self._unknown_value("color", LintRule.UNKNOWN_VALUE, message, COLOURS)

    def _unknown_value(self, field: str, rule: LintRule, problem: str, known: Collection[str]) -> Finding:
        value = str(self.values[field])
        fix = Fix(f"Write {close}", values={field: close}) if (close := nearest(value, known)) else None
        return self.field_finding(field, rule, f"{problem}; {suggestion(value, known)}", fix)

    def _tool_findings(self) -> Iterator[Finding]:
        for key in self.keys:
            field = key.field.name
            if key.style is not Style.NAMES or field not in self.written or field in self.unreadable:
                continue
            node, names = self.written[field].value, items_of(self.values[field])
            if not self.reads_back(key):
                fix = Fix("Rewrite it", node.replaced_by(self.scalars.write(", ".join(names), None, 2)))
                message = f"Claude Code misreads this list of tools; write it as `{key.path[0]}: Read, Grep`"
                yield self.field_finding(field, LintRule.WRONG_TYPE, message, fix)
            elif field == TOOLSET and not names and node.kind == "scalar":
                message = "a blank list means no tools at all; write `[]` for that, or remove the key for all"
                yield self.field_finding(
                    field, LintRule.BLANK_TOOLS, message, Fix("Write []", node.replaced_by("[]"))
                )
            else:
                yield from self._unknown_tools(field, names)

    def _unknown_tools(self, field: str, names: tuple[str, ...]) -> Iterator[Finding]:
        access = access_of(self.loaded)
        cannot_start = field == TOOLSET and not any(map(is_given, names)) and not access.tools
        for item in [item for item in names if not is_given(item)][:_MAX_HINTS]:
            name = tool_name(item)
            meant = RETIRED.get(name) or nearest(name, TOOLS)
            if name in MAIN_AGENT_ONLY:
                problem, meant, matters = (
                    f"Claude Code never gives {name} to a subagent",
                    None,
                    field == TOOLSET,
                )
            elif name in RETIRED:
                # Many files still list these, at no cost unless the agent has no other way to edit.
                problem = f"Claude Code no longer has the tool {name}"
                matters = field == TOOLSET and meant == "Edit" and meant not in access.tools
            else:
                problem, matters = f"Claude Code has no tool {quoted(item)}", True
            if not (matters or cannot_start):
                continue
            effect = ", and with no tool left the agent cannot start" if cannot_start else ""
            hint = did_you_mean(meant) if meant else "remove it"
            if not meant and name not in MAIN_AGENT_ONLY:
                hint = "remove it, or name an MCP server's tool as `mcp__server__tool`"
            corrected = tuple(dict.fromkeys(meant if one == item else one for one in names)) if meant else ()
            fix = Fix(f"Write {meant}", values={field: corrected}) if meant else None
            severity = Severity.ERROR if cannot_start else Severity.WARNING
            yield self.field_finding(
                field, LintRule.UNKNOWN_TOOL, f"{problem}{effect}; {hint}", fix, severity
            )

    def _hook_findings(self) -> Iterator[Finding]:
        hooks = self.loaded.keys.get("hooks")
        if hooks in (None, False, ""):
            return
        offset = self.front.entries["hooks"].key.start if "hooks" in self.front.entries else 0
        if not isinstance(hooks, dict):
            message = f"{_SKIPS}, as `hooks` must hold events; indent them under it, such as `PreToolUse:`"
            yield self.finding(LintRule.BAD_HOOKS, offset, message)
            return
        for event in GATING_HOOKS:
            if hooks.get(event) is not None and not _is_list_of_matchers(hooks[event]):
                hint = "make it a list whose items each have `hooks:`, a list of hooks with a `type`"
                yield self.finding(LintRule.BAD_HOOKS, offset, f"{_SKIPS}, as `{event}` is malformed; {hint}")


def _why_skipped(key: str, value: str) -> tuple[str, str] | None:
    """Return the problem, and its hint, if Claude Code skips an agent with this name or description."""
    if not value:
        return f"it has no {key}", "give it one"
    if key == "name" and (value.startswith("-") or ":" in value):
        return "a name cannot start with `-` or hold `:`", f"write {slug_of(value, 'agent')}"
    if key == "name" and len(value) > _LONGEST_NAME:
        return f"its name has over {_LONGEST_NAME} characters", "shorten it"
    return None


def _is_list_of_matchers(matchers: object) -> bool:
    if not isinstance(matchers, list):
        return False
    lists = [matcher.get("hooks") if isinstance(matcher, dict) else None for matcher in matchers]
    return all(
        isinstance(hooks, list) and all(isinstance(hook, dict) and "type" in hook for hook in hooks)
        for hooks in lists
    )
