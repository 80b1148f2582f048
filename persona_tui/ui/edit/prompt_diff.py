"""Comparing the draft's prompt with the saved one, for the live prompt."""

from dataclasses import replace
from typing import NamedTuple

from persona_tui.edits.draft import Draft
from persona_tui.model.brief import brief
from persona_tui.model.fields import Field
from persona_tui.model.prompt import Prompt, estimated_tokens
from persona_tui.model.request import SYSTEM, Request
from persona_tui.render.prompt import own_request, system_prompt
from persona_tui.review.diffs import diff
from persona_tui.ui.edit.token_count import TokenCount

FOLDED = "‹what you are editing›"


class PromptDiff(NamedTuple):
    prompt: Prompt
    rows: list[diff.Row]
    tokens: TokenCount


def prompt_diff(draft: Draft, folded: Field | None = None) -> PromptDiff | None:
    """Return None if the source has an error. The text of the `folded` field is replaced by one line."""
    if draft.source.error:
        return None
    saved = draft if draft.saved.error else Draft.of(draft.saved)
    request = own_request(draft)
    saved_request = own_request(saved)
    prompt = _whole_prompt(draft, request, folded)
    old_text = _whole_prompt(saved, saved_request, folded).uncut.text
    saved_lines = set(old_text.split("\n"))
    if draft.format.has_defaults and _has_brief(draft) and not _has_brief(saved):
        # A first brief is all new. Compare it with the default brief, so that a slider's words stand out.
        name = draft.values["name"] or "it"
        old_text = system_prompt(replace(saved, edits={"profile.display_name": name})).text
    rows = list(diff.diff_rows(old_text, prompt.uncut.text))
    for index, row in enumerate(rows):
        if not row.changed and row.new and row.new.text not in saved_lines:
            rows[index] = replace(row, changed=True)
    tokens = TokenCount(estimated_tokens(request.own_text), estimated_tokens(saved_request.own_text))
    return PromptDiff(prompt, rows, tokens)


def _has_brief(draft: Draft) -> bool:
    return bool(brief(draft.format.persona(draft.values)))


def _whole_prompt(draft: Draft, request: Request, folded: Field | None) -> Prompt:
    """Return every message as one text. Each names its speaker, except for system messages."""
    messages = []
    for message in request.messages:
        if message.role == SYSTEM:
            messages.append(message)
        else:
            messages.append(replace(message, speaker=message.speaker or message.role))
    prompt = Prompt(replace(request, messages=tuple(messages)).prompt.parts)
    if folded is None:
        return prompt
    return _fold(prompt, folded.name, str(draft.values[folded.name] or "").strip())


def _fold(prompt: Prompt, field_name: str, field_text: str) -> Prompt:
    parts = []
    for part in prompt.parts:
        if part.field == field_name and field_text and field_text in part.text:
            parts.append(replace(part, text=part.text.replace(field_text, FOLDED, 1), cut=None))
        else:
            parts.append(part)
    return Prompt(tuple(parts))
