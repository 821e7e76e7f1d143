"""pygame, pygame-ce and Pygame Zero."""
