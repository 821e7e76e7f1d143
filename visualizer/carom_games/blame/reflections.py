"""Lines and advice for a bounce that no change of sign can make: off a slant, or another ball."""

from collections.abc import Iterator

from carom.geometry import Vec
from carom.wording import number
from carom_games.blame import hit_tests
from carom_games.blame.callers import find_decider
from carom_games.blame.case import Blamed, Case
from carom_games.blame.matching import gap
from carom_games.blame.names import Names
from carom_games.blame.steps import Step
from carom_games.parts.words import words

_WHY = {
    "axis-for-normal": "reversed x or y, but {} is slanted",
    "edge-for-normal": "reflected the ball about the direction of {}, not about its normal",
    "wrong-normal": "reflected the ball about a normal that is not that of {}",
    "snag-at-a-join": "bounced the ball off the end of a segment, which a join hides",
    "normal-not-unit": "reflected the ball about a normal whose length is not 1",
    "no-restitution": "took away the ball's speed into {}, and did not send it back",
    "balls-cling": "bounced the balls again, when they were already parting",
}
"""By cause: what the line that changed the velocity did."""
_BY_KIND = {
    "wrong-side": _WHY["wrong-normal"],
    "slide": _WHY["no-restitution"],
    "stuck": "turned the ball again, when it was already leaving {}",
    "speed": "changed the ball's speed at {}",
}
_ABOUT_THE_NORMAL = ("edge-for-normal", "wrong-normal", "normal-not-unit", "snag-at-a-join")
_NORMAL_WORDS = {"n", "nx", "ny", "normal", "norm", "nrm"}
_DEEPEST = 3
"""Variables that are followed back from the reflection."""


def is_reflection(case: Case) -> bool:
    """Say whether the fault is in a bounce off a slant, a round end or another ball."""
    is_slanted = bool(case.face and case.face.is_slanted)
    has_cause = case.fault.cause in _WHY and case.fault.cause != "no-restitution"
    is_of_a_bounce = case.fault.kind in _BY_KIND and case.fault.cause != "gains-height"
    return is_of_a_bounce and (is_slanted or has_cause or case.meets_a_ball)


def wrong_reflection(case: Case) -> Iterator[Blamed]:
    """Blame the line that changed the velocity, and then the one that gave it its normal."""
    step = _find_push(case) if is_reflection(case) else None
    if step is None:
        return
    fault, flow = case.fault, case.flow(step)
    why = _WHY.get(fault.cause, _BY_KIND[fault.kind]).format(case.surface)
    answer = flow.answer_to(step)  # of `v = reflect(v, n)`, if the game wrote `reflect`
    lead = flow.origin_of(answer) if answer else find_decider(case, step)
    yield Blamed(lead, why, "reflection", step)
    if fault.cause in _ABOUT_THE_NORMAL and (source := _find_normal(case, lead, step)):
        yield Blamed(source, "gave the normal")
    for test in hit_tests.find_passed(case, step)[:1]:
        yield Blamed(test, "still found a hit" if fault.kind == "stuck" else "found the hit")
    if lead is not step:
        yield Blamed(step, "changed the velocity")


def _find_push(case: Case) -> Step | None:
    pushes = [step for step in case.steps if step.is_push and step.frame >= case.fault.frame]
    if case.block:
        pushes = [step for step in pushes if gap(case, step) <= max(step.box[2:]) / 2] or pushes
    if case.fault.kind == "stuck":  # the first bounce was right
        pushes = [step for step in pushes if step.frame > pushes[0].frame] or pushes
    # A line that changed both parts of the velocity says more than a wall's, which changes one.
    first = [step for step in pushes if step.frame == pushes[0].frame]
    return max(first, key=lambda step: all(step.push), default=None)


def _find_normal(case: Case, *users: Step) -> Step | None:
    """Follow the variables back to one that is named like a normal, or that points like one."""
    flow, push = case.flow(users[-1]), Vec(*users[-1].push).unit()
    sources, layer = list[Step](), list(users)
    for _ in range(_DEEPEST):
        layer = [source for step in layer for source in flow.sources_of(step)]
        sources += layer

    def is_named(step: Step) -> bool:
        names = flow.statement(step).assigns
        return any(not _NORMAL_WORDS.isdisjoint(words(name)) for name in names)

    def points_like_it(step: Step) -> bool:
        pairs = (change.after for change in step.line.assigned.values() if len(change.after) == 2)
        return any(abs(Vec(*pair).unit().dot(push)) > 0.999 for pair in pairs)

    return next(filter(is_named, sources), None) or next(filter(points_like_it, sources), None)


def advise_on_reflection(case: Case, lines: list[Blamed], names: Names, line: str) -> str:
    """`line` names the first of the `lines`, as in "line 23"."""
    cause, kind = case.fault.cause, case.fault.kind
    speeds = [names.velocity(axis, lines[0].turn, lines[0].step) for axis in (0, 1)]
    own = f"(`{speeds[0].name}`, `{speeds[1].name}`)" if speeds[0] and speeds[1] else "the velocity"
    if case.meets_a_ball or cause == "balls-cling":
        return (
            f"Run {line} only while the balls are closing: (v1 − v2)·n < 0, where n is the unit "
            "vector from the second centre to the first. Then take that much of n from v1, and "
            "add it to v2."
        )
    if kind == "stuck":
        return (
            f"Run {line} only while the ball moves into {case.surface}: v·n < 0, where v is {own}."
        )
    if cause == "snag-at-a-join":
        return (
            "Find the nearest point of all the segments first, and bounce only off that one. "
            f"Now {line} can run for a segment's end, though its neighbour is nearer."
        )
    if cause == "normal-not-unit":
        return f"Divide the normal by its length before {line}: v − 2(v·n)n needs |n| = 1."
    if kind == "speed":
        return ""
    normal = ""
    if case.face and case.face.is_slanted:
        x, y = (number(round(part, 2)) for part in case.face.normal)
        normal = f" Here n is ({x}, {y})."
    twice = " The factor 2 sends the ball back; with 1, it slides." * (kind == "slide")
    return (
        f"On {line}, set v to v − 2(v·n)n, where v is {own} and n is the unit normal of "
        f"{case.surface}.{normal}{twice}"
    )
