"""Makes sure that Claude Code reads a value as it was meant."""

from collections.abc import Sequence

from persona_tui.formats.agents.claude.loader import load
from persona_tui.formats.front_matter_keys import Key, Style
from persona_tui.formats.markdown.parsing import ParsedMarkdown
from persona_tui.model.findings import Finding
from persona_tui.model.patches import Patch, patched
from persona_tui.model.patterns import lazy_pattern
from persona_tui.syntax.yaml_scalars import ScalarWriter
from persona_tui.syntax.yaml_tree import Node

_DASH_BETWEEN_DASHES = lazy_pattern("(?<=-)-(?=-)")


def reads_back(parsed: ParsedMarkdown, key: Key) -> bool:
    """Return whether Claude Code reads the same value for a key as we do."""
    loaded = load(parsed.text)
    name = key.path[0]
    value = parsed.values[key.field.name]
    if key.style is Style.NAMES:
        return loaded.names(name) == value
    loaded_value = loaded.keys.get(name)
    if isinstance(value, str) and isinstance(loaded_value, str):
        return loaded_value == value
    if value is None:
        return True
    must_be_text = name in ("name", "description")
    return name in loaded.keys and not must_be_text


def is_repaired_without_loss(text: str, yaml_findings: Sequence[Finding]) -> bool:
    """Return whether Claude Code reads invalid YAML just as it would read the corrected YAML.

    Its repair also quotes valid values, which can turn a comment or a map into text.
    """
    patches = []
    for finding in yaml_findings:
        fix = finding.fix
        if fix is None or fix.patch is None:
            return False
        if not fix.certain and finding.field != "description":
            return False  # It may be a list or a map with a mistake in it.
        patches.append(fix.patch)
    return load(text).keys == load(patched(text, patches)).keys


def safely_quoted(scalars: ScalarWriter, text: str) -> str:
    """Return a text in double quotes, with no three dashes in a row. That way any text is read whole."""
    return _DASH_BETWEEN_DASHES.sub(r"\\x2d", scalars.double_quoted(text))


def safe_quotes_patch(scalars: ScalarWriter, node: Node) -> Patch:
    return node.replaced_by(safely_quoted(scalars, node.text) + scalars.header(node).comment)
