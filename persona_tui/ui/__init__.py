"""The Textual app. Start it through `launch`."""
