"""Run a recorded play again, or pause it and ask it questions.

A rewind is trusted only when checked. A snapshot refuses state that it cannot save, and after each
answer the game must repeat the frames that it gave before. Otherwise `PausedGame` replays.
"""
