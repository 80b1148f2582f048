"""The library: every persona at hand, and the builder."""
