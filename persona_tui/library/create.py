"""Creating a persona: from nothing, from a template, or as a copy of another."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from persona_tui.formats.agent import CodingAgent
from persona_tui.formats.base import Format
from persona_tui.formats.document import Document
from persona_tui.formats.known_names import is_folder_file
from persona_tui.formats.layout import PERSONAS
from persona_tui.formats.registry import first_named
from persona_tui.library.template_edits import based_on, recorded_template
from persona_tui.lint.routing import with_generic_keywords_accepted
from persona_tui.model.blocks import (
    BASE_WEIGHT,
    CREATED_AT,
    CURRENT_WEIGHT,
    DEFAULT_WEIGHT,
    DOMAINS,
    KEYWORDS,
    SKILLS,
)
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import PROSE, Value, items_of
from persona_tui.model.folders import data_folder
from persona_tui.model.keywords import NO_KEYWORDS, why_generic
from persona_tui.model.persona import COMMON_FIELD
from persona_tui.model.slugs import slug_of
from persona_tui.model.text import quoted
from persona_tui.render.conversion import completed, converted
from persona_tui.store.agent_guard import refuse_agents
from persona_tui.store.disk import explained
from persona_tui.store.permissions import Permissions
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change, ChangedOnDiskError, Saved
from persona_tui.store.saving.renaming import old_name_notices
from persona_tui.store.workspace import Workspace, free_name
from persona_tui.store.writing import make_folder, write_user_file

Edit = Callable[[Document], Document]
_SKELETON = """You are {name}. Do the task that you are handed, then report back.

## How to work

1. Read the code and documents that the task concerns.
2. Do the work in small steps, and check each one.

## Boundaries

- Never go beyond the task that you were given.
- Never print or store a secret.

## Report

Give the result first, then the evidence, then anything that you could not check."""


@dataclass(frozen=True)
class Created:
    file: PersonaFile
    saved: Saved
    notices: list[str]


def create_persona(
    name: str, workspace: Workspace, format_name: str, template_name: str | None, edit: Edit, note: str = ""
) -> Created:
    """Create a persona where its runtime looks for one, else in `personas/<slug>/` of the workspace."""
    _require_name(name)
    format = first_named(format_name)()
    change, notices = _first_change(name, format, template_name, edit, note)
    values = change.document.values
    workspace.require_skills(items_of(values.get(SKILLS)))
    keywords = items_of(values.get(KEYWORDS))
    notices += [
        f"The keyword {quoted(k)} {why_generic(k)}. It is kept, with a comment."
        for k in keywords
        if why_generic(k)
    ]
    if format.agent and not values.get("description") and not template_name:
        notices.append(
            f"It needs a description, by which {format.label} chooses it; its opening words stand in."
        )
    if not keywords and KEYWORDS in values:
        notices.append(f"Warning: {NO_KEYWORDS}.")
    if (runtime := workspace.runtime()) and runtime.name != format.name and not format.agent:
        label = runtime.label
        notices.append(
            f"This is a {label} workspace, but {label} reads only what --format {runtime.name} makes."
        )
    if roster := workspace.roster_file(format):
        roster.read()  # A broken roster refuses before anything is created.
    change = replace(change, document=with_generic_keywords_accepted(completed(change.document)))
    if format.agent:
        return _in_project(format.agent, workspace.root, name, change, notices)
    return _in_new_folder(workspace.root / PERSONAS, format.layout.file_name, name, change, notices)


def duplicate(source: PersonaFile, document: Document, name: str) -> Created:
    """Copy a persona without its history: beside the original if possible, else into the library."""
    _require_name(name)
    named = document.with_values({"name": name} if "name" in document.values else {})
    change = Change(
        named, note=f"a copy of {source.slug(document.values)}", container=source.container_for(source.format)
    )
    path, notices = source.real_path, old_name_notices(document, named)
    if is_folder_file(path.name) or source.format.bundle:
        collection = path.parent.parent if source.owns_folder else data_folder() / PERSONAS
        return _in_new_folder(collection, path.name, name, change, notices)
    # A file such as a Modelfile can have any name, but a search finds it only by that word.
    usual_name = source.format.layout.file_name
    suffix = source.format.layout.suffix_of(path.name) if Path(usual_name).suffix else f".{usual_name}"
    stem = free_name(slug_of(name), lambda stem: os.path.lexists(path.with_name(stem + suffix)))
    file = PersonaFile(path.with_name(stem + suffix), source.format)
    return Created(file, file.save(lambda *_: _stamped(change, stem)), _clash_notices(name, stem) + notices)


def _require_name(name: str) -> None:
    refuse_agents()
    if not name.strip():
        raise PersonaError("a persona needs a name", "give one, as in: new Ada")
    COMMON_FIELD["name"].accept(name)


def _first_change(
    name: str, format: Format, template_name: str | None, edit: Edit, note: str
) -> tuple[Change, list[str]]:
    if template_name is None:
        start = Document(format, format.default_text())
        own = {field: value for field, value in (("name", name), (PROSE, "")) if field in start.values}
        if format.agent and "name" in own:
            own["name"] = str(format.required({**start.values, **own}).get("name") or name)
        document = edit(start.with_values(own))
        document = document.with_values({PROSE: document.values[PROSE] or _prose(name, document)})
        return Change(document, note=note), []
    template = recorded_template(template_name)
    template_format = template.document.format
    start = based_on(template, Document(template_format, template_format.default_text()), {"name": name})
    note = note or f"created from the template {template.name}"
    if format.has_defaults:
        edited = edit(start)
        document = based_on(template, edited, edited.values)
        return Change(document, "template", note, {"template": template.name}), []
    # A tone that is given replaces the template's before that is written into the prose.
    conversion = converted(start, format)
    tone = edit(conversion.document).values.get("tone", start.values["tone"])
    prose = converted(start.with_values({"tone": items_of(tone)}), format).document.values[PROSE]
    return Change(edit(conversion.document.with_values({PROSE: prose})), note=note), conversion.report


def _prose(name: str, document: Document) -> str:
    if document.format.agent:
        return _SKELETON.format(name=name)
    domains, tone = (", ".join(items_of(document.values.get(field))) for field in (DOMAINS, "tone"))
    lines = [f"You are {name}. You help with {domains}." if domains else f"{name} is a helpful assistant."]
    # A runtime that builds its own prompt sends the prose alone, so the voice has to be in it.
    if tone and document.format.request(document, ()) is not None:
        lines.append(f"Keep to this voice in every reply: {tone}.")
    return "\n".join(lines)


def _stamped(change: Change, slug: str) -> Change:
    """Return the change with the values that are set once, at creation."""
    values = change.document.values
    stamps: dict[str, Value] = {CREATED_AT: datetime.now().astimezone().isoformat(timespec="milliseconds")}
    if any(values.get(name) is not None for name in (DOMAINS, KEYWORDS, BASE_WEIGHT)):
        weight = DEFAULT_WEIGHT if values[BASE_WEIGHT] is None else values[BASE_WEIGHT]
        stamps |= {CURRENT_WEIGHT: weight}
    stamps |= {"slug": slug} if values.get("slug") else {}
    return replace(
        change, document=change.document.with_values({k: v for k, v in stamps.items() if k in values})
    )


def _in_new_folder(
    collection: Path, file_name: str, name: str, change: Change, notices: list[str]
) -> Created:
    format = change.document.format
    home = _claim(collection, slug_of(name), format)
    file, workspace = PersonaFile(home / file_name, format), Workspace.around(home / file_name)
    try:
        with file.history():
            # Opening the history finishes any interrupted move away from here, which `file` then follows.
            has_moved = file.exists
        if has_moved:
            return _in_new_folder(collection, file_name, name, change, notices)
        roster = workspace.roster_file(format) if workspace else None
        if roster and not roster.exists:
            write_user_file(roster.path, roster.roster_class.empty_text.encode())
        saved = file.save(lambda *_: _stamped(change, home.name))
    except PersonaError:
        with suppress(OSError):
            home.rmdir()
        raise
    return Created(file, saved, [*_clash_notices(name, home.name), *notices])


def _in_project(agent: CodingAgent, root: Path, name: str, change: Change, notices: list[str]) -> Created:
    format = change.document.format
    slug = free_name(slug_of(name), lambda slug: os.path.lexists(root / agent.path_for(slug)))
    if slug != slug_of(name) and change.document.values.get("name"):  # A runtime loads one agent of a name.
        change = replace(change, document=change.document.with_values({"name": slug}))
    file = PersonaFile(root / agent.path_for(slug), format)

    def plan(*_: object) -> Change:
        if file.exists:
            raise ChangedOnDiskError
        return change

    return Created(file, file.save(plan), [*_clash_notices(name, slug), *notices])


def _clash_notices(name: str, slug: str) -> list[str]:
    wanted = slug_of(name)
    return [] if slug == wanted else [f"There is a persona called {wanted} already, so this one is {slug}."]


def _claim(collection: Path, slug: str, format: Format) -> Path:
    """Create a folder under a free slug. Creating it is the test, so two writers cannot get the same one."""
    is_private = format.layout.is_private

    def is_taken(name: str) -> bool:
        permissions = Permissions.of(collection / name)
        try:
            (collection / name).mkdir(mode=0o700 if is_private else 0o777)
        except FileExistsError:
            return True
        permissions.apply_ids(collection / name)
        return False

    with explained(collection, "create a folder in it"):
        make_folder(collection, is_private or collection.is_relative_to(data_folder()))
        return collection / free_name(slug, is_taken)


# Export and import
