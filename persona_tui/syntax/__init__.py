"""Encodings, YAML, JSON, TOML and front matter. They are edited as text, so the rest stays as typed."""
