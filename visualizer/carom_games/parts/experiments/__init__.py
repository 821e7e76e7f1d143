"""Decide by experiment which of the proposed bodies are the game's parts."""
