"""Builds the pane of each screen."""

from persona_tui.ui.pane import Pane
from persona_tui.ui.scopes import ScreenId


def new_pane(screen: ScreenId) -> Pane:
    """Each pane is imported on first use, so that the others do not delay the first paint."""
    pane: Pane
    match screen:
        case ScreenId.EDIT:
            from persona_tui.ui.edit.pane import EditPane

            pane = EditPane()
        case ScreenId.TIMELINE:
            from persona_tui.ui.timeline.pane import TimelinePane

            pane = TimelinePane()
        case ScreenId.PREVIEW:
            from persona_tui.ui.preview.pane import PreviewPane

            pane = PreviewPane()
        case ScreenId.PLAYGROUND:
            from persona_tui.ui.playground.pane import PlaygroundPane

            pane = PlaygroundPane()
        case ScreenId.SCENARIOS:
            from persona_tui.ui.scenarios.pane import ScenariosPane

            pane = ScenariosPane()
        case ScreenId.COMPARE:
            from persona_tui.ui.compare.pane import ComparePane

            pane = ComparePane()
        case ScreenId.LIBRARY:
            from persona_tui.ui.library.pane import LibraryPane

            pane = LibraryPane()
        case ScreenId.REVIEW:
            from persona_tui.ui.branch_review.pane import ReviewPane

            pane = ReviewPane()
    return pane
