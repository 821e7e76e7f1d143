"""Some frames of a recording, as a scene stores them.

A few frames are too few to learn from, so an excerpt has what was worked out from the whole log:
the motion, the house rules and the findings. These records are part of format 1.
"""

import base64
import zlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from carom import limits
from carom.errors import CaromError
from carom.geometry import Rect, Vec
from carom.run.measured import Measured
from carom.run.motion.fitting import Source
from carom.scene import Block
from carom.scene.balls import NO_GRAVITY

Frame = Annotated[int, Meta(ge=0, le=limits.BALL_FRAMES)]
Size = Annotated[float, Meta(gt=0)]

FLAGS = ("is_round", "marked", "placed", "skipped", "turns", "soft", "gradual", "still", "jumps")
"""What is known of a ball's step, from the lowest bit of its `flags`."""
_MOST_BYTES = 5 * limits.SCENE_BYTES


class BallState(Struct, array_like=True):
    """With the hitbox that the game uses, and the velocity in the game's own units."""

    x: float
    y: float
    vx: float
    vy: float
    width: Size
    height: Size
    flags: Annotated[int, Meta(ge=0, lt=1 << len(FLAGS))]


class Change(Struct, array_like=True, omit_defaults=True):
    frame: Frame
    rect: Rect | None
    """None if the block has gone."""
    block: Block | None = None
    """Given only if more than its rect has changed."""


class BlockStory(Struct, omit_defaults=True):
    block: Block
    """As it was first seen."""
    changes: tuple[Change, ...] = ()
    """In order. The first may be from before the excerpt."""
    moves: bool = False


class KeptFinding(Struct):
    """The fields of a `Finding`."""

    kind: str
    frame: Frame
    last_frame: Frame
    blocks: list[str]
    message: str
    ball: int
    key_frame: Frame
    point: Vec | None
    cause: str
    surface: str
    clarity: float


class KeptRules(Struct, omit_defaults=True):
    """The fields of `HouseRules` that hold for every frame."""

    learnt_walls: tuple[str, ...]
    speed_may_change: bool
    damage_reach: float
    others_break_blocks: bool
    bricks_hide_health: bool
    broken_blocks_may_stand: bool
    balls_collide: bool = False


class KeptMotion(Struct, omit_defaults=True):
    """The fields of `Motion` that hold for every frame."""

    source: Source
    rounding: Annotated[float, Meta(ge=0)]
    multiple: float
    uneven: bool
    gravity: Vec = NO_GRAVITY


class Excerpt(Struct):
    """Frames have the numbers that they have in the recording."""

    first_frame: Frame
    balls: Annotated[list[list[BallState | None]], Meta(min_length=1)]
    """By frame and ball. None is out of play."""
    paces: list[float]
    blocks: Annotated[list[BlockStory], Meta(max_length=limits.BLOCKS)]
    damaged: dict[Frame, list[str]]
    shots: dict[Frame, str]
    """Each test shot's first frame, with what it was fired at."""
    excused_turns: list[tuple[Frame, int, str]]
    motion: KeptMotion
    rules: KeptRules
    measured: Measured | None
    findings: list[KeptFinding]

    def __post_init__(self) -> None:
        first, last, count = self.first_frame, self.last_frame, len(self.balls[0])
        if not 0 < count <= limits.BALLS or count * last > limits.BALL_FRAMES:
            raise ValueError("its number of balls or frames is past the limits")
        if len(self.paces) != len(self.balls) or any(len(row) != count for row in self.balls):
            raise ValueError("its frames are not all whole")
        for story in self.blocks:
            frames = [change.frame for change in story.changes]
            if frames != sorted(frames):
                raise ValueError(f"the changes of block {story.block.id!r:.40} are out of order")
        spans = [(found.frame, found.key_frame, found.last_frame) for found in self.findings]
        named = {*self.damaged, *self.shots, *(frame for span in spans for frame in span)}
        if any(not first <= frame <= last for frame in named):
            raise ValueError("it names a frame that it does not have")
        if any(not 0 <= found.ball < count for found in self.findings):
            raise ValueError("it names a ball that it does not have")

    @property
    def last_frame(self) -> int:
        return self.first_frame + len(self.balls) - 1


def pack(excerpt: Excerpt) -> str:
    """Write it as JSON, deflated, in base64."""
    text = msgspec.json.encode(excerpt, enc_hook=lambda number: number.item())  # numpy's
    return base64.b64encode(zlib.compress(text)).decode()


def unpack(text: str) -> Excerpt:
    """Read what `pack` wrote. Any other text raises `CaromError`."""
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.b64decode(text), _MOST_BYTES)
    except (ValueError, zlib.error):
        raise damaged("its data has been changed") from None
    if not unpacker.eof:
        raise damaged("it is too large" if unpacker.unconsumed_tail else "it is cut off")
    try:
        return msgspec.json.decode(data, type=Excerpt)
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise damaged(str(error)[:200]) from None


def damaged(why: str) -> CaromError:
    return CaromError(
        f"excerpt: the recorded path is damaged ({why}). Save it again from the recording"
    )
