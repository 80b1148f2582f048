"""Running the app until the user is done."""

import sys
from contextlib import suppress
from pathlib import Path

from persona_tui.model.errors import PersonaError
from persona_tui.model.text import visible
from persona_tui.store.library import recent
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.save import Change
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.session import Session


def run(file: PersonaFile | None, folder: Path | None = None) -> int:
    """On a persona or, with none, on the library."""
    if file and file.is_default and file.read() is None:
        with suppress(PersonaError):  # The app opens all the same, and says why once it saves.
            file.save(lambda current, _: None if file.exists else Change(current))
    app = PersonaApp(Session(file) if file else None, folder)
    app.greeting = "New here? `persona-tui demo` gives a tour." * recent.is_first_run()
    try:
        app.run()
    finally:
        app.desk.keep_drafts()
    for session in app.desk.sessions:
        if session.keeper.path.exists():
            kept = f"Your unsaved draft is kept, and is offered when you next open {session.file.path}."
            print(visible(kept), file=sys.stderr)
    return app.return_code or 0


def run_demo() -> int:
    from persona_tui.store.demo import demo_library
    from persona_tui.ui.tour import DemoApp

    with demo_library() as folder:
        app = DemoApp(folder)
        app.run()
    return app.return_code or 0
