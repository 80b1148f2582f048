"""The files that lie among agents but are not listed as personas."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from persona_tui.formats.known_names import (
    agents_by_suffix,
    is_folder_file,
)
from persona_tui.library.entry import LibraryEntry
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import counted
from persona_tui.store.locations import probe_file


def skipped_files(candidates: Iterable[Path], personas: Iterable[LibraryEntry]) -> dict[Path, str]:
    """Return the files that lie among agents but are not listed, each with the reason."""
    listed: set[Path] = set()
    # Each folder that holds an agent, with that agent's suffix.
    neighbours: set[tuple[Path, str]] = set()
    for persona in personas:
        listed.update(persona.paths)
        if not is_folder_file(persona.path.name):
            neighbours.add((persona.path.parent, persona.path.suffix))
    agents = agents_by_suffix()
    skipped = {}
    for path in candidates:
        agent = agents.get(path.suffix)
        is_document = path.stem.isupper() or path.stem.lower() in ("readme", "index")
        if agent is None or is_document or path in listed:
            continue
        is_in_agents_folder = path.parent.name == agent.folder.name and not agent.shares_suffix
        if is_in_agents_folder or (path.parent, path.suffix) in neighbours:
            try:
                skipped[path] = agent.why_not_agent(probe_file(path).text)
            except PersonaError as error:
                skipped[path] = error.problem
    return skipped


def describe_skipped(skipped: Mapping[Path, str]) -> str:
    counts = Counter(skipped.values())
    if len(counts) == 1:
        reasons = list(counts)
    else:
        reasons = [f"{reason} ({count})" for reason, count in counts.items()]
    return f"{counted(len(skipped), 'file')} skipped: {', '.join(reasons)}"
