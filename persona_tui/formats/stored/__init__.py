"""What the runtimes would load from a project that need not be on disk, such as a commit of it."""
