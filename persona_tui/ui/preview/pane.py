"""The Preview screen: what is sent to the model, each part beside its source and size."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

from textual import events
from textual.app import ComposeResult
from textual.message import Message

from persona_tui.model.errors import PersonaError
from persona_tui.model.prompt import Part, estimated_tokens
from persona_tui.model.request import Request
from persona_tui.render.conversation import Shaping
from persona_tui.render.prompt import BASE_PROMPT, GUIDELINE
from persona_tui.store.disk import explained
from persona_tui.store.locations import expanded
from persona_tui.store.writing import write_user_file
from persona_tui.ui.actions import bindings
from persona_tui.ui.base_app import BaseApp
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.cells import Cell, joined
from persona_tui.ui.widgets.dialogs import Option, Question
from persona_tui.ui.widgets.highlighting import prompt_line
from persona_tui.ui.widgets.labels import framed, plain, view_tabs
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row, prompt_rows, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import compute_by_size
from persona_tui.ui.widgets.wrapping import clipped

_DIVIDER = [(" │ ", "faint")]
_CUT = [(" ✂ ", "warning")]
_NO_MESSAGE = "(the user's message)"
_MAX_LABEL_WIDTH = 24
_SIZE_WIDTH = 7


class PreviewView(Enum):
    PROMPT = auto()
    SHAPED = auto()
    SHEET = auto()


_VIEW_TITLES = {
    PreviewView.PROMPT: "Prompt",
    PreviewView.SHAPED: "With shaping",
    PreviewView.SHEET: "Character sheet",
}


class PartList(Picker):
    SCOPE = "parts"
    BINDINGS = bindings(SCOPE)
    source_column_width = 0

    class CopyRequested(Message):
        pass

    class WriteRequested(Message):
        pass

    def row_role(self, row: Row) -> str:
        return super().row_role(row) if self.count > 1 else ""  # A single part would be all cursor.

    def click_selects(self, event: events.Click) -> bool:
        return event.chain > 1 or event.x <= self.source_column_width

    def action_choose(self) -> None:
        self.post_message(self.Selected(self.cursor))  # Even with no parts, when it leads to Edit.

    def action_copy(self) -> None:
        self.post_message(self.CopyRequested())

    def action_write(self) -> None:
        self.post_message(self.WriteRequested())


class PreviewPane(Pane):
    SCOPE = "preview"
    BINDINGS = bindings(SCOPE)

    def compose(self) -> ComposeResult:
        self.base = framed(TextBox(id="base", placeholder="none; type one here"), "Base prompt")
        self.parts = PartList(id="parts", classes="frame")
        self.request = Request(())
        self._current_view = PreviewView.PROMPT
        yield from (self.parts, self.base)

    @property
    def _available_views(self) -> list[PreviewView]:
        if self.session.is_shaping:
            return list(PreviewView)
        return [PreviewView.PROMPT, PreviewView.SHEET]

    @property
    def views(self) -> Sequence[str]:
        return [_VIEW_TITLES[view] for view in self._available_views]

    def why_unmet(self, need: Need) -> str:
        if need is Need.PROMPT_VIEW and self._current_view is PreviewView.SHEET:
            return "only in the prompt"
        return ""

    def on_mount(self) -> None:
        self.base.show(self.state.base_prompt)

    def enter(self) -> None:
        self.screen.set_focus(self.parts)

    def set_view(self, view: int) -> None:
        self.parts.move_to(0)
        self._current_view = self._available_views[view]
        self.show()
        self.enter()
        self.post_message(self.ActionsChanged())

    def show(self) -> None:
        if self._current_view not in self._available_views:
            self.set_view(0)
        self.view = self._available_views.index(self._current_view)
        self.base.display = self._current_view is PreviewView.SHAPED
        self.parts.border_title = view_tabs(self.views, self.view)
        if self._current_view is PreviewView.SHEET and (sheet := self.session.sheet):
            self.parts.border_subtitle = "not sent to the model"
            self.parts.show(prompt_rows(sheet))
        else:
            self._show_request(self._current_request())

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        self.state.base_prompt = event.value
        compute_by_size(
            self, "preview", self._current_request, self._show_request, len(self.request.prompt.text)
        )

    def on_picker_selected(self, event: Picker.Selected) -> None:
        if not self.parts.count:
            self.app.start_flow(self.app.show_screen, ScreenId.EDIT)
            return
        part = self.request.parts[event.index]
        if part.signal == BASE_PROMPT:
            self.screen.set_focus(self.base)
        elif part.field:
            self.app.start_flow(self.app.reveal, part.field)
        elif part.signal:
            self.app.start_flow(self.app.show_screen, ScreenId.PLAYGROUND)

    def on_part_list_copy_requested(self) -> None:
        text = self._current_text()
        self.app.copy_to_clipboard(text)
        self.app.notify(f"Sent {len(text):,} characters to the terminal's clipboard.")

    def on_part_list_write_requested(self) -> None:
        self.app.start_flow(_write_to_file, self.app, self._current_text())

    def _current_text(self) -> str:
        return (
            self.session.sheet
            if self._current_view is PreviewView.SHEET
            else self._current_request().prompt.text
        )

    def _current_request(self) -> Request:
        """Return the request for the playground's chat. The chat is left out if it would only come last."""
        draft, conversation = self.session.draft, self.state.conversation
        if draft.source.error:
            return Request(())
        if self._current_view is PreviewView.SHAPED:
            request = conversation.request(draft, Shaping(self.session.rules, self.state.base_prompt))
        else:
            request = (
                conversation if conversation.messages else replace(conversation, message=_NO_MESSAGE)
            ).request(draft, None)
        own = tuple(message for message in request.messages if not message.is_chat)
        return request if len(own) > 1 else replace(request, messages=own)

    def _show_request(self, request: Request) -> None:
        self.request = request
        text = request.own_text
        self.parts.border_subtitle = plain(f"{len(text):,} characters · ≈{estimated_tokens(text):,} tokens")
        if request.parts:
            self.parts.show(list(self._rows(request)))
            return
        reason = "Every field is empty."
        if self.session.persona is None:
            reason = "There is no prompt until the source is fixed."
        self.parts.show([text_row(f" {reason} {self.app.keymap.label('app.edit')} goes to Edit.")])

    def _rows(self, request: Request) -> Iterator[Row]:
        label_width = min(
            max(len("Parameters"), *(len(self._source_of(part)) for part in request.parts)), _MAX_LABEL_WIDTH
        )
        width = self.parts.source_column_width = 1 + label_width + _SIZE_WIDTH
        blank = Cell(width=width)

        def note(label: str, text: str, role: str) -> Row:
            return Row(
                [Cell(f" {label}", role="muted", width=width), Cell(text, (), role, _DIVIDER, _DIVIDER)]
            )

        yield note(f"{'From':<{label_width}}{'tokens':>{_SIZE_WIDTH}}", self._caption(), "comment")
        for reason in request.cut_reasons:
            yield note("", f"✂ {reason}.", "warning")
        if request.parameters:
            shown = (
                f"{name} {json.dumps(value, ensure_ascii=False)}"
                for name, value in request.parameters.items()
            )
            yield note("Parameters", " · ".join(shown), "number")
        index, role = 0, ""
        for message in request.messages:
            for number, part in enumerate(message.content.parts):
                if number == 0 and message.role != role and len(request.messages) > 1:
                    yield note("", f"── {message.role}", "faint")
                elif number == 0 or part.opens_section:
                    yield Row([blank, Cell(gutter=_DIVIDER)])
                name = (
                    clipped(self._source_of(part), label_width).ljust(label_width),
                    "key" if part.field else "number",
                )
                size = f"≈{estimated_tokens(part.sent_text):,}".rjust(_SIZE_WIDTH)
                source = joined((" ", ""), name, (size, "muted"), width=width)
                for line, cell in enumerate(_line_cells(part)):
                    yield Row([blank if line else source, cell], index)
                index += 1
            role = message.role

    def _caption(self) -> str:
        format = self.session.file.format
        if self._current_view is PreviewView.PROMPT:
            return format.caveat or "The persona alone, the same on every turn."
        if messages := self.state.conversation.messages:
            return f'For the playground\'s message, "{clipped(messages[-1], 40)}".'
        return f"Type in the playground ({self.app.keymap.label('app.playground')}) to add guidelines."

    def _source_of(self, part: Part) -> str:
        field = next((field for field in self.session.file.format.fields if field.name == part.field), None)
        bundle = self.session.file.format.bundle
        is_whole_file = bundle is not None and part.title in bundle.names
        if field is None or is_whole_file:
            return part.signal or part.title
        if field.block == "profile" and part.title != GUIDELINE:
            return part.title  # A line of the brief comes from several fields.
        return field.label


def _line_cells(part: Part) -> Iterator[Cell]:
    cut = part.cut_lines
    for number, line in enumerate(part.text.split("\n")):
        yield Cell(line, (), "cut", _CUT, _CUT) if number in cut else prompt_line(line, _DIVIDER)


async def _write_to_file(app: BaseApp, text: str) -> None:
    name = await app.ask_path("Write to a file", "Write", "prompt.md", str)
    if not name:
        return
    path = expanded(name).absolute()
    with explained(path, "write it"):
        exists = path.exists()
        if not path.parent.is_dir():
            raise PersonaError("there is no such folder", "create it first", path=path.parent)
    if exists:
        if any(own.exists() and path.samefile(own) for own in app.session.file.paths.values()):
            raise PersonaError("that is the persona itself", "choose another name", path=path)
        options = [Option("Go back", False), Option("Overwrite", True, key="y")]
        if not await app.ask(Question("Overwrite?", f"{path} exists.", options)):
            return
    write_user_file(path, text.encode() + b"\n")
    app.notify(f"Wrote {path}.")
