"""A small Arkanoid. It uses only what `import carom` offers to any game."""
