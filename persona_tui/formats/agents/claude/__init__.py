"""Claude Code's agents and output styles, as version 2.1 reads them.

`make test-runtimes` checks these modules against the real program.
"""
