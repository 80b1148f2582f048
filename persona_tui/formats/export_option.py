"""How the app's export menu offers a format."""

from typing import NamedTuple


class ExportOption(NamedTuple):
    path: str
    """The path that the app suggests, with `{}` for the slug."""
    summary: str = ""
    """Shown beside the format's label."""
    is_common: bool = False
    """True puts it at the top of the menu."""
    model_help: str = ""
    """If a file must name a model, the help for the question that asks for one."""
