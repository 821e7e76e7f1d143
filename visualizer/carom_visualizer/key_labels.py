"""Keys as this system's keyboard names them."""

from carom_visualizer import system


def key_label(chord: str) -> str:
    """Chords are written with Ctrl throughout. On macOS that is the Cmd key."""
    return chord.replace("Ctrl", "Cmd") if system.is_macos() else chord
