"""The named values that a lesson's text can show, and that its conditions can test."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from carom import Finding, Vec
from carom.names import FAULTS, NOTES, SOLVERS
from carom.scene import Blocks
from carom.trace import Bounce, Check, Value
from carom.wording import FACE_NAMES, side_name
from carom_visualizer.figure.formulas import role_of
from carom_visualizer.figure.moment import Moment
from carom_visualizer.lessons.edge import Edge

_OF_THE_BALL = ("x", "y", "vx", "vy", "r", "speed", "angle", "p0", "p1", "v", "v'", "vx'", "vy'")
_OF_THE_EDGE = ("a", "b", "e")
_KNOWN_BEFORE = (
    "x",
    "y",
    "vx",
    "vy",
    "r",
    "speed",
    "angle",
    "p0",
    "v",
    "n",
    "solver",
    *_OF_THE_EDGE,
)
_OF_THE_RUN = ("frame", "hits", "bounces", "overlaps", "shadow")
SIDES = ("left", "top", "right", "bottom")
_OF_TESTS = (
    "dot1",
    "dot2",
    "ratio",
    "n",
    "m",
    "e0",
    "e1",
    "q",
    "d",
    "vn",
    "gap",
    "gap_x",
    "gap_y",
    "wide",
    "high",
    "push",
    "least",
    "depth",
    "back",
    "u",
    "w",
    "c",
    "dot",
    "enter",
    "enter_x",
    "enter_y",
    "leave",
    "passed",
)
WORDS = {
    "fault": (*FAULTS, *NOTES, "none"),
    "frame_fault": (*FAULTS, "none"),
    "solver": SOLVERS,
    "face": ("top", "right", "bottom", "left", "slant", "corner", "none"),
    "block": (),
}
"""The names whose value is a word, with the words that each can be. A block can have any id."""
NUMBERS = (*_OF_THE_BALL, *_OF_THE_RUN, *SIDES, *_OF_TESTS, *_OF_THE_EDGE)
POINTS = ("p0", "p1", "v", "v'", "n", "m", "e0", "e1", "q", "u", "w", "c", *_OF_THE_EDGE)
NAMES = (*NUMBERS, *WORDS)

_MOST_BLOCKS = 50


class Fact(NamedTuple):
    value: Value | str
    role: str = "text"


Facts = Mapping[str, Fact]


def facts_of(
    moment: Moment, findings: Sequence[Finding], shadow: Vec | None = None, edge: Edge | None = None
) -> Facts:
    facts = _of_tests(moment) | _of_bodies(moment, shadow) | _of_the_run(moment, findings)
    return facts | _of_the_edge(edge) if edge else facts


def before_the_step(facts: Facts) -> Facts:
    """Only what a question may show."""
    return {
        name: fact
        for name, fact in facts.items()
        if name in _KNOWN_BEFORE or name.rpartition(".")[2] in SIDES
    }


def name_of_test(moment: Moment, check: Check) -> str:
    """Its face as that is seen, or else its block."""
    return side_name(check.name.rpartition(" ")[2], moment.run.scene.y_axis == "up")


def _of_tests(moment: Moment) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    # A bare name is that of the test that counts most: one that passed, or else a main one.
    for check in sorted(moment.checks.values(), key=lambda check: (not check.passed, check.minor)):
        verdict = {} if check.passed is None else {"passed": float(check.passed)}
        for name, value in (verdict | check.values).items():
            fact = Fact(value, role_of(name, check))
            facts.setdefault(name, fact)
            facts.setdefault(f"{name_of_test(moment, check)}.{name}", fact)
    return facts


def _of_bodies(moment: Moment, shadow: Vec | None) -> dict[str, Fact]:
    facts = {
        f"{block.id}.{side}": Fact(getattr(block.rect, side))
        for block in moment.blocks[:_MOST_BLOCKS]
        for side in SIDES
    }
    if ball := moment.before(moment.ball):
        after = moment.run.ball_at(moment.frame, moment.ball) or ball
        p0, v, turned = ball.position, ball.velocity, after.velocity
        values: list[Value] = [p0.x, p0.y, v.x, v.y, ball.radius, v.length, v.angle]
        values += [p0, after.position, v, turned, turned.x, turned.y]
        for name, value in zip(_OF_THE_BALL, values, strict=True):
            facts[name] = Fact(value, "after" if "'" in name else "ball")
        if shadow:
            facts |= {"shadow": Fact(v.dot(shadow), "dot2"), "n": Fact(shadow, "normal")}
    return facts


def _of_the_edge(edge: Edge) -> dict[str, Fact]:
    ends = {"a": Fact(edge.a), "b": Fact(edge.b), "e": Fact(edge.e, "dot2")}
    return ends | {"w": Fact(edge.w, "dot1"), "n": Fact(edge.w.unit(), "normal")}


def _face_of(bounce: Bounce, blocks: Blocks) -> str:
    """Name the face that was hit. Any slanted one is "slant"."""
    if name := FACE_NAMES.get(bounce.normal):
        return name
    block = blocks.get(bounce.block)
    faces = block.faces() if block else ()
    return "slant" if any((f.normal - bounce.normal).length < 1e-6 for f in faces) else "corner"


def _of_the_run(moment: Moment, findings: Sequence[Finding]) -> dict[str, Fact]:
    run, bounce = moment.run, next(iter(moment.bounces), None)
    faults = [finding for finding in findings if finding.severity == "fault"]
    here = [fault for fault in faults if fault.frame <= moment.frame <= fault.last_frame]
    last = run.first_frame + run.scene.frames
    face = _face_of(bounce, moment.blocks) if bounce else "none"
    overlaps = (c for c in moment.checks.values() if c.passed and c.values.keys() & {"d", "wide"})
    return {
        "frame": Fact(moment.frame),
        "hits": Fact(sum(len(names) for frame, names in run.hits.items() if frame <= last)),
        "bounces": Fact(len(moment.bounces)),
        "overlaps": Fact(len(list(overlaps))),
        "solver": Fact(run.solver),
        "fault": _first_of(faults),
        "frame_fault": _first_of(here),
        "face": Fact(side_name(face, run.scene.y_axis == "up"), "pass"),
        "block": Fact(bounce.block if bounce else "none"),
    }


def _first_of(faults: Sequence[Finding]) -> Fact:
    return Fact(faults[0].kind, "fail") if faults else Fact("none", "pass")
