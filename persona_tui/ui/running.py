"""Running the app until the user is done, by way of any template that they open from it."""

import sys
from contextlib import suppress

from persona_tui.model.errors import PersonaError
from persona_tui.model.wording import visible
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.saving import Change
from persona_tui.ui.app import PersonaApp
from persona_tui.ui.session import Session


def run(file: PersonaFile) -> int:
    if file.is_default and file.read() is None:
        with suppress(PersonaError):  # The app opens all the same, and says why once it saves.
            file.save(lambda current, _: None if file.path.exists() else Change(current))
    session = Session(file)
    while True:
        app = PersonaApp(session)
        try:
            app.run()
        finally:
            session.keep_draft()
        code = run(PersonaFile(app.visiting)) if app.visiting else app.return_code or 0
        if code or not app.visiting:
            break
    if session.keeper.path.exists():
        kept = f"Your unsaved draft is kept, and is offered when you next open {file.path}."
        print(visible(kept), file=sys.stderr)
    return code
