"""Say whether a change has fixed a run's faults."""
