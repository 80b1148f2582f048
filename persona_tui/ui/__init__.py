"""The Textual app."""

import os

# At Textual's 60, a key waits up to 17 ms for the next frame. An idle app draws none either way.
os.environ.setdefault("TEXTUAL_FPS", "240")
