"""A SOUL.md with its IDENTITY.md, as OpenClaw and Hermes read them."""
