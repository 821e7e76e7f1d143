"""Run a user's own game, unchanged: record it, replay it, and name the lines at fault."""
