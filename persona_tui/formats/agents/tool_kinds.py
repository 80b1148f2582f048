"""Builds a runtime's table of what each tool does."""

from collections.abc import Iterable, Mapping


def kind_by_tool(tools_by_kind: Mapping[str, Iterable[str]]) -> dict[str, str]:
    kinds = {}
    for kind, tools in tools_by_kind.items():
        for tool in tools:
            kinds[tool] = kind
    return kinds
