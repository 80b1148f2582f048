"""Three-way merging of one prose text or list. Start reading at `merger`, which calls the rest in order."""
