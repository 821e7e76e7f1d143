"""Each speed target, as a ratio between two things timed in the same run."""
