"""Chooses the views in which the timeline compares two states of a file."""

from enum import Enum

from persona_tui.formats.base import Format
from persona_tui.review.diffs.sides import View


class MessageView(Enum):
    """The views that compare how messages are handled. Each value is the title of its tab."""

    BEHAVIOUR = "Behaviour"
    REPLIES = "Replies"


def timeline_views(
    file_format: Format, has_scenarios: bool, has_messages: bool, has_history: bool
) -> list[View | MessageView]:
    """Return the views that can show something that an earlier one does not."""
    views: list[View | MessageView] = [View.SOURCE]
    if file_format.language != "markdown":  # Markdown has no quotes or escapes to read through.
        views.append(View.FIELDS)
    if file_format.has_built_prompt:
        views.append(View.PROMPT)
    if not file_format.is_persona:
        return views
    # A message has no checks, so replaying it shows only how the prompt is built for it.
    can_replay = has_scenarios or (has_messages and file_format.has_built_prompt)
    if can_replay and has_history:
        views.append(MessageView.BEHAVIOUR)
    if has_scenarios or has_messages:
        views.append(MessageView.REPLIES)
    return views
