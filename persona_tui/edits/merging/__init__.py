"""Three-way merging of one text or list, sentence by sentence."""
