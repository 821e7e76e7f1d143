"""Levels from other games, as scenes: Tiled maps and plain grids. See `docs/scenes.md`.

Carom reads maps itself, so that one opens even when it is pasted or has no tilesets. PyTMX 3.32
and pytiled-parser 2.2.9 both stop at a missing tileset, and PyTMX cannot read JSON.
"""
