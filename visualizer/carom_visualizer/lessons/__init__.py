"""Guided lessons: their files, their live numbers and their tasks."""
