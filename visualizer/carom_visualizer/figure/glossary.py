"""What each kind of mark is, and what each symbol means."""

import re
from collections.abc import Collection
from typing import NamedTuple


class Entry(NamedTuple):
    """A layer, or a kind of mark, as a legend or a list shows it."""

    title: str
    role: str
    """Its colour."""
    swatch: str
    help: str


ROLES = {
    "ball": Entry("Ball before", "ball", "ball", "The ball as the step begins"),
    "after": Entry("Ball after", "after", "ring", "Where the step leaves the ball"),
    "tested": Entry("Tested here", "muted", "ghost", "Where the solver put the ball to test it"),
    "met": Entry("As they meet", "muted", "ghost", "Two balls at the instant when they touch"),
    "gravity": Entry("Gravity", "muted", "arrow", "What is added to the velocity in each frame"),
    "velocity": Entry("Velocity", "ball", "arrow", "How far the ball goes in a frame"),
    "split": Entry("Parts of v", "ball", "dash", "The parts of v along the normal and the face"),
    "sweep": Entry("Swept path", "ball", "band", "All that the ball passes over in this step"),
    "trail": Entry("Trail", "muted", "dots", "Where the ball has been, a dot for each frame"),
    "ahead": Entry("Path ahead", "after", "dots", "Where it goes next, a dot for each frame"),
    "clamp": Entry("Clamped point", "clamp", "point", "The block's nearest point to the ball"),
    "normal": Entry("Normal", "normal", "arrow", "The arrow of length 1 straight out of a face"),
    "plane": Entry("Tested face", "pass", "dash", "A face, tested as a line with no ends"),
    "lead": Entry("Leading point", "text", "diamond", "The point of the rim nearest the plane"),
    "dot": Entry("Dot product", "dot1", "bars", "A length along the normal"),
    "contact": Entry("Contact", "text", "target", "Where the solver says that the ball struck"),
    "guide": Entry("Test", "clamp", "line", "Part of one of the solver's tests"),
    "came": Entry("How it came", "ball", "dots", "The way to the fault, a dot for each frame"),
    "went": Entry("What it did", "fail", "dots", "The way from the fault, a dot for each frame"),
    "expected": Entry("Should have", "reference", "ghost", "What an exact sweep does from here"),
    "fault": Entry("Fault", "fail", "ring", "Where the referee found it"),
    "block": Entry("Block", "block-edge", "block", "A brick or a paddle, as the step begins"),
    "course": Entry("Block's move", "muted", "dash", "Where a moving block goes"),
    "wall": Entry("Walls", "block-edge", "line", "The sides of the field; a dotted one is open"),
    "grown": Entry("Grown outline", "series6", "dash", "A block grown by the ball's size"),
    "grid": Entry("Pixel grid", "muted", "grid", "Whole pixels, or tens and hundreds of them"),
    "solid": Entry("Solid", "solid", "hatch", "Where the game's code turns the ball's centre"),
    "solid-expected": Entry("Should be solid", "reference", "dash", "Where the centre should turn"),
    "lost": Entry("Lost", "solid", "dash", "Where the game takes the ball's centre for lost"),
    "rival": Entry("Other solver", "series1", "dash", "The same shot under another solver"),
    "hunt": Entry("Hunt", "series3", "patch", "What happens to other shots"),
    "game": Entry("Your game", "pass", "line", "What your game draws, or its code now does"),
    "note": Entry("Note", "text", "none", "Your own words"),
    "drawing": Entry("Drawing", "text", "line", "Your own drawing"),
    "inset": Entry(
        "Inset", "text", "none", "A title, a table, the legend, the code or the caption"
    ),
}
IN_THE_LEGEND = ("ball", "after", "tested", "met", "sweep", "ahead", "contact", "grown")
"""The kinds that have no label of their own."""

MARK_NAMES = (
    *("ball", "ball-after", "ball-tested", "v", "v-after", "vn", "vn-after"),
    *("v-along", "g", "ball-met", "bounds", "axis", "block-shadow", "ball-shadow", "drop"),
    *("sweep", "trail", "ahead", "contact", "n", "face-normals", "plane", "dot1", "dot2"),
    *(
        "lead",
        "m",
        "e0",
        "e1",
        "clamp",
        "q",
        "c",
        "a",
        "b",
        "e",
        "w",
        "guide",
        "hitbox",
        "overlap",
        "push",
    ),
    *(
        "came",
        "went",
        "went-other",
        "expected",
        "fault",
        "parted",
        "walls",
        "blocks",
        "grid",
        "grown",
    ),
    *("solid", "solid-expected", "solid-others", "solid-walls", "solid-dots", "lost"),
    *("title", "table", "legend", "code", "caption", "borders"),
)
"""Those that do not depend on a scene's own names."""

SYMBOLS = {
    "p0": "the ball's centre as the step begins",
    "p1": "the ball's centre after a whole step",
    "v": "the velocity, in pixels a frame",
    "v'": "the velocity after the bounce",
    "vx": "the velocity along x",
    "vy": "the velocity along y",
    "vx'": "vx after the bounce",
    "vy'": "vy after the bounce",
    "vn": "the part of the velocity along the normal: v·n. It is negative on the way in",
    "g": "gravity: what is added to the velocity as each frame begins",
    "v0": "the velocity before this frame's gravity is added",
    "t": "the time within the frame, from 0 to 1",
    "wn": "the part of w along the normal",
    "u": "the velocity of what the ball strikes",
    "p": "the ball's centre",
    "free": "the nearest place where the ball is in no block",
    "r": "the ball's radius",
    "n": "the normal: the arrow of length 1 straight out of the face",
    "m": "a point on the face. Any will do, since only its distance along n counts",
    "q": "the point of the block nearest to the ball's centre",
    "d": "the distance from the ball's centre to the point that is tested",
    "e0": "the ball's nearest point to the face, as the step begins",
    "e1": "that same point, after a whole step",
    "dot1": "how far the ball has to go to reach the face, measured along n",
    "dot2": "how far the ball goes in this step, measured along n",
    "ratio": "dot1 / dot2: the part of the step after which the ball reaches the face",
    "gap": "the distance between the ball's edge and the block's",
    "gap_x": "the space between the two boxes along x",
    "gap_y": "the space between the two boxes along y",
    "k": "the threshold: a side counts only within this distance",
    "wide": "the width of the overlap",
    "high": "the height of the overlap",
    "push": "how far the ball is moved to get it out",
    "least": "the shortest of the four pushes",
    "c": "the block's centre",
    "w": "the way from the ball's centre to the block's nearest point",
    "dot": "how far w goes in this direction",
    "most": "the largest of the four dot products",
    "limit": "the distance between centres that counts as a hit",
    "back": "how far the ball is moved back along its path",
    "a": "one place where the path crosses an edge",
    "b": "another place where the path crosses an edge",
    "e": "the edge, from a to b",
    "depth": "how far the ball must go along n to be clear. A negative depth is a gap",
    "ball_min": "where the ball's shadow on the axis n begins",
    "block_max": "where the block's shadow on the axis n ends",
    "local": "the ball's centre, measured from c along the block's own axes",
    "x": "the ball's centre along x",
    "y": "the ball's centre along y",
    "left": "the part of the frame that remains",
    "right": "the block's greatest x",
    "top": "the block's least y",
    "bottom": "the block's greatest y",
    "enter_x": "when the centre enters the block's range of x, in frames",
    "enter_y": "when the centre enters the block's range of y, in frames",
    "enter": "when the centre is in both ranges",
    "leave": "when the centre first leaves one of the ranges",
    "speed": "the length of the velocity",
    "angle": "the degrees off the normal at which the paddle sends the ball",
    "after": "the velocity after the bounce",
    "slip": "how far the ball ended from where its velocity would take it",
    "change": "what was added to the velocity in this step",
}

_OTHER_SENSES = {
    "t": ("e", "the part of the way from a to b"),
    "a": ("e", "the start of the edge"),
    "b": ("e", "the end of the edge"),
    "u": ("back", "the ball's direction"),
    "m": ("local", "the normal, along the block's own axes"),
    "angle": ("local", "the degrees by which the block is turned"),
    "c": ("most", "one of the four directions"),
    "w": ("g", "the velocity at the instant of the bounce"),
    "left": ("right", "the block's least x"),
}
"""What a symbol means in a test that also has this other symbol."""


def meaning(symbol: str, among: Collection[str] | None = None) -> str:
    """Say what it means `among` the symbols of a test. With no test, give each sense."""
    usual = SYMBOLS.get(symbol, "a value that the solver recorded")
    companion, other = _OTHER_SENSES.get(symbol, ("", ""))
    if among is None:
        return f"{usual}; or {other}" if other else usual
    return other if other and companion in among else usual


def short_meaning(symbol: str, among: Collection[str]) -> str:
    """Give its meaning as far as the first stop or colon.

    >>> short_meaning("n", ()), short_meaning("left", ("left", "right"))
    ('the normal', "the block's least x")
    """
    return re.split(r"[.:] ", meaning(symbol, among))[0]
