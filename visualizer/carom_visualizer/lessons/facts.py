"""The named numbers that a lesson's text can show, and that its tasks can test."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from carom import CaromError, Finding, Vec
from carom.errors import unknown
from carom.names import FAULTS, NOTES, SOLVERS
from carom.trace import Value
from carom_visualizer.figure.formulas import role_of
from carom_visualizer.figure.moment import Moment
from carom_visualizer.figure.notation import shown
from carom_visualizer.figure.text import Span

FIELD = re.compile(r"\{([^{}\n]{1,60})\}")
_OF_THE_BALL = ("x", "y", "vx", "vy", "r", "speed", "angle", "p0", "p1", "v", "v'", "vx'", "vy'")
_OF_THE_RUN = ("frame", "hits", "bounces", "solver", "fault", "face", "block", "shadow")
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
    "back",
    "u",
    "w",
    "c",
    "dot",
    "enter",
    "enter_x",
    "enter_y",
    "leave",
)
NAMES = (*_OF_THE_BALL, *_OF_THE_RUN, *_OF_TESTS)
_WORDS = {
    "fault": (*FAULTS, *NOTES, "none"),
    "solver": SOLVERS,
    "face": ("top", "right", "bottom", "left", "corner", "none"),
}
_COMPARISON = re.compile(r"\s*([\w.'-]+?)\s*(==|!=|<=|>=|<|>|~)\s*(\S+)\s*")
_ORDER: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_FACES = {(0.0, -1.0): "top", (1.0, 0.0): "right", (0.0, 1.0): "bottom", (-1.0, 0.0): "left"}


class Fact(NamedTuple):
    value: Value | str
    role: str = "text"


Facts = Mapping[str, Fact]


def facts_of(moment: Moment, findings: Sequence[Finding], shadow: Vec | None = None) -> Facts:
    facts: dict[str, Fact] = {}
    # A bare name is that of the test that counts most: one that passed, or else a main one.
    for check in sorted(moment.checks.values(), key=lambda check: (not check.passed, check.minor)):
        for name, value in check.values.items():
            fact = Fact(value, role_of(name, check))
            facts.setdefault(name, fact)
            facts.setdefault(f"{check.name.rpartition(' ')[2]}.{name}", fact)
    if ball := moment.before(moment.ball):
        after = moment.run.ball_at(moment.frame, moment.ball) or ball
        v, turned = ball.velocity, after.velocity
        values: tuple[Value, ...] = (
            *ball.position,
            *v,
            ball.radius,
            v.length,
            v.angle,
            ball.position,
            after.position,
            v,
            turned,
            *turned,
        )
        facts |= {
            name: Fact(value, "after" if "'" in name else "ball")
            for name, value in zip(_OF_THE_BALL, values, strict=True)
        }
        facts |= (
            {"shadow": Fact(v.dot(shadow), "dot2"), "n": Fact(shadow, "normal")} if shadow else {}
        )
    fault = next((finding.kind for finding in findings if finding.severity == "fault"), "none")
    bounce = moment.bounces[0] if moment.bounces else None
    last = moment.run.first_frame + moment.run.scene.frames
    hits = sum(len(names) for frame, names in moment.run.hits.items() if frame <= last)
    return facts | {
        "frame": Fact(moment.frame),
        "hits": Fact(hits),
        "bounces": Fact(len(moment.bounces)),
        "solver": Fact(moment.run.solver),
        "fault": Fact(fault, "pass" if fault == "none" else "fail"),
        "face": Fact(_FACES.get(bounce.normal, "corner") if bounce else "none", "pass"),
        "block": Fact(bounce.block if bounce else "none"),
    }


def check_name(name: str) -> None:
    """Such as "dot2", or "top.dot2" for that of one face or block."""
    if name.rpartition(".")[2] not in NAMES:
        raise CaromError(unknown("number", name.rpartition(".")[2], NAMES))


def live_text(text: str, facts: Facts, decimals: int = 2) -> list[Span]:
    """With each {name} filled in and coloured as on the canvas, and **bold** made bold."""
    spans = []
    for outer, part in enumerate(text.replace(" = {", "\xa0=\xa0{").split("**")):
        for inner, piece in enumerate(FIELD.split(part)):
            if inner % 2 == 0:
                spans.append(Span(piece, "text", outer % 2 == 1))
                continue
            value, role = facts.get(piece, Fact(None, "muted"))
            word = value if isinstance(value, str) else shown(value, decimals).replace(" ", "\xa0")
            spans.append(Span(word, role, True))
    return [span for span in spans if span.text]


class Condition(NamedTuple):
    """Such as "top.dot2 == 0". It is parsed, never run. "~" means within a half."""

    name: str
    relation: str
    other: float | str

    @staticmethod
    def parse(text: str) -> "Condition":
        match = _COMPARISON.fullmatch(text[:200])
        if match is None:
            raise CaromError(f'{text[:60]!r} is not a condition such as "dot2 == 0"')
        name, relation, other = match.groups()
        check_name(name)
        if name in (*_WORDS, "block"):
            if relation not in ("==", "!="):
                raise CaromError(f"{name} is a word, so it takes == or !=, not {relation}")
            if name in _WORDS and other not in _WORDS[name]:
                raise CaromError(unknown(name, other, _WORDS[name]))
            return Condition(name, relation, other)
        try:
            return Condition(name, relation, float(other.replace("−", "-")))
        except ValueError:
            check_name(other)
            return Condition(name, relation, other)

    def holds(self, facts: Facts) -> bool:
        left = facts.get(self.name, Fact(None)).value
        if isinstance(left, str):
            return (left == self.other) == (self.relation == "==")
        right = (
            facts.get(self.other, Fact(None)).value if isinstance(self.other, str) else self.other
        )
        if not (isinstance(left, int | float) and isinstance(right, int | float)):
            return False
        if self.relation in _ORDER:
            return _ORDER[self.relation](left, right)
        near = abs(left - right) <= (0.5 if self.relation == "~" else 0.005)
        return near != (self.relation == "!=")
