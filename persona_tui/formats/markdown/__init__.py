"""Markdown personas: SOUL.md with IDENTITY.md, Claude Code's agents and output styles, and any prompt."""

import re
from itertools import pairwise

from persona_tui.formats import bastion
from persona_tui.formats.base import Clue, Format
from persona_tui.formats.front_matter.layout import Dialect, Layout, lay_out
from persona_tui.formats.markdown.claude import KEEP_CODING, Agent, OutputStyle
from persona_tui.formats.markdown.more import shapes_in
from persona_tui.formats.markdown.plain import Plain
from persona_tui.formats.markdown.soul import IDENTITY, SOUL, Soul

__all__ = ["recognise", "variant"]

_FOLDERS: dict[str, type[Plain]] = {"agents": Agent, "output-styles": OutputStyle}
_OTHER_FOLDERS = {"commands", "skills", "rules"}
_NEAR_FOLDERS = 3
_DOCUMENTS = {"readme", "skill", "claude", "agents", "changelog", "contributing", "license", "index"}
_AGENT_KEYS = {"tools", "disallowedTools", "model", "permissionMode", "maxTurns", "mcpServers", "color"}
_PAGE_KEYS = {"title", "date", "layout", "permalink", "sidebar_position", "sidebar_label", "draft"}
_COMMAND_KEYS = {"allowed-tools", "argument-hint"}
_AGENT_WORDS = re.compile(r"\b(?:[Uu]se this (?:sub-?)?agent|PROACTIVELY|MUST BE USED)\b")
_NESTED_TOOLS = re.compile(r"^tools:[ \t\r]*+\n[ \t]++[\w*\"'][\w*\"'-]*+:\s", re.MULTILINE)


def recognise(clue: Clue) -> Format | None:
    if clue.suffix != ".md":
        return None
    if _is_soul(clue):
        return None if _is_anothers(clue) else Soul(shapes_in(_main_text(clue)))
    kind = _claude_kind(clue)
    return kind(shapes_in(_main_text(clue))) if kind else None


def variant(clue: Clue) -> Format:
    if _is_soul(clue):
        return Soul(shapes_in(_main_text(clue)))
    if clue.content is None:
        return (_configured_kind(clue) or _FOLDERS.get(clue.path.parent.name, Plain))()
    return (_claude_kind(clue) or Plain)(shapes_in(clue.text))


def _is_soul(clue: Clue) -> bool:
    # In lower case, identity.md is more likely a page about logging in.
    is_named_so = clue.path.name.lower() == SOUL.lower() or clue.path.name == IDENTITY
    return is_named_so and (clue.path.stem.isupper() or not _configured_kind(clue))


def _is_anothers(clue: Clue) -> bool:
    """Bastion and Ethos have a SOUL.md too."""
    is_ethos = clue.path.parent.parent.name == "personalities" or clue.sibling("toolset.yaml") is not None
    return clue.path.name != IDENTITY and (is_ethos or bastion.recognise(clue) is not None)


def _main_text(clue: Clue) -> str:
    if clue.path.name != IDENTITY:
        return clue.text
    return Clue(clue.path, clue.sibling(SOUL) or clue.sibling(SOUL.lower())).text


def _configured_kind(clue: Clue) -> type[Plain] | None:
    """By the folder of Claude Code's own that it is under."""
    inner = [child for parent, child in pairwise(clue.path.parent.parts) if parent == ".claude"]
    return _FOLDERS.get(inner[-1]) if inner else None


def _claude_kind(clue: Clue) -> type[Plain] | None:
    layout = lay_out(clue.text, Dialect.USUAL)
    keys, stem = layout.top_keys, clue.path.stem
    is_described = keys >= {"name", "description"}
    if stem.lower() in _DOCUMENTS and (stem.isupper() or not is_described):
        return None
    if kind := _configured_kind(clue):
        return kind
    near = clue.path.parent.parts[::-1][:_NEAR_FOLDERS]
    folder = next((name for name in near if name in _FOLDERS or name in _OTHER_FOLDERS), "")
    if KEEP_CODING in keys and folder != "agents":
        return OutputStyle
    if folder == "output-styles":
        return None if keys & _PAGE_KEYS or ("docs" in near and not is_described) else OutputStyle
    if not is_described or folder in _OTHER_FOLDERS or _NESTED_TOOLS.search(clue.text, 0, layout.end):
        return None
    if folder == "agents":
        return Agent if keys & _AGENT_KEYS or not keys & _PAGE_KEYS else None
    return Agent if _reads_as_agent(layout) else None


def _reads_as_agent(layout: Layout) -> bool:
    keys = layout.top_keys
    has_its_words = _AGENT_WORDS.search(layout.text, 0, layout.end) or layout.body.startswith("You are ")
    if keys & (_PAGE_KEYS | _COMMAND_KEYS):
        return bool(has_its_words and keys & _AGENT_KEYS and "argument-hint" not in keys)
    return bool(has_its_words or keys & _AGENT_KEYS)
