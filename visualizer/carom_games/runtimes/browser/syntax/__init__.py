"""Read JavaScript and TypeScript: their trees, their variables and their statements."""
