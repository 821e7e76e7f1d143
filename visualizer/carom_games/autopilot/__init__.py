"""Play a game through its keys and mouse."""
