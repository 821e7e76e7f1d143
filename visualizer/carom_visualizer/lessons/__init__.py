"""Guided lessons: their files, their live text, their tasks and the learner's progress."""
