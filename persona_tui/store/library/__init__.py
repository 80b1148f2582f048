"""Many personas: finding, creating, archiving, exporting and routing among them."""
