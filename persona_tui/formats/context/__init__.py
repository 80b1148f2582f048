"""What each runtime tells a coding agent besides its own prompt: instruction files, rules and skills."""
