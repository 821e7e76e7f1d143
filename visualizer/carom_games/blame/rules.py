"""For each kind of fault, the lines to show, the most telling first."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from carom.referee import Finding
from carom.scene import Block
from carom.wording import number
from carom_games.blame.bounces import Face
from carom_games.blame.flow import Flow
from carom_games.blame.steps import Place, Step

_COLLIDES = re.compile(r"(?i)(colli|overlap|intersect|touch|hit|distance|bounc)\w*\(")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Blamed(NamedTuple):
    step: Step
    why: str


@dataclass
class Case:
    fault: Finding
    flows: dict[int, Flow]
    """By frame."""
    block: Block | None
    face: Face | None
    good_paths: list[list[Place]]
    """In good bounces on like faces: to each line that the turn needed, from the outside in."""
    other_paths: list[list[Place]]
    """Those of bounces off another paddle, and to each line that assigns the ball's velocity."""

    @property
    def steps(self) -> list[Step]:
        return [step for flow in self.flows.values() for step in flow.steps]

    @property
    def turns(self) -> list[Step]:
        """Those of the frame before it count only if it has none of its own."""
        turns = [step for step in self.steps if step.flips]
        return [step for step in turns if step.frame >= self.fault.frame] or turns


def lines_at_fault(case: Case) -> list[Blamed]:
    rules = _RULES.get(case.fault.kind, ())
    lines = [line for rule in rules for line in rule(case)]
    return lines or list(_any_turn(case)) or list(_move(case))


def _axes(step: Step) -> str:
    return " and ".join("xy"[axis] for axis in step.flips)


def _with_context(case: Case, step: Step, why: str) -> Iterator[Blamed]:
    flow = case.flows[step.frame]
    if answer := flow.answer_to(step):
        yield Blamed(origin := flow.origin_of(answer), why)
        yield Blamed(step, "called it")
        step = origin
    else:
        yield Blamed(step, why)
    yield from _way_to(flow, step)


def _way_to(flow: Flow, step: Step) -> Iterator[Blamed]:
    """The nearest test; and in a function that tests nothing first, the call."""
    for other in flow.path_to(step):
        if flow.is_test(other):
            yield Blamed(other, "led there")
            return
        if other.line.depth < step.line.depth:
            yield Blamed(other, "called it")


def _with_its_test_first(case: Case, step: Step, why: str, of_test: str) -> Iterator[Blamed]:
    flow = case.flows[step.frame]
    if test := next(filter(flow.is_test, flow.path_to(step)), None):
        yield from _with_its_source(flow, test, of_test)
    yield Blamed(step, why)


def _with_its_source(flow: Flow, test: Step, why: str) -> Iterator[Blamed]:
    yield Blamed(test, why)
    if source := flow.answer_to(test) or flow.source_of(test):
        yield Blamed(source, "gave the value that was tested")


def _flipped_twice(case: Case) -> Iterator[Blamed]:
    for frame, axis in ((frame, axis) for frame in case.flows for axis in (0, 1)):
        flips = [step for step in case.turns if step.frame == frame and axis in step.flips]
        if flips and len(flips) % 2 == 0:
            times = Counter(step.where for step in flips)[flips[-1].where]
            why = f"reversed {'xy'[axis]} again in one frame, so the turns cancel"
            if times > 1:
                count = "twice" if times == 2 else f"{times} times"
                why = f"ran {count} in one frame, so its turns of {'xy'[axis]} cancel"
            yield from _with_context(case, flips[-1], why)
            yield Blamed(flips[0], f"reversed {'xy'[axis]} first")


def _wrong_axis(case: Case) -> Iterator[Blamed]:
    if case.face:
        wrong = 1 - case.face.axis
        why = f"reversed {'xy'[wrong]}, but the face that was struck needs {'yx'[wrong]} reversed"
        for step in [step for step in case.turns if wrong in step.flips][:1]:
            yield from _with_context(case, step, why)


def _wrong_axis_at_a_break(case: Case) -> Iterator[Blamed]:
    """It broke the block and turned, but in a way that let it go on."""
    breaks = {step.frame for step in case.steps if step.line.changes_blocks}
    turns = [step for step in case.turns if step.frame in breaks]
    if case.face and turns and not any(case.face.axis in step.flips for step in turns):
        yield from _wrong_axis(case)


def _turned_again(case: Case) -> Iterator[Blamed]:
    turned: set[int] = set()
    for step in (step for step in case.steps if step.flips):
        if turned.intersection(step.flips):
            why = f"reversed {_axes(step)} again, when the ball was already leaving"
            yield from _with_context(case, step, why)
            return
        turned.update(step.flips)


def _turned_back_out(case: Case) -> Iterator[Blamed]:
    """At a wall, it turned back into play and then out again."""
    turns = [step for step in case.turns if case.face and case.face.axis in step.flips]
    if len(turns) > 1:
        why = f"reversed {_axes(turns[1])} again, when the ball was already coming back"
        yield from _with_context(case, turns[1], why)


def _any_turn(case: Case) -> Iterator[Blamed]:
    for step in case.turns[:1]:
        yield from _with_context(case, step, f"reversed {_axes(step)}")


def _turn_with_no_cause(case: Case) -> Iterator[Blamed]:
    for step in case.turns[:1]:
        of_test = "led to a turn with nothing in reach"
        yield from _with_its_test_first(case, step, f"reversed {_axes(step)}", of_test)


def _damage(case: Case) -> Iterator[Blamed]:
    steps = (s for s in case.steps if s.line.changes_blocks and s.frame >= case.fault.frame)
    if (step := next(steps, None)) is None:
        yield from _failed_test(case) if case.fault.kind == "wrong-block" else ()
    else:
        lines = list(_with_its_test_first(case, step, "damaged the block", "picked the block"))
        # A test such as `if i != -1` only passes on what another line has picked.
        if len(lines) > 1 and not _tests_for_a_hit(case, lines[0].step):
            lines = [lines[-1], *(line._replace(why="picked the block") for line in lines[1:-1])]
        yield from lines


def _tests_for_a_hit(case: Case, test: Step) -> bool:
    return _fit(case, test)[0] > 1 or bool(_COLLIDES.search(case.flows[test.frame].text(test)))


def _where_it_stopped(case: Case, path: list[Place]) -> Step | None:
    """The furthest line of a path that ran, in a frame in which the path's end did not."""
    options = []
    first = case.fault.frame - (case.fault.kind == "escape")
    for flow in (flow for frame, flow in case.flows.items() if frame >= first):
        ran = [step for step in flow.steps if step.where in path]
        if all(step.where != path[-1] for step in ran):
            options += [(path.index(step.where), _fit(case, step), step) for step in ran]
    return max(options, key=lambda option: option[:2])[2] if options else None


def _failed_test(case: Case) -> Iterator[Blamed]:
    for path in case.good_paths:
        if step := _where_it_stopped(case, path):
            why = "goes the other way in a good bounce"
            yield from _with_its_source(case.flows[step.frame], step, why)
            return


def _likely_test(case: Case) -> Iterator[Blamed]:
    """With no good bounce to go by: a test that stands before a turn, or that uses the block."""
    has_turned = any(case.face and case.face.axis in step.flips for step in case.turns)
    if has_turned or any(_failed_test(case)):
        return
    stops = [step for path in case.other_paths if (step := _where_it_stopped(case, path))]
    tests = [step for step in case.steps if case.flows[step.frame].is_test(step)]
    guards = {step.where for step in stops}

    def rank(step: Step) -> tuple[object, ...]:
        if case.block and case.block.wall and case.face:
            return step.where in guards, *_fit_to_wall(case, step, case.block, case.face)
        uses, *nearness = _fit(case, step)
        is_named = bool(_COLLIDES.search(case.flows[step.frame].text(step)))
        return uses > 1, is_named, step.where in guards, uses, *nearness

    step = max((*stops, *tests), key=rank, default=None)
    if step and any(part is True for part in rank(step)):
        yield from _with_its_source(case.flows[step.frame], step, "did not let the ball turn")


def _late_test(case: Case) -> Iterator[Blamed]:
    """A ball that sinks in for some frames may only then be on the wrong side."""
    if not case.turns or case.turns[0].frame > case.fault.frame + 1:
        yield from _failed_test(case)


def _numbers_in(step: Step) -> set[float]:
    return {float(n) for text in step.line.values.values() for n in _NUMBER.findall(text)}


def _fit(case: Case, step: Step) -> tuple[int, float, bool]:
    """How many of the block's numbers it uses, and how near the ball then was to the block."""
    if case.block is None:
        return 0, -abs(step.frame - case.fault.key_frame), step.line.is_resumed
    rect = case.block.rect
    own = {float(f"{n:.6g}") for n in (rect.left, rect.top, rect.right, rect.bottom, *rect.centre)}
    gaps = (abs(step.box[a] - rect.centre[a]) - (step.box[2 + a] + rect[2 + a]) / 2 for a in (0, 1))
    return len(_numbers_in(step) & own), -max(gaps), step.line.is_resumed


def _fit_to_wall(case: Case, step: Step, wall: Block, face: Face) -> tuple[bool, float]:
    """Does it use the ball's place, and how near to the wall is its other number?"""
    centre, half = step.box[face.axis], step.box[2 + face.axis] / 2
    own = {float(f"{centre + side * half:.6g}") for side in (-1, 0, 1)}
    used, text = _numbers_in(step), case.flows[step.frame].text(step)
    others = (used | set(map(float, _NUMBER.findall(text)))) - own
    place = wall.rect[face.axis] + wall.rect[2 + face.axis] * (face.sign < 0)
    return bool(used & own), -min((abs(n - place) for n in others), default=math.inf)


def _move(case: Case) -> Iterator[Blamed]:
    frame = max(case.fault.frame, min(case.fault.key_frame, max(case.flows)))
    steps = [step for step in case.steps if step.frame == frame and step.moved > 0]
    if step := max(steps, key=lambda step: step.moved, default=None):
        yield Blamed(step, f"moved the ball {number(step.moved)} px")


def _jump(case: Case) -> Iterator[Blamed]:
    for step, why in _move(case):
        yield from _with_context(case, step, why)


def _changes(steps: Sequence[Step]) -> Iterable[tuple[Step, Step]]:
    return ((a, b) for a, b in pairwise(steps) if a.velocity != b.velocity and b.line.ball_rows)


def _speed_change(case: Case) -> Iterator[Blamed]:
    for before, step in _changes(case.steps):
        old, new = math.hypot(*before.velocity), math.hypot(*step.velocity)
        if abs(new - old) > 1e-9 * old and step.frame >= case.fault.frame:
            why = f"changed the speed from {number(old)} to {number(new)}"
            yield from _with_context(case, step, why)
            return


def _broken_number(case: Case) -> Iterator[Blamed]:
    for step in case.steps:
        if any(map(math.isinf, (*step.box, *step.velocity))):
            yield from _with_context(case, step, "gave the ball a number that is not finite")
            return


_PASSES = (_flipped_twice, _wrong_axis_at_a_break, _failed_test, _likely_test)
_RULES = {
    "tunnel": (*_PASSES, _move),
    "no-bounce": _PASSES,
    "escape": (_turned_back_out, *_PASSES),
    "wrong-side": (_wrong_axis, _flipped_twice, _any_turn, _late_test),
    "wrong-block": (_damage,),
    "stuck": (_flipped_twice, _turned_again),
    "slide": (_flipped_twice, _speed_change, _failed_test),
    "phantom": (_turn_with_no_cause, _damage),
    "teleport": (_jump,),
    "speed": (_speed_change,),
    "error": (_broken_number,),
}
