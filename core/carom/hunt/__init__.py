"""Run many shots under a solver, and keep the smallest of each fault."""
