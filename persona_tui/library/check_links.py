"""Checking that the files that a coding tool's prompt links to are there."""

import os
from collections.abc import Iterator
from pathlib import Path

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.formats.places import without_archive
from persona_tui.formats.project_root import folders_down_to, is_home, project_root, repository_root
from persona_tui.lint.placing import finding_in_field
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.text import quoted
from persona_tui.prose.links import file_imports, file_links
from persona_tui.store.git_ignore import would_ignore_any
from persona_tui.store.reader import PersonaReader

_MAX_PATH_SHOWN = 200


def link_findings(file: PersonaReader, document: Document) -> Iterator[Finding]:
    top = _top_folder(file, document)
    if top is None:
        return
    text = str(document.values[PROSE] or "")
    links = file_links(text)
    if document.format.has_imports:
        links += file_imports(text)
    # An author may write a link from the file's folder, or from wherever the agent works.
    folders = [file.real_path.parent]
    folders += [folder for folder in without_archive(file.own_path).parents if folder.is_relative_to(top)]
    seen_paths = set()
    for link in links:
        if link.path not in seen_paths and _is_missing(link.path, folders, top):
            shown_path = quoted(link.path, _MAX_PATH_SHOWN)
            message = f"there is no {shown_path} in the project; correct the path, or remove it"
            yield finding_in_field(document, PROSE, link.offset, LintRule.MISSING_REFERENCE, message)
        seen_paths.add(link.path)


def _top_folder(file: PersonaReader, document: Document) -> Path | None:
    """Return the folder in which its links should end. None if they may mean the files of any project."""
    file_format = document.format
    path = without_archive(file.own_path)
    root = project_root(path)
    if file_format.kind is FileKind.PERSONA and file_format.agent is None:
        return None
    if root is None and file_format.kind not in (FileKind.INSTRUCTIONS, FileKind.SKILL):
        return None
    repository = repository_root(path.parent)
    if repository in folders_down_to(path.parent) and not is_home(path.parent):
        return repository
    is_users_own = is_home(path.parent.parent) and path.parent.name.startswith(".")
    if is_users_own:
        return None
    return root or path.parent


def _is_missing(link_path: str, folders: list[Path], top: Path) -> bool:
    """A link that leaves the project, such as to a repository beside it, is not judged."""
    if link_path.startswith("/"):
        candidates = [top / link_path.lstrip("/"), Path(link_path)]
        is_judged = link_path.count("/") == 1 or os.path.lexists(top / link_path.split("/")[1])
    else:
        candidates = [Path(os.path.normpath(folder / link_path)) for folder in folders]
        is_judged = any(candidate.is_relative_to(top) for candidate in candidates)
    if not is_judged or any(os.access(candidate, os.F_OK) for candidate in candidates):
        return False
    # A file that git ignores is built or personal, so a fresh clone lacks it.
    ending = "/" if link_path.endswith("/") else ""
    names = [f"{path.relative_to(top).as_posix()}{ending}" for path in candidates if path.is_relative_to(top)]
    return not would_ignore_any(top, names)
