"""Run a Python game in a process of its own."""
