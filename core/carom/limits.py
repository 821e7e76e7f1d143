"""Sizes past which input is refused at once. `docs/scenes.md` lists them."""

from carom.errors import CaromError

BLOCKS = 100_000
POINTS = 256
"""Of one block. Testing that no two edges cross takes the square of this."""
BALLS = 1_000
BALL_FRAMES = 10_000_000
COMPARED_BALL_FRAMES = 20_000_000
"""Of all the other solvers in one picture. Each takes about 36 bytes of memory."""
COORDINATE = 1e6
HEALTH = 1_000_000_000
SMALLEST_BALL = 0.001
SCENE_BYTES = 20_000_000
RECORDING_BYTES = 1_000_000_000
OLD_RUNS = 5
PICTURE_SIDE = 16_384
# A pixel takes about 13 bytes of memory in a PNG and 60 in a GIF, so each stays near 1 GB or less.
PNG_PIXELS = 8192 * 8192
GIF_PIXELS = 4096 * 4096
GIF_PICTURES = 3000
PANES = 12
STAGES = 10_000
MARKS = 1_000
DRAWINGS = 200
SYMBOL_LETTERS = 80


def check_frames(frames: int, balls: int) -> None:
    if isinstance(frames, bool) or not isinstance(frames, int) or frames < 0:
        raise CaromError(f"frames: must be a whole number, 0 or more, not {frames!r}")
    if frames * balls > BALL_FRAMES:
        raise CaromError(
            f"frames: {balls:,} × {frames:,} is past the limit of {BALL_FRAMES:,} balls × frames"
        )
