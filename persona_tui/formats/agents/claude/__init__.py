"""Claude Code's agents and output styles."""
