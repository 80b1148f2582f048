"""The lines above and below the current screen."""
