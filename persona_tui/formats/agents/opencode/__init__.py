"""OpenCode's agents, as version 1.19 reads them."""
