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
from persona_tui.model.fields import PROSE, Value, Values, items_of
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
    name: str,
    workspace: Workspace,
    format_name: str,
    template_name: str | None,
    edit: Edit,
    note: str = "",
    expects_keywords: bool = True,
) -> Created:
    """Create a persona where its runtime looks for one, else in `personas/<slug>/` of the workspace."""
    _require_name(name)
    file_format = first_named(format_name)()
    notices: list[str] = []
    if template_name is None:
        change = Change(_from_defaults(name, file_format, edit), note=note)
    else:
        change, notices = _from_template(name, file_format, template_name, edit, note)
    values = change.document.values
    workspace.require_skills(items_of(values.get(SKILLS)))
    if expects_keywords:
        notices += _keyword_notices(values)
    if file_format.agent and not values.get("description") and not template_name:
        notices.append(
            f"It needs a description, by which {file_format.label} chooses it; its opening words stand in."
        )
    runtime = workspace.runtime()
    if runtime and runtime.name != file_format.name and not file_format.agent:
        label = runtime.label
        notices.append(
            f"This is a {label} workspace, but {label} reads only what --format {runtime.name} makes."
        )
    roster = workspace.roster_file(file_format)
    if roster:
        roster.read()  # This raises if the roster is broken, before anything is created.
    change = replace(change, document=with_generic_keywords_accepted(completed(change.document)))
    if file_format.agent:
        return _in_project(file_format.agent, workspace.root, name, change, notices)
    return _in_new_folder(workspace.root / PERSONAS, file_format.layout.file_name, name, change, notices)


def _keyword_notices(values: Values) -> list[str]:
    keywords = items_of(values.get(KEYWORDS))
    if KEYWORDS in values and not keywords:
        return [f"Warning: {NO_KEYWORDS}."]
    notices = []
    for keyword in keywords:
        reason = why_generic(keyword)
        if reason:
            notices.append(f"The keyword {quoted(keyword)} {reason}. It is kept, with a comment.")
    return notices


def duplicate(source: PersonaFile, document: Document, name: str) -> Created:
    """Copy a persona without its history: beside the original if possible, else into the library."""
    _require_name(name)
    renamed = document
    if "name" in document.values:
        renamed = document.with_values({"name": name})
    note = f"a copy of {source.slug(document.values)}"
    change = Change(renamed, note=note, container=source.container_for(source.format))
    notices = old_name_notices(document, renamed)
    path = source.real_path
    if is_folder_file(path.name) or source.format.bundle:
        collection = path.parent.parent if source.owns_folder else data_folder() / PERSONAS
        return _in_new_folder(collection, path.name, name, change, notices)
    layout = source.format.layout
    suffix = layout.suffix_of(path.name)
    if not Path(layout.file_name).suffix:
        # A Modelfile can have any name, but the library finds it only if the name ends in `.Modelfile`.
        suffix = f".{layout.file_name}"
    stem = free_name(slug_of(name), lambda stem: os.path.lexists(path.with_name(stem + suffix)))
    file = PersonaFile(path.with_name(stem + suffix), source.format)
    saved = file.save(lambda *_: _stamped(change, stem))
    return Created(file, saved, _clash_notices(name, stem) + notices)


def _require_name(name: str) -> None:
    refuse_agents()
    if not name.strip():
        raise PersonaError("a persona needs a name", "give one, as in: new Ada")
    COMMON_FIELD["name"].accept(name)


def _from_defaults(name: str, file_format: Format, edit: Edit) -> Document:
    start = Document(file_format, file_format.default_text())
    values: dict[str, Value] = {}
    if "name" in start.values:
        values["name"] = name
    if PROSE in start.values:
        values[PROSE] = ""
    if file_format.agent and "name" in values:
        # The runtime may require the name in a certain form, such as a slug.
        required = file_format.required({**start.values, **values})
        values["name"] = str(required.get("name") or name)
    document = edit(start.with_values(values))
    prose = document.values[PROSE] or _starting_prose(name, document)
    return document.with_values({PROSE: prose})


def _from_template(
    name: str, file_format: Format, template_name: str, edit: Edit, note: str
) -> tuple[Change, list[str]]:
    """Return the first save of a persona made from a template, and the report of any conversion."""
    template = recorded_template(template_name)
    template_format = template.document.format
    start = based_on(template, Document(template_format, template_format.default_text()), {"name": name})
    note = note or f"created from the template {template.name}"
    if file_format.has_defaults:
        edited = edit(start)
        document = based_on(template, edited, edited.values)
        return Change(document, "template", note, {"template": template.name}), []
    # Converting writes the tone into the prose, so the prose is made again with the tone that the user gave.
    conversion = converted(start, file_format)
    tone = edit(conversion.document).values.get("tone", start.values["tone"])
    with_tone = converted(start.with_values({"tone": items_of(tone)}), file_format)
    document = conversion.document.with_values({PROSE: with_tone.document.values[PROSE]})
    return Change(edit(document), note=note), conversion.report


def _starting_prose(name: str, document: Document) -> str:
    if document.format.agent:
        return _SKELETON.format(name=name)
    domains = ", ".join(items_of(document.values.get(DOMAINS)))
    tone = ", ".join(items_of(document.values.get("tone")))
    prose = f"{name} is a helpful assistant."
    if domains:
        prose = f"You are {name}. You help with {domains}."
    # A runtime that builds its own prompt sends the prose alone, so the voice has to be in it.
    if tone and document.format.request(document, ()) is not None:
        prose += f"\nKeep to this voice in every reply: {tone}."
    return prose


def _stamped(change: Change, slug: str) -> Change:
    """Return the change with the values that are set once, at creation."""
    values = change.document.values
    stamps: dict[str, Value] = {}
    if CREATED_AT in values:
        stamps[CREATED_AT] = datetime.now().astimezone().isoformat(timespec="milliseconds")
    is_routed = any(values.get(name) is not None for name in (DOMAINS, KEYWORDS, BASE_WEIGHT))
    if is_routed and CURRENT_WEIGHT in values:
        base_weight = values[BASE_WEIGHT]
        stamps[CURRENT_WEIGHT] = DEFAULT_WEIGHT if base_weight is None else base_weight
    if values.get("slug"):
        stamps["slug"] = slug
    return replace(change, document=change.document.with_values(stamps))


def _in_new_folder(
    collection: Path, file_name: str, name: str, change: Change, notices: list[str]
) -> Created:
    file_format = change.document.format
    home = _make_free_folder(collection, slug_of(name), file_format)
    file = PersonaFile(home / file_name, file_format)
    workspace = Workspace.around(home / file_name)
    try:
        with file.history():
            # Opening the history finishes any interrupted move away from here, which `file` then follows.
            has_moved = file.exists
        if has_moved:
            return _in_new_folder(collection, file_name, name, change, notices)
        roster = workspace.roster_file(file_format) if workspace else None
        if roster and not roster.exists:
            write_user_file(roster.path, roster.roster_class.empty_text.encode())
        saved = file.save(lambda *_: _stamped(change, home.name))
    except PersonaError:
        with suppress(OSError):
            home.rmdir()
        raise
    return Created(file, saved, [*_clash_notices(name, home.name), *notices])


def _in_project(agent: CodingAgent, root: Path, name: str, change: Change, notices: list[str]) -> Created:
    slug = free_name(slug_of(name), lambda slug: os.path.lexists(root / agent.path_for(slug)))
    if slug != slug_of(name) and change.document.values.get("name"):  # A runtime loads one agent of a name.
        change = replace(change, document=change.document.with_values({"name": slug}))
    file = PersonaFile(root / agent.path_for(slug), change.document.format)

    def plan(*_: object) -> Change:
        if file.exists:
            raise ChangedOnDiskError
        return change

    return Created(file, file.save(plan), [*_clash_notices(name, slug), *notices])


def _clash_notices(name: str, slug: str) -> list[str]:
    wanted = slug_of(name)
    if slug == wanted:
        return []
    return [f"There is a persona called {wanted} already, so this one is {slug}."]


def _make_free_folder(collection: Path, slug: str, file_format: Format) -> Path:
    """Create a folder under a free slug. `mkdir` is atomic, so two writers cannot get the same one."""
    is_private = file_format.layout.is_private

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
