"""Find the game's numbers, and read and write them as tables."""
