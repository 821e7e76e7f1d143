"""Test a game by experiment: measure what is solid, and fire shots at every kind of surface."""
