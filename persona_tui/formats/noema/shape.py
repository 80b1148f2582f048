"""The three shapes of a Noema file: a mind seed, the body of its API's PUT, and the bare personality."""

from collections.abc import Collection, Sequence
from enum import Enum, auto

from persona_tui.formats.noema.fields import PERSONALITY_PATHS, SEED_PATHS
from persona_tui.model.blocks import VOCABULARIES
from persona_tui.syntax.json_tree import Keys

_SEED_KEYS = ("schema", "slug", "display_name", "notes", "personality", "config", "memories", "beliefs")
_REQUEST_BODY_KEYS = ("personality", "change_note")


class Shape(Enum):
    SEED = auto()
    REQUEST_BODY = auto()
    BARE = auto()

    @property
    def personality_path(self) -> Keys:
        if self is Shape.BARE:
            return ()
        return ("personality",)

    def within_personality(self, path: Keys) -> Keys:
        """Return a path from the file's root as a path from the personality."""
        return path[len(self.personality_path) :]

    def field_paths(self) -> dict[str, Keys]:
        paths = {name: self.personality_path + path for name, path in PERSONALITY_PATHS.items()}
        if self is Shape.SEED:
            paths |= SEED_PATHS
        return paths

    def known_keys(self, parent: Keys) -> Sequence[str]:
        """Return the keys that the object at a path may have."""
        if not parent and self is Shape.SEED:
            return _SEED_KEYS
        if not parent and self is Shape.REQUEST_BODY:
            return _REQUEST_BODY_KEYS
        prefix = self.within_personality(parent)
        depth = len(prefix)
        keys = [path[depth] for path in PERSONALITY_PATHS.values() if path[:depth] == prefix]
        return list(dict.fromkeys(keys))

    def is_vocabulary(self, path: Keys) -> bool:
        """Return whether the object at a path is a fixed set of levels, such as the traits."""
        return ".".join(("profile", *self.within_personality(path))) in VOCABULARIES


def shape_of(root_keys: Collection[str]) -> Shape:
    if "identity" in root_keys:
        return Shape.BARE
    if "schema" in root_keys or ("slug" in root_keys and "personality" in root_keys):
        return Shape.SEED
    if any(key in root_keys for key in _REQUEST_BODY_KEYS):
        return Shape.REQUEST_BODY
    return Shape.BARE
