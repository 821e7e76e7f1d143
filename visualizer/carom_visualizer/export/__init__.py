"""Figures as files. Nothing here needs a display."""
