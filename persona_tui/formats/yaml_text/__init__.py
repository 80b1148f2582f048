"""Reading and editing YAML as text, so that what is not edited stays as it was typed."""
