"""What an action can need before it runs."""

from enum import Enum, auto


class Need(Enum):
    """Every need but NOTHING includes an open persona, except in the library and the review."""

    NOTHING = auto()
    PERSONA = auto()

    # What the persona has. `availability` checks these.
    PERSONA_KIND = auto()  # It is not an instruction file, a skill or a command.
    BACKUPS = auto()
    DEFAULTS = auto()
    TEMPLATES = auto()
    LIST_FIELD = auto()
    DIAL_FIELD = auto()
    LOREBOOK = auto()
    PROSE_FIELD = auto()
    TOOL_LIST = auto()  # A list of tools, for a runtime whose tools are known.
    SCENARIOS = auto()
    MODEL_SCENARIO = auto()  # A scenario that has checks on a reply, and no reply of its own.
    MESSAGE = auto()  # The conversation has one, whether or not it is sent.
    ROUTING_CHOICE = auto()  # Something other than weight to route a message by.

    # What a screen shows just now. Each pane checks its own, in `why_unmet`.
    OTHER_VIEW = auto()  # It has more than one tab.
    INSTRUCTION = auto()  # The cursor is on an instruction of the main prompt, or in the source.
    INSTRUCTION_IN_FORM = auto()
    UNSAVED_EDITS = auto()
    REVISION = auto()  # The cursor is on a saved revision.
    HISTORY = auto()  # There are two states to compare.
    FIELD_HISTORY = auto()  # The same, in a format with several fields.
    RESTORABLE = auto()  # The cursor is on a revision, and that is not all there is.
    REVERTIBLE = auto()  # The cursor is on a revision that changed an earlier one.
    FOLDED_COMMITS = auto()
    GIT = auto()
    PROMPT_VIEW = auto()
    VERSIONS = auto()  # Compare shows versions of the persona.
    OTHER_VERSION = auto()  # Its cursor is on one that could become the draft.
    SECOND_COLUMN = auto()
    COMPARED_MESSAGE = auto()  # It has a row.
    SHAPING_PAIR = auto()  # It shows one message without shaping and with it.
    LISTED_FILE = auto()  # The library is not empty.
    WAY_BACK = auto()  # It has marks or a search to clear, or a persona to return to.
    MARKED_PERSONA = auto()  # Exactly one.
    LIBRARY_CHANGE = auto()  # A change that was made in the library, and can be undone.
    SKIPPED_FILES = auto()
    SELECTED_PERSONA = auto()  # The cursor is not on an instruction file, a skill or a command.
    CHANGED_FILE = auto()  # The review lists a file.
    RISK = auto()  # The review's cursor is on a risk.
    LOST_BOUNDARY = auto()  # The review's cursor is on a flag whose earlier text can be put back.
    TRAILERS = auto()  # A risk is accepted here, but not yet in a commit.
