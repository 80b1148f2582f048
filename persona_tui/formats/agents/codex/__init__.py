"""Codex's agents, which are TOML, as version 0.177 reads them."""
