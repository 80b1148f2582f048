"""Why a file is in the library's list."""

from enum import StrEnum


class Origin(StrEnum):
    FOLDER = "folder"  # It is under the folder that is open.
    LIBRARY = "library"  # It is among the user's own personas.
    USER = "user"  # It is an agent in the home folder, which its runtime loads in every project.
    HOME = "home"  # It is the file that a runtime keeps in the user's home.
    RECENT = "recent"
    DRAFT = "draft"  # It has a kept draft.
