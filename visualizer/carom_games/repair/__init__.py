"""Write a patch for a game's collision faults, and prove it with test shots and play."""
