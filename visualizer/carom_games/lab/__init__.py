"""Ask a game by experiment: hold it at a frame, write its variables, run, look, and rewind."""
