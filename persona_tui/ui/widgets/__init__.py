"""General widgets. They post messages up, get values through `show`, and never read the app's state."""
