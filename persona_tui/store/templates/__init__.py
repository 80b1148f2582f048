"""Templates, and how a persona follows one."""
