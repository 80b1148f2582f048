"""Jobs over personas: finding, searching, creating, editing, checking and reviewing them."""
