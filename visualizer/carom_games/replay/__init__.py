"""Run a recorded play again, or pause it and ask it questions."""
