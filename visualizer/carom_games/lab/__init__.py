"""Ask a game by experiment: hold it at a frame, write its variables, run, look, and rewind.

Its snapshots are loose: they leave out what cannot be saved, and checks show whether that matters.
"""
