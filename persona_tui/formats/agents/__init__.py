"""Agents of coding tools: Markdown whose front matter sets tools and permissions."""
