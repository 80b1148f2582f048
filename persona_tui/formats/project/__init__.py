"""What a coding tool loads besides its agents: instruction files, skills and commands."""
