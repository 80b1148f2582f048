"""Preview: the prompt exactly as the API returns it, each part beside its source and size."""

from textual import events
from textual.app import ComposeResult

from persona_tui.formats.base import Ability
from persona_tui.model.errors import PersonaError
from persona_tui.model.prompt import Part, Prompt
from persona_tui.render.prompt import BASE_PROMPT, GUIDELINE, estimated_tokens, system_prompt
from persona_tui.store.disk import explained, write_user_file
from persona_tui.store.locations import expanded
from persona_tui.ui.actions import ACTION_WITH_ID, bindings
from persona_tui.ui.base import BaseApp, Pane
from persona_tui.ui.flows.asking import ask_path
from persona_tui.ui.widgets.background import follow
from persona_tui.ui.widgets.cells import Cell, clipped, joined, plain, switch
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.syntax import prompt_line
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.text_view import Row, note

PREFIX_VIEW, SHAPED_VIEW, SHEET_VIEW = range(3)
_RULE = [(" │ ", "faint")]
_SIZE_WIDTH = 7


class Parts(Picker):
    SCOPE = "parts"
    BINDINGS = bindings(SCOPE)

    def __init__(self, pane: "PreviewPane") -> None:
        super().__init__(pane.go_to_source, id="parts", classes="frame")
        self.pane = pane
        self.label_width = 0

    def under(self, row: Row) -> str:
        """A prompt of one part would be all cursor."""
        return super().under(row) if self.count > 1 else ""

    def is_shortcut(self, event: events.Click) -> bool:
        return event.chain > 1 or event.x <= self.label_width

    def action_choose(self) -> None:
        if self.count:
            super().action_choose()
        else:
            self.pane.app.flow(lambda: self.screen.run_action("edit"))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(text := self.pane.current_text())
        self.pane.app.say(f"Sent {len(text):,} characters to the terminal's clipboard.")

    def action_write(self) -> None:
        self.pane.app.flow(lambda: _write(self.pane.app, self.pane.current_text()))


class PreviewPane(Pane):
    SCOPE = "preview"
    BINDINGS = bindings(SCOPE)
    VIEWS = ("Prefix", "Shaped prompt", "Character sheet")

    def compose(self) -> ComposeResult:
        self.base = TextBox(self._base_edited, id="base", classes="frame", placeholder="none; type one here")
        self.base.border_title = "Base prompt"
        self.parts = Parts(self)
        self.prompt = Prompt(())
        yield from (self.parts, self.base)

    def enter(self) -> None:
        self.screen.set_focus(self.parts)

    def set_view(self, view: int) -> None:
        self.parts.move_to(0)
        super().set_view(view)
        self.enter()

    def show(self) -> None:
        self.base.show(self.desk.base_prompt)
        self.base.display = self.view == SHAPED_VIEW
        self.parts.border_title = switch(self.VIEWS, self.view)
        if self.view == SHEET_VIEW and (sheet := self.session.sheet):
            self.parts.border_subtitle = "not sent to the model"
            self.parts.show([Row([prompt_line(line, [(" ", "")])]) for line in sheet.split("\n")])
        else:
            self._show_prompt(self.current_prompt())

    def current_text(self) -> str:
        return self.session.sheet if self.view == SHEET_VIEW else self.current_prompt().text

    def current_prompt(self) -> Prompt:
        session, format = self.session, self.session.file.format
        if session.draft.source.error:
            return Prompt(())
        if self.view == PREFIX_VIEW:
            return system_prompt(format, session.draft.values)
        return self.desk.conversation.shaped_prompt(
            self.desk.base_prompt, format, session.draft.values, session.rules
        )

    def go_to_source(self, index: int) -> None:
        part = self.prompt.parts[index]
        if part.signal == BASE_PROMPT:
            self.screen.set_focus(self.base)
        elif part.field or part.signal:
            self.app.flow(
                lambda: self.screen.run_action(f"reveal({part.field!r})" if part.field else "playground")
            )

    def _base_edited(self) -> None:
        self.desk.base_prompt = self.base.value
        follow(self, "preview", self.current_prompt, self._show_prompt, len(self.prompt.text))

    def _show_prompt(self, prompt: Prompt) -> None:
        self.prompt = prompt
        text = prompt.text
        self.parts.border_subtitle = plain(f"{len(text):,} characters · ≈{estimated_tokens(text):,} tokens")
        labels = [self._source_of(part) for part in prompt.parts]
        width = self.parts.label_width = min(max(map(len, ["From", *labels])), 24) + 1 + _SIZE_WIDTH
        margin = Cell(width=width)
        heading = Cell(
            f" {'From':<{width - _SIZE_WIDTH - 1}}{'tokens':>{_SIZE_WIDTH}}", role="muted", width=width
        )
        rows = [Row([heading, Cell(self._caption(), (), "comment", _RULE, _RULE)])]
        for index, (part, label) in enumerate(zip(prompt.parts, labels, strict=True)):
            if part.opens_section or not index:
                rows.append(Row([margin, Cell(gutter=_RULE)]))
            name = clipped(label, room := width - _SIZE_WIDTH - 1).ljust(room)
            size = f"≈{estimated_tokens(part.text):,}".rjust(_SIZE_WIDTH)
            source = joined(
                (" ", ""), (name, "key" if part.field else "number"), (size, "muted"), width=width
            )
            for number, line in enumerate(part.text.split("\n")):
                rows.append(Row([margin if number else source, prompt_line(line, _RULE)], index))
        empty = (
            "There is no prompt until the source is fixed."
            if self.session.persona is None
            else "Every field is empty."
        )
        way_out = f"{ACTION_WITH_ID['app.edit'].key} goes to Edit."
        self.parts.show(rows if prompt.parts else [note(f" {empty} {way_out}")])

    def _caption(self) -> str:
        format = self.session.file.format
        if self.view == PREFIX_VIEW:
            return format.caveat or "The persona alone, the same on every turn."
        if not format.has(Ability.DEFAULTS):
            return "Its own runtime adds no guidelines. This is how it reads with ours."
        if messages := self.desk.conversation.messages:
            return f'For the playground\'s message, "{clipped(messages[-1], 40)}".'
        return f"Type in the playground ({ACTION_WITH_ID['app.playground'].key}) to add guidelines."

    def _source_of(self, part: Part) -> str:
        field = next((f for f in self.session.file.format.fields if f.name == part.field), None)
        if field and field.block == "profile" and part.title != GUIDELINE:
            return part.title  # A line of the brief comes from several fields.
        return field.label if field else part.signal or part.title


async def _write(app: BaseApp, text: str) -> None:
    if not (name := await ask_path(app, "Write to a file", "Write", "prompt.md", str)):
        return
    path = expanded(name).absolute()
    with explained(path, "write it"):
        exists = path.exists()
        if not path.parent.is_dir():
            raise PersonaError("there is no such folder", "create it first", path=path.parent)
    if exists and any(own.exists() and path.samefile(own) for own in app.session.file.paths.values()):
        raise PersonaError("that is the persona itself", "choose another name", path=path)
    if (
        exists
        and await app.ask(
            Question("Overwrite?", f"{path} exists.", [Option("Go back"), Option("Overwrite", "y")])
        )
        != 1
    ):
        return
    write_user_file(path, text.encode() + b"\n")
    app.say(f"Wrote {path}.")
