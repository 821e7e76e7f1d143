"""What the window does with a user's game: play it, fix it, hunt in it, and name its parts."""
