"""YAML, JSON and front matter, edited as text so that everything else stays as it was typed."""
