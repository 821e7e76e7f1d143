"""Levels from other games, as scenes: Tiled maps and plain grids. See `docs/levels.md`."""
