"""Fire many shots at a solver, and keep the smallest of each fault."""
