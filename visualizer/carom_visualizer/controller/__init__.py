"""What the user can do and see, with no GUI import. A window is a thin shell on it."""
