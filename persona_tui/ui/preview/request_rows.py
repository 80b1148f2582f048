"""The rows that show a request: each part of it beside its source and its size."""

import json
from collections.abc import Iterator

from persona_tui.formats.base import Format
from persona_tui.model.description_cost import DescriptionCost
from persona_tui.model.prompt import Part, estimated_tokens
from persona_tui.model.request import Request
from persona_tui.model.text import counted
from persona_tui.render.prompt import GUIDELINE
from persona_tui.ui.widgets.cells import MARGIN, Cell, joined
from persona_tui.ui.widgets.highlighting import prompt_line
from persona_tui.ui.widgets.rows import Row, text_row
from persona_tui.ui.widgets.wrapping import clipped

_DIVIDER = [(" │ ", "faint")]
_CUT = [(" ✂ ", "warning")]
_PARAMETERS = "Parameters"
_DESCRIPTIONS = "Descriptions"
_MAX_LABEL_WIDTH = 24
_SIZE_WIDTH = 7


class RequestTable:
    """Lays out a request in two columns: where each part comes from, and its text.

    Its items are the request's parts, and then its omissions. A lone part has no first column.
    """

    def __init__(self, request: Request, persona_format: Format, cost: DescriptionCost | None = None) -> None:
        self._request = request
        self._format = persona_format
        self._cost = cost
        self._fields = {field.name: field for field in persona_format.fields}
        labels = [self._source_of(part) for part in request.parts]
        labels.append(_DESCRIPTIONS if cost else _PARAMETERS)
        self._label_width = min(max(len(label) for label in labels), _MAX_LABEL_WIDTH)
        self.source_width = 1 + self._label_width + _SIZE_WIDTH
        self._blank = Cell(width=self.source_width)
        is_whole = not (request.omissions or request.cut_reasons)
        self._is_lone_part = is_whole and len(request.parts) == 1 and not request.parts[0].file
        if self._is_lone_part:
            self.source_width = 0

    def rows(self, caption: str) -> list[Row]:
        caption = " ".join([caption, *self._request.notes])
        if self._is_lone_part:
            return self._lone_part_rows(caption)
        rows = self._header_rows(caption)
        messages = self._request.messages
        index = 0
        previous_role = ""
        for message in messages:
            shows_role = message.role != previous_role and len(messages) > 1
            for number, part in enumerate(message.content.parts):
                if number == 0 and shows_role:
                    rows.append(self._note("", f"── {message.role}", "faint"))
                elif number == 0 or part.opens_section:
                    rows.append(Row([self._blank, Cell(gutter=_DIVIDER)]))
                rows += self._part_rows(part, index)
                index += 1
            previous_role = message.role
        rows += self._omission_rows(first_index=index)
        return rows

    def _lone_part_rows(self, caption: str) -> list[Row]:
        rows = [text_row(caption, "comment", MARGIN)]
        if self._request.parameters:
            rows.append(text_row(f"{_PARAMETERS}: {self._parameters()}", "number", MARGIN))
        if self._cost:
            rows.append(text_row(f"{_DESCRIPTIONS}: {self._cost.summary}", "muted", MARGIN))
        rows.append(text_row(""))
        for line in self._request.parts[0].text.split("\n"):
            rows.append(Row([prompt_line(line, MARGIN)], 0))
        return rows

    def _parameters(self) -> str:
        parameters = []
        for name, value in self._request.parameters.items():
            parameters.append(f"{name} {json.dumps(value, ensure_ascii=False)}")
        return " · ".join(parameters)

    def _header_rows(self, caption: str) -> list[Row]:
        headings = "From".ljust(self._label_width) + "tokens".rjust(_SIZE_WIDTH)
        rows = [self._note(headings, caption, "comment")]
        for reason in self._request.cut_reasons:
            rows.append(self._note("", f"✂ {reason}.", "warning"))
        if self._request.parameters:
            rows.append(self._note(_PARAMETERS, self._parameters(), "number"))
        rows += self._project_rows()
        return rows

    def _project_rows(self) -> Iterator[Row]:
        """Sum up what the project adds, since the parts themselves may be far below."""
        parts = [part for part in self._request.parts if part.file]
        if parts:
            tokens = sum(estimated_tokens(part.sent_text) for part in parts)
            files = counted(len({part.file for part in parts}), "file")
            yield self._note(self._sized("Project", tokens), f"{files}, shown below", "muted")
        if self._cost:
            yield self._note(self._sized(_DESCRIPTIONS, self._cost.tokens), self._cost.summary, "muted")
        if self._request.omissions:
            summary = f"{counted(len(self._request.omissions), 'file')}, named at the end"
            yield self._note("Left out", summary, "warning" if self._request.withheld else "muted")

    def _omission_rows(self, first_index: int) -> Iterator[Row]:
        if self._request.omissions:
            yield Row([self._blank, Cell(gutter=_DIVIDER)])
            yield self._note("", "── left out", "faint")
        for index, omission in enumerate(self._request.omissions, first_index):
            name_role = "number" if omission.path else "muted"
            name = Cell(omission.name, (), name_role, [(" ", "")], [(" ", "")], width=self.source_width)
            role = "warning" if omission.is_withheld else "muted"
            yield Row([name, Cell(omission.explanation, (), role, _DIVIDER, _DIVIDER)], index)

    def _sized(self, label: str, tokens: int) -> str:
        return label.ljust(self._label_width) + f"≈{tokens:,}".rjust(_SIZE_WIDTH)

    def _note(self, label: str, text: str, role: str) -> Row:
        label_cell = Cell(f" {label}", role="muted", width=self.source_width)
        return Row([label_cell, Cell(text, (), role, _DIVIDER, _DIVIDER)])

    def _part_rows(self, part: Part, index: int) -> Iterator[Row]:
        label = self._label_of(part).ljust(self._label_width)
        role = "key" if part.field else "number"
        size = f"≈{estimated_tokens(part.sent_text):,}".rjust(_SIZE_WIDTH)
        source = joined((" ", ""), (label, role), (size, "muted"), width=self.source_width)
        cut_lines = part.cut_lines
        for number, line in enumerate(part.text.split("\n")):
            cell = Cell(line, (), "cut", _CUT, _CUT) if number in cut_lines else prompt_line(line, _DIVIDER)
            yield Row([source, cell], index)
            source = self._blank  # Only the first line names the source.

    def _label_of(self, part: Part) -> str:
        source = self._source_of(part)
        if part.file and len(source) > self._label_width:
            source = "…" + source[1 - self._label_width :]  # The end of a path says most.
        return clipped(source, self._label_width)

    def _source_of(self, part: Part) -> str:
        field = self._fields.get(part.field or "")
        bundle = self._format.bundle
        is_whole_file = bundle is not None and part.title in bundle.names
        if field is None or is_whole_file:
            return part.signal or part.title
        if field.block == "profile" and part.title != GUIDELINE:
            return part.title  # A line of the brief comes from several fields.
        return field.label
