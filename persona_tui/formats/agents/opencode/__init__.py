"""OpenCode's agents, as versions 1.19 and 2.2 read them."""
