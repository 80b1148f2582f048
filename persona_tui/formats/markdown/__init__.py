"""Any prompt in Markdown or plain text. SOUL.md and the agent formats build on it."""
