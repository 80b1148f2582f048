"""JSON as text: where each value is written, and changing just that."""
