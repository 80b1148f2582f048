"""Checking that the files that a coding tool's prompt links to are there."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from persona_tui.formats.base import FileKind
from persona_tui.formats.document import Document
from persona_tui.formats.places import without_archive
from persona_tui.formats.project_root import folders_down_to, is_home, project_root, repository_root
from persona_tui.lint.placing import finding_in_field
from persona_tui.model.fields import PROSE
from persona_tui.model.findings import Finding
from persona_tui.model.lint_rules import LintRule
from persona_tui.model.one_pass import once_per_pass
from persona_tui.model.result_cache import cached
from persona_tui.model.text import quoted
from persona_tui.store.git_ignore import ask_ahead, would_ignore_any
from persona_tui.store.reader import PersonaReader

_MAX_PATH_SHOWN = 200


class AbsentFile(NamedTuple):
    """A file that a prompt links to, and that is not on disk."""

    link: str
    offset: int
    top: Path
    names: list[str]
    """The paths that the link may mean, from `top`."""


def link_findings(file: PersonaReader, document: Document) -> Iterator[Finding]:
    for absent in absent_files(file, document):
        # A file that git ignores is built or personal, so a fresh clone lacks it.
        if not would_ignore_any(absent.top, absent.names):
            shown_path = quoted(absent.link, _MAX_PATH_SHOWN)
            message = f"there is no {shown_path} in the project; correct the path, or remove it"
            yield finding_in_field(document, PROSE, absent.offset, LintRule.MISSING_REFERENCE, message)


def ask_git_about(files: Iterable[AbsentFile]) -> None:
    """Ask about all of them at once, so that `link_findings` need not run git for each."""
    names_by_top: dict[Path, list[str]] = defaultdict(list)
    for absent in files:
        names_by_top[absent.top] += absent.names
    for top, names in names_by_top.items():
        ask_ahead(top, names)


@once_per_pass
def absent_files(file: PersonaReader, document: Document) -> list[AbsentFile]:
    top = _top_folder(file, document)
    if top is None:
        return []
    text = str(document.values[PROSE] or "")
    has_imports = document.format.has_imports
    if "](" not in text and not has_imports:
        return []
    links = cached("links", [text, str(has_imports)], lambda: _links_in(text, has_imports))
    # An author may write a link from the file's folder, or from wherever the agent works.
    folders = [file.real_path.parent]
    folders += [folder for folder in without_archive(file.own_path).parents if folder.is_relative_to(top)]
    by_link: dict[str, AbsentFile] = {}
    for link, offset in links:
        names = _names_if_absent(link, tuple(folders), top)
        if names is not None:
            by_link.setdefault(link, AbsentFile(link, offset, top, names))
    return list(by_link.values())


def _links_in(text: str, has_imports: bool) -> list[tuple[str, int]]:
    from persona_tui.prose.links import file_imports, file_links  # A cached run need not import the parser.

    links = file_links(text)
    if has_imports:
        links += file_imports(text)
    return [(link.path, link.offset) for link in links]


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


@once_per_pass
def _names_if_absent(link_path: str, folders: tuple[Path, ...], top: Path) -> list[str] | None:
    """A link that leaves the project, such as to a repository beside it, is not judged."""
    if link_path.startswith("/"):
        candidates = [top / link_path.lstrip("/"), Path(link_path)]
        is_judged = link_path.count("/") == 1 or os.path.lexists(top / link_path.split("/")[1])
    else:
        candidates = [Path(os.path.normpath(folder / link_path)) for folder in folders]
        is_judged = any(candidate.is_relative_to(top) for candidate in candidates)
    if not is_judged or any(os.access(candidate, os.F_OK) for candidate in candidates):
        return None
    ending = "/" if link_path.endswith("/") else ""
    return [f"{path.relative_to(top).as_posix()}{ending}" for path in candidates if path.is_relative_to(top)]
