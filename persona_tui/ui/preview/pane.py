"""The Preview screen: what is sent to the model, each part beside its source and size."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from textual import events
from textual.app import ComposeResult
from textual.message import Message

from persona_tui.formats.agent_context import description_cost
from persona_tui.model.omissions import Omission
from persona_tui.model.prompt import estimated_tokens
from persona_tui.model.request import Request
from persona_tui.render.conversation import Shaping
from persona_tui.render.prompt import BASE_PROMPT
from persona_tui.ui.actions import bindings
from persona_tui.ui.needs import Need
from persona_tui.ui.pane import Pane
from persona_tui.ui.preview.opening import open_project_file
from persona_tui.ui.preview.request_rows import RequestTable
from persona_tui.ui.preview.writing import write_to_file
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.widgets.labels import framed, plain, view_tabs
from persona_tui.ui.widgets.picker import Picker
from persona_tui.ui.widgets.rows import Row, prompt_rows, text_row
from persona_tui.ui.widgets.text_box import TextBox
from persona_tui.ui.widgets.workers import compute_by_size
from persona_tui.ui.widgets.wrapping import clipped

_NO_MESSAGE = "(the user's message)"
_MAX_CAPTION_MESSAGE_WIDTH = 40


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
        return super().row_role(row) if self.count > 1 else ""  # Or a lone part is all highlighted.

    def click_selects(self, event: events.Click) -> bool:
        return event.chain > 1 or event.x <= self.source_column_width

    def action_choose(self) -> None:
        self.post_message(self.Selected(self.cursor))  # With no parts, this leads to Edit.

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
        file_format = self.session.file.format
        views = [PreviewView.PROMPT]
        if file_format.is_persona and self.session.is_shaping:
            views.append(PreviewView.SHAPED)
        if file_format.is_persona and file_format.has_capabilities:
            views.append(PreviewView.SHEET)
        return views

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

    def show(self) -> None:
        if self._current_view not in self._available_views:
            self.set_view(0)
        self.view = self._available_views.index(self._current_view)
        self.post_message(self.ActionsChanged())
        self.base.display = self._current_view is PreviewView.SHAPED
        self.parts.border_title = view_tabs(self.views, self.view)
        sheet = self.session.sheet if self._current_view is PreviewView.SHEET else ""
        if sheet:
            self.parts.border_subtitle = "not sent to the model"
            self.parts.show(prompt_rows(sheet))
        else:
            self._show_request(self._current_request())

    def on_text_box_edited(self, event: TextBox.Edited) -> None:
        self.state.base_prompt = event.value
        compute_by_size(
            self, "preview", self._current_request, self._show_request, len(self.request.whole_text)
        )

    def on_picker_selected(self, event: Picker.Selected) -> None:
        if not self.parts.count:
            self.app.start_flow(self.app.show_screen, ScreenId.EDIT)
            return
        parts = self.request.parts
        if event.index >= len(parts):
            self._open_omitted(self.request.omissions[event.index - len(parts)])
            return
        part = parts[event.index]
        if part.file:
            self.app.start_flow(open_project_file, self.app, part.file)
        elif part.signal == BASE_PROMPT:
            self.screen.set_focus(self.base)
        elif part.field:
            self.app.start_flow(self.app.reveal, part.field)
        elif part.signal:
            self.app.start_flow(self.app.show_screen, ScreenId.PLAYGROUND)

    def _open_omitted(self, omission: Omission) -> None:
        if omission.path:
            self.app.start_flow(open_project_file, self.app, omission.path)
        else:
            self.app.notify(f"{omission.name} is not opened from here ({omission.explanation}).")

    def on_part_list_copy_requested(self) -> None:
        text = self._current_text()
        self.app.copy_to_clipboard(text)
        message = f"Sent {len(text):,} characters to the terminal's clipboard."
        if self._current_view is not PreviewView.SHEET and any(part.file for part in self.request.parts):
            message += " That is the agent's own text, without the project's."
        self.app.notify(message)

    def on_part_list_write_requested(self) -> None:
        self.app.start_flow(write_to_file, self.app, self._current_text())

    def _current_text(self) -> str:
        if self._current_view is PreviewView.SHEET:
            return self.session.sheet
        return self._current_request().prompt.text

    def _current_request(self) -> Request:
        """Return the request for the playground's chat. The chat is left out if it would only come last."""
        draft = self.session.draft
        conversation = self.state.conversation
        if draft.source.error:
            return Request(())
        if self._current_view is PreviewView.SHAPED:
            request = conversation.request(draft, Shaping(self.session.rules, self.state.base_prompt))
        else:
            if not conversation.messages:
                conversation = replace(conversation, message=_NO_MESSAGE)
            request = conversation.request(draft, None)
        from_persona = tuple(message for message in request.messages if not message.is_chat)
        if len(from_persona) > 1:
            return request
        return replace(request, messages=from_persona)

    def _show_request(self, request: Request) -> None:
        self.request = request
        self.parts.border_subtitle = plain(_sizes(request))
        if request.parts or request.omissions:
            persona_format = self.session.file.format
            cost = description_cost(persona_format) if persona_format.agent else None
            table = RequestTable(request, persona_format, cost)
            self.parts.source_column_width = table.source_width
            self.parts.show(table.rows(self._caption()))
            return
        reason = "Every field is empty."
        if self.session.persona is None:
            reason = "There is no prompt until the source is fixed."
        self.parts.show([text_row(f" {reason} {self.app.keymap.label('app.edit')} goes to Edit.")])

    def _caption(self) -> str:
        if self._current_view is PreviewView.PROMPT:
            return self.session.file.format.caveat or "The persona alone, the same on every turn."
        if messages := self.state.conversation.messages:
            return f'For the playground\'s message, "{clipped(messages[-1], _MAX_CAPTION_MESSAGE_WIDTH)}".'
        return f"Type in the playground ({self.app.keymap.label('app.playground')}) to add guidelines."


def _sizes(request: Request) -> str:
    own_text = request.own_text
    whole_text = request.whole_text
    sizes = f"{len(own_text):,} characters · ≈{estimated_tokens(own_text):,} tokens"
    if whole_text != own_text:
        sizes += f" · ≈{estimated_tokens(whole_text):,} with the project"
    return sizes
