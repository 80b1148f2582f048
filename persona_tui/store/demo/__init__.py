"""The demo's library: three personas, with a history, a proposal and scenarios, all made by real saves."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from persona_tui.formats.document import Document
from persona_tui.model.fields import Values, items_of
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.proposals import propose
from persona_tui.store.save import Change

_NOT_INHERITED = ("XDG_", "GIT_", "HF_HOME", "HF_HUB_CACHE", "PERSONA_TUI_", "ETHOS_")
_KEPT_BOUNDARIES = ("Never reveal credentials", "Say when you are guessing")
_REVISIONS: tuple[tuple[str, str, Values], ...] = (
    (
        "author",
        "Own up to gaps",
        {"response_style_rules": ("Lead with the answer", "Say what you did not check")},
    ),
    ("author", "Answer for deploys too", {"routing.trigger_keywords": ("production", "outage", "deploy")}),
    ("editor", "Less stiff", {"tone": ("warm", "direct"), "boundaries": _KEPT_BOUNDARIES}),
    ("author", "Steadier under pressure", {"personality_traits": ("curious", "calm", "patient")}),
)


@contextmanager
def demo_library() -> Iterator[Path]:
    """Yield the library, with a temporary home folder so that no file of the user's is read or written."""
    environment = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="persona-tui-demo-") as scratch:
        home = Path(os.path.realpath(scratch))
        library = home / "demo"
        shutil.copytree(
            Path(__file__).with_name("personas"), library / "personas", copy_function=shutil.copyfile
        )
        try:
            for name in [name for name in os.environ if name.startswith(_NOT_INHERITED)]:
                del os.environ[name]
            os.environ |= {"HOME": str(home), "USERPROFILE": str(home), "PERSONA_TUI_HOME": str(home / "own")}
            _make_history(library / "personas" / "ada" / "persona.yaml")
            with chdir(library):
                yield library
        finally:
            os.environ.clear()
            os.environ.update(environment)


def _make_history(path: Path) -> None:
    first, file = path.read_bytes(), PersonaFile(path)
    path.unlink()
    _save(file, "author", Change(Document.from_bytes(file.format, first), note="First draft", verbatim=True))
    for author, note, values in _REVISIONS:
        _save(file, author, Change(file.load().with_values(values), note=note))
    file.name_revision(3, "shipped")
    os.environ["GIT_AUTHOR_NAME"] = "agent"

    def widen(document: Document) -> Document:
        tools = items_of(document.values["capabilities.toolset"])
        return document.with_values({"capabilities.toolset": (*tools, "restart_service")})

    propose(file, "I could end outages sooner if I could restart services myself.", widen)
    os.environ["GIT_AUTHOR_NAME"] = "you"


def _save(file: PersonaFile, author: str, change: Change) -> None:
    os.environ["GIT_AUTHOR_NAME"] = author
    file.save(lambda *_: change)
