"""What a level's file gives, before a ball and walls are added."""

from dataclasses import dataclass, field

from carom.geometry import Rect, Vec
from carom.scene import Block, Grid


@dataclass
class Layout:
    form: str
    """Such as "a Tiled map"."""
    area: Rect
    radius: float
    """Of a ball that suits it."""
    room: float
    """The height that a supplied ball needs below the bricks."""
    blocks: list[Block] = field(default_factory=list)
    grid: Grid | None = None
    balls: list[tuple[Vec, float]] = field(default_factory=list)
    """The centre and radius of each ball in the file."""
    assumed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
