"""Which persona answers a message."""
