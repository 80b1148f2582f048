"""What a persona is: its fields, their values, and the errors about them."""
