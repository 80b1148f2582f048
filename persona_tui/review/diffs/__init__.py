"""What changed between two texts: rows, words, fields and patches."""
