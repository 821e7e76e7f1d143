"""The window. Only this package imports pyglet and ImGui."""
