"""Run a user's game: record it, find its parts, rewind it, and name the lines at fault."""
