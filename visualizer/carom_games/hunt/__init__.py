"""Look for faults in many automatic games."""
