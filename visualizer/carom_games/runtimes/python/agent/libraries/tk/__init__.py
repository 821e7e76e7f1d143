"""tkinter, and turtle, which is built on it."""
