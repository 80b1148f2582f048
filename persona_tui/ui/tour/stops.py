"""The tour's stops: what each says, and what it does on the real screens."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from persona_tui.library.demo import story
from persona_tui.render.conversation import Conversation
from persona_tui.ui.branch_review.pane import ReviewPane
from persona_tui.ui.compare.pane import ComparePane
from persona_tui.ui.edit.pane import EditPane
from persona_tui.ui.edit.prose_box import ProseBox
from persona_tui.ui.playground.pane import PlaygroundPane
from persona_tui.ui.replies import table_asker
from persona_tui.ui.scopes import ScreenId
from persona_tui.ui.tour.driver import Driver, NoReplyError
from persona_tui.ui.widgets.diff_layout import FOLD_MARKER

_MESSAGE_KEY_SECONDS = 0.09
_WORD_KEY_SECONDS = 0.2
_GLANCE_SECONDS = 0.8
_DIALOG_SECONDS = 2.5
_LINES_FROM_BOUNDARY = 3  # To the bottom of the diff, which leaves room above for the tuned word.
_REVIEW_GROUPS = ("review", "diff")


@dataclass(frozen=True)
class Stop:
    caption: str
    play: Callable[[Driver], Awaitable[None]]
    action_id: str
    """The action that does the same outside the tour."""
    action_label: str
    _: KW_ONLY
    starts_afresh: bool = False
    """Otherwise it goes on from where the stop before it ended."""


async def _type_message(driver: Driver) -> None:
    await driver.start_afresh(ScreenId.PLAYGROUND)
    app = driver.app
    app.session.is_shaping = True
    app.session.publish()
    await driver.run_action("playground.start_over")
    pane = app.main.query_one(PlaygroundPane)
    pane.set_presenting(True)
    await driver.type(pane.message, story.MESSAGES[0], _MESSAGE_KEY_SECONDS)


async def _compare_shaping(driver: Driver) -> None:
    has_server = driver.has_server()
    driver.app.main.query_one(PlaygroundPane).set_presenting(False)
    await driver.run_action("playground.compare_shaping")
    await driver.wait_for(table_asker.LOOKUP_GROUP, table_asker.ASKING_GROUP)
    replies = driver.app.main.query_one(ComparePane).table.content.all_replies
    if has_server and all(reply.has_failed for reply in replies):
        raise NoReplyError


async def _open_chat(driver: Driver) -> None:
    await driver.start_afresh(ScreenId.EDIT)
    await _chat_beside(driver, story.FIRST_WORD, story.FIRST_EXAMPLES)


async def _tune_word(driver: Driver) -> None:
    await driver.let_audience_see(_GLANCE_SECONDS)
    await driver.type(driver.app.main.query_one(ProseBox), story.TUNED_WORD, _WORD_KEY_SECONDS)
    await driver.let_audience_see(_GLANCE_SECONDS)
    await driver.get_replies(story.TUNED_EXAMPLES[-1:])


async def _review(driver: Driver) -> None:
    await driver.start_afresh(ScreenId.REVIEW, has_later_edits=True)
    await _show_boundary_in_diff(driver)


async def _put_back(driver: Driver) -> None:
    await driver.run_action("review.put_back")
    await driver.let_audience_see(_DIALOG_SECONDS)
    if dialog := driver.app.dialog:
        dialog.press(dialog.options[0])
    await _show_boundary_in_diff(driver)
    driver.app.clear_notifications()


async def _show_boundary_in_diff(driver: Driver) -> None:
    """Unfold the diff, so that the boundary's line is there even when it has not changed."""
    await driver.wait_for(*_REVIEW_GROUPS)
    await driver.wait_for_layout()
    diff = driver.app.main.query_one(ReviewPane).diff
    if any(row.item == FOLD_MARKER for row in diff.rows):
        await driver.run_action("review.fold")
        await driver.wait_for_layout()
    for index, row in enumerate(diff.rows):
        if any(story.LOST_BOUNDARY in cell.text for cell in row.cells):
            lines_above = diff.size.height - _LINES_FROM_BOUNDARY
            diff.scroll_to(y=diff.top_of(index) - lines_above, animate=False)


async def _show_result(driver: Driver) -> None:
    await driver.run_action("app.edit")
    await _chat_beside(driver, story.LOST_BOUNDARY, story.TUNED_EXAMPLES)


async def _chat_beside(driver: Driver, words: str, examples: Sequence[str]) -> None:
    """On the Edit screen, select some words of the prose, and get a reply to each of the story's messages."""
    app = driver.app
    app.state.set_conversation(Conversation(story.MESSAGES))
    await driver.run_action("edit.message")
    app.main.query_one(EditPane).enter()
    await driver.wait_for_layout()
    box = app.main.query_one(ProseBox)
    start = box.text.find(words)
    box.select_match(start, start + len(words))
    box.scroll_cursor_visible(center=True)
    await driver.get_replies(examples)


STOPS = (
    Stop(
        "A message changes the reply. Someone writes to Wren, an on-call agent. "
        "The words get three labels, and the labels add guidelines to the prompt.",
        _type_message,
        "app.playground",
        "playground",
        starts_afresh=True,
    ),
    Stop(
        "That is called shaping. Here is the reply without it, and the reply with it.",
        _compare_shaping,
        "playground.compare_shaping",
        "compare",
    ),
    Stop(
        "A word changes it too. Wren is this one file, and the chat shows how it answers. "
        f'Its voice is "{story.FIRST_WORD}".',
        _open_chat,
        "edit.ask",
        "chat",
        starts_afresh=True,
    ),
    Stop(
        f'Make that "{story.TUNED_WORD}", and ask again. The last reply follows. '
        "Each wording is kept as a variant, so you can go back.",
        _tune_word,
        "edit.ask",
        "ask again",
    ),
    Stop(
        'A review catches what gets lost. A teammate "tidied the wording", '
        "and Wren no longer has to ask before deleting.",
        _review,
        "app.review",
        "review",
        starts_afresh=True,
    ),
    Stop(
        "One key puts the boundary back. Your word and the rest of the tidying stay.",
        _put_back,
        "review.put_back",
        "put back",
    ),
    Stop(
        "The boundary is back. For your own files, quit and run `persona-tui .`\n"
        "To check what a branch does to them, run `persona-tui review --from main`",
        _show_result,
        "app.help",
        "all keys",
    ),
)


def stops_leading_to(index: int) -> range:
    """Return the indexes to play in order to reach a stop from any state."""
    first = index
    while not STOPS[first].starts_afresh:
        first -= 1
    return range(first, index + 1)
