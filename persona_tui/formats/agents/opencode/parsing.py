"""A parsed OpenCode agent, whose permission fields stand for its map, its list, or both."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

from persona_tui.formats.agents.markdown_agent import ParsedMarkdownAgent, front_matter_keys
from persona_tui.formats.agents.opencode.loader import can_read_front_matter
from persona_tui.formats.agents.opencode.permission_list import entries_for, with_entries
from persona_tui.formats.agents.opencode.permission_values import effects_in, value_of
from persona_tui.formats.agents.opencode.permissions import TOOL_OF_FIELD
from persona_tui.formats.agents.opencode.rules import LIST_KEY, MAP_KEY, VERSION_2_NAMES, rules_at
from persona_tui.formats.front_matter_fields import cannot_hold_error
from persona_tui.formats.front_matter_keys import Key
from persona_tui.formats.settings.keys import Keys
from persona_tui.model.access_rules import Effect
from persona_tui.model.fields import Value, Values
from persona_tui.model.patches import Patch, line_start, patched
from persona_tui.syntax.yaml_tree import Node


class ParsedOpenCode(ParsedMarkdownAgent):
    @cached_property
    def loaded_keys(self) -> Keys:
        """The keys that OpenCode finds. It finds none in front matter that it cannot read."""
        if can_read_front_matter(self):
            return front_matter_keys(self)
        return Keys("", {})

    @cached_property
    def rule_list(self) -> Node | None:
        entry = self.front.entries.get(LIST_KEY)
        if entry and entry.value.kind == "list":
            return entry.value
        return None

    def write(self, changes: Values) -> Self:
        permissions = {name: value for name, value in changes.items() if name in TOOL_OF_FIELD}
        if not permissions:
            return super().write(changes)
        other_changes = {name: value for name, value in changes.items() if name not in permissions}
        result = super().write(other_changes)
        if self._has_maps():
            result = result._with_map_values(permissions)
        if self.rule_list is not None:
            for name, value in permissions.items():
                result = result._with_list_value(TOOL_OF_FIELD[name], value)
        for name, value in {**self.values, **changes}.items():
            if name in TOOL_OF_FIELD and result.values[name] != value:
                raise cannot_hold_error(name, "it would not read back the same", "edit the source")
        return result

    def is_read_despite_error(self) -> bool:
        return can_read_front_matter(self)

    def extras(self) -> Mapping[str, str]:
        extras = dict(super().extras())
        if self.rule_list is not None:
            # The list is not an unknown key. Only its rules for tools that have no field are.
            del extras[f"{LIST_KEY}:"]
            for rule in rules_at(self.loaded_keys).version_2:
                if rule.tool not in TOOL_OF_FIELD.values():
                    extras[f"{LIST_KEY}.{rule.tool}:"] = ""
        return extras

    def _has_maps(self) -> bool:
        """Whether an edit goes into `permission`. A file with only the list gets no map."""
        return self.rule_list is None or not rules_at(self.loaded_keys).needs_version_2

    def _read(self, key: Key) -> Value:
        name = key.field.name
        if name not in TOOL_OF_FIELD:
            return super()._read(key)
        entry = self.front.find(key.path)
        if entry and entry.value.kind == "map":
            self.written[name] = entry
            in_map: Value = value_of({pattern.text: effect.text for pattern, effect in entry.value.entries()})
        else:
            in_map = super()._read(key)
        if self.rule_list is None:
            return in_map
        in_list = value_of(entries_for(self.rule_list, _action_of(TOOL_OF_FIELD[name])))
        if in_list is not None:
            self.written.setdefault(name, self.front.entries[LIST_KEY])
        # With both, a tool counts as denied only if both deny it.
        if self._has_maps() and in_list == Effect.DENY:
            return in_map
        return in_list

    def _with_map_values(self, values: Values) -> Self:
        """Write each value. One with patterns first gets a plain value, which its patterns then replace."""
        plain_values = dict(values)
        for name, value in values.items():
            if isinstance(value, str) and value.startswith("{"):
                plain_values[name] = Effect.DENY.value
        result = self.with_text(self._with_keys(self.key_writes(plain_values)))
        patches = []
        for name, value in values.items():
            entry = result.front.find((MAP_KEY, TOOL_OF_FIELD[name]))
            if entry is None or value == plain_values[name]:
                continue
            rest_of_line = result.text[entry.value.end :].partition("\n")[0]
            if entry.parent.style or rest_of_line.strip():  # It is in braces, or has a comment after it.
                patches.append(entry.value.replaced_by(str(value)))
                continue
            indent = " " * (entry.key.start - line_start(result.text, entry.key.start) + 2)
            block = ""
            for pattern, effect in effects_in(str(value)).items():
                block += f"\n{indent}{result.scalars.double_quoted(pattern)}: {effect}"
            after_colon = len(result.text[: entry.value.start].rstrip())
            patches.append(Patch(after_colon, entry.value.end, block))
        return result.with_text(patched(result.text, patches))

    def _with_list_value(self, tool: str, value: Value) -> Self:
        assert self.rule_list is not None
        effects = effects_in(str(value)) if value else {}
        entry = self.front.entries[LIST_KEY]
        return self.with_text(with_entries(self.text, entry, _action_of(tool), effects))


def _action_of(tool: str) -> str:
    return VERSION_2_NAMES.get(tool, tool)
