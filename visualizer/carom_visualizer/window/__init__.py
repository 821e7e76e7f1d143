"""The window. Only this package imports pyglet and ImGui.

imgui-bundle's C++ OpenGL renderer is used: it is quicker than the Python backend, and needs no
PyOpenGL. `##` in a label is an id, so `widgets` draws users' text itself. Intel Macs have 1.92.5,
so pass `thickness` and `flags` by keyword: their order differs. Its option to skip a window's
refresh fails for docked windows.

pyglet's shapes are slow to rebuild and not smoothed. So strokes and text go on ImGui's draw list,
and only large numbers of blocks into a retained batch.
"""
