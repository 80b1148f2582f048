"""What the screens that show a model's replies share."""
