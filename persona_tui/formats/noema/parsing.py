"""A Noema personality's parsed JSON, through which its fields are read and written."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from persona_tui.formats.json_fields import ParsedJson, has_content
from persona_tui.formats.noema.checks import levels_out_of_range, personality_findings
from persona_tui.formats.noema.shape import Shape, shape_of
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import Severity
from persona_tui.model.text import shortened
from persona_tui.syntax.json_tree import Keys, without_surrogates


class ParsedNoema(ParsedJson):
    title = "a Noema personality that is not a mind seed"
    wrong_type_severity = Severity.ERROR

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.root.entries)

    def normalised(self) -> tuple["ParsedNoema", list[str]]:
        edits: list[tuple[Keys, object]] = []
        steps = []
        for name, node in levels_out_of_range(self):
            clamped = self.values[name]
            edits.append((self.paths[name][0], clamped))
            steps.append(f"clamped {name} from {shortened(node.source)} to {clamped}")
        for parent, member in self.unknown_members():
            if self.shape.is_vocabulary(parent):
                edits.append(((*parent, member.key), None))
                name = f"profile.{parent[-1]}.{without_surrogates(member.key)}"
                steps.append(f"dropped the unknown {name} ({shortened(member.node.source)})")
        return self.spliced(edits), steps

    def extras(self) -> Mapping[str, str]:
        extras = {}
        for parent, member in self.unknown_members():
            path = (*self.shape.within_personality(parent), without_surrogates(member.key))
            if has_content(member.node) and path != ("schema",):
                extras[".".join(path) + ":"] = ""
        return extras

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        yield from personality_findings(self, self.shape)

    def _paths(self) -> Mapping[str, Sequence[Keys]]:
        return {name: [path] for name, path in self.shape.field_paths().items()}
