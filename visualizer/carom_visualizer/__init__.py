"""Carom's figures, window and command line."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from carom_visualizer.shots import Picture, shot

__all__ = ["Picture", "shot"]


def __getattr__(name: str) -> Any:
    """On first use, so that the command line does not import what it will not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from carom_visualizer import shots

    return getattr(shots, name)
