"""For each kind of finding, the lines to show, the most telling first."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from carom.wording import number
from carom_games.blame import hit_tests
from carom_games.blame.callers import find_decider, find_side_chooser
from carom_games.blame.case import Blamed, Case, Mistake
from carom_games.blame.matching import numbers_in, pick_run, reads_ball
from carom_games.blame.reflections import wrong_reflection
from carom_games.blame.steps import Place, Step

Rule = Callable[[Case], Iterator[Blamed]]

_WRONG_TESTS = {
    "centre-only": "tests only the ball's centre",
    "corner-only": "tests only one corner of the ball",
    "misses-the-ends": "misses the ends of {}",
    "centre-distance": "tests a distance between centres",
    "other-size": "tests another size than is drawn",
    "square-hitbox": "tests a square, where the shape is round",
    "bounding-box": "tests the upright box around {}",
    "not-solid": "never finds {}",
    "broken-block": "still finds a brick that is broken",
}
"""The causes for which the hit test is at fault, each with what that test does."""
_PASSES = ("tunnel", "no-bounce", "escape")


def lines_at_fault(case: Case) -> list[Blamed]:
    """Take the lines of the first rule that finds any."""
    rules = _RULES.get(case.fault.kind, ())
    if case.fault.severity == "fault":
        rules = (_wrong_test, _gain_of_height, wrong_reflection, *rules, _any_turn, _move)
    lines = next(filter(None, (list(rule(case)) for rule in rules)), [])
    if case.fault.cause == "long-frame":
        lines = [*_move(case), *lines]
    elif case.fault.kind == "tunnel":
        lines = [*lines[:1], *_move(case), *lines[1:]]
    return lines


def _axes(step: Step) -> str:
    return " and ".join("xy"[axis] for axis in step.flips)


def _with_context(case: Case, step: Step, why: str, mistake: Mistake = "") -> Iterator[Blamed]:
    flow = case.flow(step)
    answer = flow.answer_to(step)
    origin = flow.origin_of(answer) if answer else step
    yield Blamed(origin, why, mistake, step)
    if answer:
        yield Blamed(step, "called it")
    yield from _way_to(case, origin)


def _turn(case: Case, turn: Step, why: str, mistake: Mistake = "") -> Iterator[Blamed]:
    """Lead with the line that decided on a turn. A helper that only made it comes last."""
    decider = find_decider(case, turn)
    if decider is turn:
        yield from _with_context(case, turn, why, mistake)
    else:
        yield Blamed(decider, why, mistake, turn)
        yield from _way_to(case, decider)
        yield Blamed(turn, "only did as it was told")


def _way_to(case: Case, step: Step) -> Iterator[Blamed]:
    """Give the nearest test; and if that is in a calling function, the call before it."""
    flow = case.flow(step)
    test = next(filter(flow.is_test, (step, *flow.path_to(step))), None)
    if test is None or test is step:
        return
    if test.line.depth < step.line.depth and (caller := flow.caller(step)):
        if test.line.depth < caller.line.depth:  # as for a pause: it is not about this bounce
            return
        yield Blamed(caller, "called it")
    yield Blamed(test, "led there")


def _chain(case: Case, chain: hit_tests.Chain, why: str, mistake: Mistake) -> Iterator[Blamed]:
    """Give a hit test, then what it was given to test, and the line that used its result."""
    yield Blamed(chain[0], why, mistake)
    for user in chain[1:2]:
        is_call = user.line.depth < chain[0].line.depth
        yield Blamed(user, "called it" if is_call else "used its result")
    for source in filter(reads_ball, case.flow(chain[0]).sources_of(chain[0])[:1]):
        yield Blamed(source, "gave the value that was tested")


def _wrong_test(case: Case) -> Iterator[Blamed]:
    """Lead with the hit test, if the cause says that its shape is wrong."""
    if case.fault.cause not in _WRONG_TESTS:
        return
    why, chain = _WRONG_TESTS[case.fault.cause].format(case.surface), []
    act, is_picked = next(iter(_turns_on_block(case) or _breaks(case)), None), True
    test = hit_tests.find_failed(case, case.good_paths) if case.fault.kind in _PASSES else None
    # If a block broke in that frame, the hit test passed, and this one only chooses the side.
    if test and all(step.frame != test.frame for step in _breaks(case)):
        chain, act = hit_tests.follow_failed(case, test), None
    elif act and (chain := hit_tests.find_passed(case, act)):
        missed = None if case.fault.kind == "phantom" else hit_tests.find_missed_run(case, chain[0])
        is_picked = missed is not None
        if missed:
            caller = case.flow(missed).caller(missed)
            is_called = chain[-1].line.depth < missed.line.depth
            chain = [missed, caller] if caller and is_called else [missed]
    elif test := hit_tests.find_likeliest(case):
        chain = hit_tests.follow_failed(case, test)
    if chain:
        if inner := hit_tests.find_unlisted_test(case, chain[0]):
            chain, is_picked = [inner, *chain], True
        for line in _chain(case, chain, why, "hitbox"):
            yield line._replace(turn=act, is_picked=is_picked)
        if act and act.flips:
            yield Blamed(find_decider(case, act), f"then reversed {_axes(act)}")


def _turns_on_block(case: Case) -> list[Step]:
    """List the turns, less those that a test for another surface led to."""
    elsewhere = case.shared_tests.difference(*case.good_paths)
    own = [
        turn
        for turn in case.turns
        if not any(test.where in elsewhere for test in case.flow(turn).tests_passed(turn)[:1])
    ]
    return own if own or case.fault.kind in _PASSES else case.turns


def _breaks(case: Case) -> list[Step]:
    return [s for s in case.steps if s.line.changes_blocks and s.frame >= case.fault.frame]


def _flipped_twice(case: Case) -> Iterator[Blamed]:
    for frame, axis in ((frame, axis) for frame in case.flows for axis in (0, 1)):
        flips = [step for step in case.turns if step.frame == frame and axis in step.flips]
        if not flips or len(flips) % 2:
            continue
        deciders = [find_decider(case, step) for step in flips]
        times = Counter(step.where for step in deciders)[deciders[-1].where]
        why = f"reversed {'xy'[axis]} again in one frame, so the turns cancel"
        if times > 1:
            count = "twice" if times == 2 else f"{times} times"
            why = f"ran {count} in one frame, so its turns of {'xy'[axis]} cancel"
        first, *others = _turn(case, flips[-1], why, "cancel")
        yield first
        if times == 1:
            yield Blamed(deciders[0], f"reversed {'xy'[axis]} first")
        yield from others
        return


def _wrong_axis(case: Case) -> Iterator[Blamed]:
    if case.face is None or case.face.is_slanted:
        return
    wrong = 1 - case.face.axis
    for step in [step for step in _turns_on_block(case) if wrong in step.flips][:1]:
        face = ("a left or right", "a top or bottom")[case.face.axis]
        why = f"reversed {'xy'[wrong]} at {face} face, but the axis must depend on the face"
        decider = find_decider(case, step)
        if chooser := find_side_chooser(case, decider):
            yield Blamed(chooser, f"chose the wrong side for {face} face", "axis", step)
            yield from _way_to(case, chooser)
            yield Blamed(decider, f"then reversed {'xy'[wrong]}")
        else:
            yield from _turn(case, step, why, "axis")
        # A ball that sinks in for some frames may only then be on the wrong side.
        if step.frame > case.fault.frame + 1:
            yield from _failed_test(case)


def _wrong_axis_at_a_break(case: Case) -> Iterator[Blamed]:
    """Blame a turn that came with the damage, but let the ball go on."""
    breaks = {step.frame for step in case.steps if step.line.changes_blocks}
    turns = [step for step in case.turns if step.frame in breaks]
    if case.face and turns and not any(case.face.axis in step.flips for step in turns):
        yield from _wrong_axis(case)


def _turned_again(case: Case) -> Iterator[Blamed]:
    """Blame the line that keeps reversing one axis; or else the first that undoes another's."""
    repeats: list[tuple[bool, bool, Step]] = []
    lines_by_axis: dict[int, set[Place]] = {}
    for step in (step for step in case.steps if step.flips):
        place = find_decider(case, step).where
        if earlier := [lines_by_axis[axis] for axis in step.flips if axis in lines_by_axis]:
            is_at_front = bool(case.front and case.front.axis in step.flips)
            repeats.append((any(place in lines for lines in earlier), is_at_front, step))
        for axis in step.flips:
            lines_by_axis.setdefault(axis, set()).add(place)
    if repeats:
        step = max(repeats, key=lambda repeat: repeat[:2])[2]
        why = f"reversed {_axes(step)} again, when the ball was already leaving {case.surface}"
        lines = list(_turn(case, step, why, "again"))
        if test := _test_above_branches(case, lines[0].step):
            yield Blamed(test, f"let the ball turn again as it left {case.surface}", "again", step)
        yield from lines
        if not any(reads_ball(line.step) for line in lines):
            for test in hit_tests.find_passed(case, step)[:1]:
                yield Blamed(test, "still found a hit")


def _test_above_branches(case: Case, turn: Step) -> Step | None:
    """Find a paddle's hit test, if it has several branches that turn. One change fixes them all."""
    flow = case.flow(turn)
    chain = hit_tests.find_passed(case, turn) if case.front else []
    if not chain or chain[-1].line.depth != turn.line.depth:
        return None
    between = (guard for guard in flow.guards(turn) if guard.place > chain[-1].place)
    return chain[-1] if any(flow.sources.has_other_branch(g.where) for g in between) else None


def _turned_back_out(case: Case) -> Iterator[Blamed]:
    """Blame the second turn at a wall, which sent the ball out again."""
    turns = [step for step in case.turns if case.face and case.face.axis in step.flips]
    if len(turns) > 1:
        why = f"reversed {_axes(turns[1])} again, when the ball was already coming back"
        yield from _turn(case, turns[1], why, "again")


def _any_turn(case: Case) -> Iterator[Blamed]:
    for step in _turns_on_block(case)[:1]:
        yield from _turn(case, step, f"reversed {_axes(step)}")


def _turn_with_no_cause(case: Case) -> Iterator[Blamed]:
    for step in case.turns[:1]:
        if chain := hit_tests.find_passed(case, step):
            yield from _chain(case, chain, "led to a turn with nothing in reach", "hitbox")
        yield Blamed(find_decider(case, step), f"reversed {_axes(step)}")


def _damage(case: Case) -> Iterator[Blamed]:
    if not (breaks := _breaks(case)):
        return
    step = pick_run(case, [other for other in breaks if other.frame == breaks[0].frame])
    chain = hit_tests.find_passed(case, step)
    mistake: Mistake = "block" if case.fault.kind == "wrong-block" else "hitbox"
    tests = list(_chain(case, chain, "picked the block", mistake)) if chain else []
    # After `i = find_hit()`, the test `if i != -1` is sound, and the index may have been misused.
    is_by_index = len(chain) > 1 and chain[0].line.depth == chain[-1].line.depth
    if is_by_index and mistake == "block" and case.fault.cause != "first-in-the-list":
        yield from (Blamed(step, "damaged the block", mistake), *tests[:1])
    else:
        yield from (*tests, Blamed(step, "damaged the block"))


def _missed_by(case: Case, test: Step, why: str) -> Iterator[Blamed]:
    chain = hit_tests.follow_failed(case, test)
    if case.fault.kind == "tunnel":  # the test was asked at the wrong time, and answered rightly
        chain = [step for step in chain if step.line.depth <= test.line.depth]
    yield from (line._replace(is_picked=True) for line in _chain(case, chain, why, "missed"))


def _failed_test(case: Case) -> Iterator[Blamed]:
    if test := hit_tests.find_failed(case, case.good_paths):
        yield from _missed_by(case, test, "goes the other way in a good bounce")


def _likely_test(case: Case) -> Iterator[Blamed]:
    has_turned = any(case.face and case.face.axis in step.flips for step in _turns_on_block(case))
    if not has_turned and (test := hit_tests.find_likeliest(case)):
        yield from _missed_by(case, test, "did not let the ball turn")


def _move(case: Case) -> Iterator[Blamed]:
    frame = max(case.fault.frame, min(case.fault.key_frame, max(case.flows)))
    steps = [step for step in case.steps if step.frame == frame and step.moved > 0]
    if step := max(steps, key=lambda step: step.moved, default=None):
        yield Blamed(step, f"moved the ball {number(step.moved)} px")


def _jump(case: Case) -> Iterator[Blamed]:
    for line in _move(case):
        yield from _with_context(case, line.step, line.why, "jump")


def _pushes(case: Case) -> Iterator[Step]:
    return (step for step in case.steps if step.is_push and step.frame >= case.fault.frame)


def _speed_change(case: Case) -> Iterator[Blamed]:
    for step in _pushes(case):
        new = math.hypot(*step.velocity)
        old = math.hypot(step.velocity[0] - step.push[0], step.velocity[1] - step.push[1])
        if abs(new - old) > 1e-9 * old:
            why = f"changed the speed from {number(old)} to {number(new)}"
            yield from _with_context(case, step, why, "flat" if case.fault.kind == "slide" else "")
            return


def _gain_of_height(case: Case) -> Iterator[Blamed]:
    """Blame the turn, and the line that lifted the ball out with none of its speed taken."""
    if case.fault.cause != "gains-height":
        return
    pull, pushes = case.recording.scene.gravity, list(_pushes(case))
    for turn in sorted(pushes, key=lambda step: pull.dot(step.push))[:1]:
        first, *others = _turn(case, turn, "sent the ball back faster than it had fallen", "height")
        yield first
        own = case.flow(turn).steps
        moves = [step for step in own if step.moved]
        for lift in [step for step in moves[1:] if pull.dot(step.shift) < 0][-1:]:
            yield Blamed(lift, f"lifted the ball {number(lift.moved)} px, and took no speed for it")
        for move in (
            moves[:1] if len(moves) < 2 else [s for s in moves if pull.dot(s.shift) > 0][:1]
        ):
            yield Blamed(move, f"moved the ball {number(move.moved)} px")
        yield from others


def _broken_number(case: Case) -> Iterator[Blamed]:
    for step in case.steps:
        if any(map(math.isinf, (*step.box, *step.velocity))):
            yield from _with_context(case, step, "gave the ball a number that is not finite")
            return


def _rounding(case: Case) -> Iterator[Blamed]:
    """Blame the last line that moves the ball along the axis on which it loses the most."""
    note = case.fault
    first, last = case.recording.states[[note.frame - 1, note.last_frame], note.ball]
    slips = (last[:2] - first[:2]) / (note.last_frame - note.frame + 1) - first[2:]
    axis = int(np.abs(slips).argmax())
    steps = [step for step in case.steps if step.frame == max(case.flows)]

    def adds_speed(step: Step) -> bool:
        """A speed below one pixel may be lost whole, so that the line moves nothing."""
        speed, numbers = abs(step.velocity[axis]), numbers_in(step.line.values.values())
        has_speed = any(math.isclose(abs(n), speed, rel_tol=1e-4) for n in numbers)
        return has_speed and reads_ball(step) and not case.flow(step).is_test(step)

    movers = [step for step in steps if step.shift[axis]] or list(filter(adds_speed, steps))[:1]
    for step in (movers or [step for step in steps if step.moved])[-1:]:
        why = f"drops the fraction of the ball's step along {'xy'[axis]}"
        # A game that already keeps the fractions elsewhere only copies them here.
        is_copy = not adds_speed(step) and any(
            other.line.ball_rows and reads_ball(other) and not (other.moved or other.is_push)
            for other in steps
            if other.place < step.place
        )
        yield Blamed(step, why, "" if is_copy else "rounding")


def _flattening(case: Case) -> Iterator[Blamed]:
    """Blame the line that took away the ball's speed along a wall."""
    if case.face is None:
        return
    along = 1 - case.face.axis
    pushes = [step for step in case.steps if step.is_push and abs(step.push[along]) > 0]
    for step in pushes[-1:] or case.turns[:1]:
        why = f"left the ball with no speed along {'xy'[along]}"
        yield from _with_context(case, step, why, "flat")


_MISSES = (_flipped_twice, _wrong_axis_at_a_break, _failed_test, _likely_test)
_RULES: dict[str, tuple[Rule, ...]] = {
    "tunnel": _MISSES,
    "no-bounce": _MISSES,
    "escape": (_turned_back_out, *_MISSES),
    "wrong-side": (_wrong_axis, _flipped_twice),
    "wrong-block": (_damage, _failed_test),
    "stuck": (_turned_again,),
    "slide": (_flipped_twice, _speed_change, _failed_test),
    "phantom": (_turn_with_no_cause, _damage),
    "teleport": (_jump,),
    "speed": (_speed_change,),
    "error": (_broken_number,),
    "drift": (_rounding,),
    "stall": (_flattening,),
}
