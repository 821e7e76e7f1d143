"""arcade."""
