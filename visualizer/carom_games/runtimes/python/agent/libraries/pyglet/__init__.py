"""pyglet."""
