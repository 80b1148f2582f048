"""Keeping API keys and passwords out of changes and their reports.

What looks like a key is masked before any comparison. The values of environments and headers are masked only
to be shown, since a comparison needs to read them.
"""

from dataclasses import replace

from persona_tui.formats.document import Document
from persona_tui.model.secret_search import find_secrets, public_prefix
from persona_tui.model.secrets import masked


def masked_document(document: Document) -> Document:
    """Return the document with a marker in place of each key, as reports show it."""
    text = masked(document.text)
    if text == document.text:
        return document
    return replace(document, text=text)


def shown_text(text: str, language: str) -> str:
    """Mask the values of a file's environments and headers."""
    # Imported here, so that opening a persona does not wait for it.
    from persona_tui.review.masking.private_values import text_without_private_values

    return text_without_private_values(text, language)


def shown_document(document: Document) -> Document:
    """Also mask its environments and headers, unless that breaks it. This is for showing, not for judging."""
    document = masked_document(document)
    text = shown_text(document.text, document.format.language)
    if text == document.text:
        return document
    shown = replace(document, text=text)
    return document if shown.error and not document.error else shown


def new_secrets(before: str, after: str) -> list[str]:
    known = {secret.text for secret in find_secrets(before)}
    return [secret.text for secret in find_secrets(after) if secret.text not in known]


def secret_problem(key: str) -> str:
    if prefix := public_prefix(key):
        return f'"{prefix}…" looks like an API key'
    return "a value looks like an API key or a password"


def secret_warning(key: str) -> str:
    return f"{secret_problem(key)}, and anyone who can read the file can use it"
