"""Carrying a persona's limits on its tools into another format, whose runtime has other names for them."""

from persona_tui.formats.base import Format, tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.tools import UNKNOWN_TOOLS
from persona_tui.model.access import ABILITIES, OTHER_TOOL, Access, Grant
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import TOOLSET
from persona_tui.model.text import listed
from persona_tui.render.widening import access_of, classified, vocabulary_of, wider_tools


class ToolTranslator:
    """Translates the tools of one conversion, and remembers which were renamed or dropped."""

    def __init__(self, source: Document, target_format: Format) -> None:
        self.source = source
        self.target_format = target_format
        self.access = access_of(source)
        self._target_fields = {field.name for field in target_format.fields}
        self._is_same_runtime = type(target_format) is type(source.format)
        self._replacements: dict[str, tuple[str, ...]] = {}
        self._has_lost_other_tools = False

    def access_fields(self) -> set[str]:
        """Return the source's fields that only give or limit tools, and so are not copied as fields."""
        if self.access is None or not (self.target_format.tools or TOOLSET in self._target_fields):
            return set()
        tools = tools_of(self.source.format)
        allowing_fields = tools.limit_to(tuple(tools.kinds))
        denying_fields = tools.deny("", self.access, self.source.values)
        return {*allowing_fields, *denying_fields} - self._target_fields

    def is_needed(self) -> bool:
        """Return whether there are limits to translate. If not, a list of tools is copied like any field."""
        access = self.access
        if access is None:
            return False
        if access.has_every_tool and not access.denied and not access.held_back:
            return False
        if any(field.name == TOOLSET for field in self.source.format.fields):
            return bool(self.target_format.tools) and not self._is_same_runtime
        return bool(self.target_format.tools) or TOOLSET in self._target_fields

    def with_source_limits(self, target: Document) -> Document:
        """Return the target, limited to its own tools for what the source can do."""
        assert self.access is not None
        tools = tools_of(self.target_format)
        if not self._is_same_runtime:  # What an import's target allowed before must not stay allowed.
            old_settings = tools.limit_to(tuple(tools.kinds)).keys() - {TOOLSET}
            target = target.with_values(dict.fromkeys(old_settings))
        target = target.with_values(tools.limit_to(self._translated_tools(self.access)))
        for grant in self.access.grants:
            if grant.commands:
                target = self._with_commands(target, grant)
        return target

    def with_gains_denied(self, target: Document) -> Document:
        """If both have every tool, deny the target those that the source's runtime has no match for."""
        tools = self.target_format.tools
        if not (self.access and self.access.has_every_tool and tools and tools.can_be_limited):
            return target
        access = self.target_format.access(target)
        if access is None or not access.has_every_tool:
            return target
        for grant in wider_tools(self.source, target):
            target = target.with_values(tools.deny(grant.name, access, target.values))
            access = self.target_format.access(target) or Access()
        self._has_lost_other_tools = not (access.has_every_tool or access.inherits_other_tools)
        return target

    def renamed(self) -> tuple[str, ...]:
        descriptions = []
        for old_name, new_names in self._replacements.items():
            if new_names:
                descriptions.append(f"{old_name} is now {listed(new_names, 'and')}")
        return tuple(descriptions)

    def dropped(self) -> list[str]:
        descriptions = []
        left_out = [old_name for old_name, new_names in self._replacements.items() if not new_names]
        if left_out:
            descriptions.append(f"{listed(left_out, 'and')} from its list of tools")
        if self._has_lost_other_tools:
            descriptions.append("the session's other tools, such as those of MCP servers")
        return descriptions

    def _with_commands(self, target: Document, shell: Grant) -> Document:
        """Give the target a shell for the same few commands, if it can have one. Otherwise it has none."""
        try:
            tools = tools_of(self.target_format)
            text = tools.allow_commands(target.parsed, shell.commands)
        except PersonaError:
            return target
        if text is None:
            return target
        [name] = tools.usual[shell.kind]
        self._replacements[shell.name] = (f"{name} ({shell.limit})",)
        return target.with_text(text)

    def _translated_tools(self, access: Access) -> tuple[str, ...]:
        translated: list[str] = []
        is_listed = not access.has_every_tool and TOOLSET in self._target_fields
        for listed_grant in access.of_kind(*ABILITIES, OTHER_TOOL):
            grant = classified(self.source.format, listed_grant)
            # A name can mean nothing to the source's runtime, and a whole ability to the target's.
            had_no_effect = bool(self.source.format.tools) and grant.kind != listed_grant.kind
            new_names: tuple[str, ...] = ()
            if not (grant.limit or grant.kind in access.held_back or had_no_effect):
                new_names = self._target_names(grant, access)
            translated += new_names
            # Outside a list of tools, only a loss is reported, and not that of a merely implied minor tool.
            is_minor = access.has_every_tool and grant.kind == OTHER_TOOL
            is_reported = is_listed or (not new_names and not is_minor)
            if is_reported and new_names != (grant.name,):
                self._replacements[grant.name] = new_names
        return tuple(dict.fromkeys(translated))

    def _target_names(self, grant: Grant, access: Access) -> tuple[str, ...]:
        """Return what the target calls a tool. A name that no runtime knows may stay as it is."""
        target_tools = self.target_format.tools
        if not target_tools or target_tools.kinds.get(grant.name) == grant.kind:
            return (grant.name,)
        is_unknown = grant.kind == OTHER_TOOL and vocabulary_of(self.source.format, grant.name) is None
        if is_unknown and target_tools.takes_others:
            return (grant.name,)
        return self._counterparts(grant, access)

    def _counterparts(self, grant: Grant, access: Access) -> tuple[str, ...]:
        """Return the target's usual tools for the same ability."""
        source_format = self.source.format
        vocabulary = source_format.tools or vocabulary_of(source_format, grant.name) or UNKNOWN_TOOLS
        source_names = vocabulary.usual.get(grant.kind, ())
        target_names = tools_of(self.target_format).usual.get(grant.kind, ())
        if grant.name in source_names and len(source_names) == len(target_names):
            # Every runtime lists them in the same order.
            return (target_names[source_names.index(grant.name)],)
        # What is left of an ability that was denied or limited in part must not bring the whole of it back.
        is_denied = any(tools_of(source_format).kinds.get(tool) == grant.kind for tool in access.denied)
        is_limited = any(other.limit and other.name in source_names for other in access.of_kind(grant.kind))
        if is_denied or is_limited:
            return ()
        return target_names
