"""What runs a game. There is one runtime for each language."""
