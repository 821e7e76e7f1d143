"""Save a played game as a log, and read it back."""
