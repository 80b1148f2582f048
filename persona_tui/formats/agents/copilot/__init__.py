"""GitHub Copilot's custom agents, as its CLI 1.0 reads them."""
