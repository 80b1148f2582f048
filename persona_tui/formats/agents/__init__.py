"""Agents of coding tools: prose, and settings for tools and permissions."""
