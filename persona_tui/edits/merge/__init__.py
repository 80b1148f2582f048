"""Three-way merging: of a persona by field, of prose and lists by sentence, and of other text by line."""
