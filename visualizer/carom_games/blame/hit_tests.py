"""Find the line that tests whether the ball touches a block."""

import dataclasses
import re
from collections.abc import Callable, Sequence

from carom.scene import Block
from carom_games.blame.callers import tests_a_flag
from carom_games.blame.case import Case
from carom_games.blame.matching import (
    concerns_block,
    count_block_numbers,
    fit_to_wall,
    gap,
    pick_run,
    reads_ball,
)
from carom_games.blame.steps import Place, Step

_COLLIDES = re.compile(r"(?i)colli|overlap|intersect|touch|hit|bounc")
_DEEPEST = 5
"""Calls and variables that are followed from one test."""

Chain = list[Step]
"""The line that compares the places, and then each line that passed its result on to a test."""


def calls_a_hit_test(case: Case, step: Step) -> bool:
    calls = case.flow(step).statement(step).calls
    return any(_COLLIDES.search(name) or "distance" in name for name in calls)


def _compares_places(case: Case, step: Step) -> bool:
    flow = case.flow(step)
    statement = flow.statement(step)
    if any(map(_COLLIDES.search, statement.calls)):
        return True
    return statement.compares and (reads_ball(step) or count_block_numbers(case, step) > 1)


def _follow(case: Case, step: Step, inside: Callable[[Step], list[Step]], depth: int) -> Chain:
    """Follow a test into the functions that it called, and back to the variables that it read."""
    flow = case.flow(step)
    for inner in inside(step) if depth else ():
        if chain := _follow(case, inner, inside, depth - 1):
            return [*chain, step]
    if _compares_places(case, step):
        return [step]
    sources = flow.sources_of(step) if depth else []
    for source in sources:
        if chain := _follow(case, source, inside, depth - 1):
            return [*chain, step]
    # As in `gap = ball.x - brick.x`, and then `if gap < 20`.
    return [step] if flow.statement(step).compares and any(map(reads_ball, sources)) else []


def follow_failed(case: Case, test: Step) -> Chain:
    """Find what made a test fail. Of the lines that it called, this block's are followed."""

    def inside(step: Step) -> list[Step]:
        flow = case.flow(step)
        called = [s for s in flow.called_by(step) if not flow.is_calling(s)]
        lines = [s for s in called if flow.is_test(s) or s.line.has_returned]
        places = dict.fromkeys(line.where for line in reversed(lines))
        runs = [pick_run(case, [s for s in lines if s.where == place]) for place in places]
        if case.block and case.block.wall:
            return sorted(runs, key=lambda run: fit_to_wall(case, run), reverse=True)
        return sorted(runs, key=lambda run: not concerns_block(case, run))

    return _follow(case, test, inside, _DEEPEST) or [test]


def find_passed(case: Case, step: Step) -> Chain:
    """Find the hit test that let a line run. Tests inside that one only choose the side."""
    flow = case.flow(step)

    def inside(test: Step) -> list[Step]:
        answer = flow.answer_to(test)
        tests = flow.tests_passed(answer) if answer else []
        own = [other for other in reversed(tests) if other.line.depth > test.line.depth]
        return [*own, answer] if answer else []

    loops = [other for other in flow.path_to(step) if flow.statement(other).kind == "loop"]
    # A test that is still waiting for its call, as `if break_a_brick():` is, has decided nothing.
    guards = sorted([*flow.tests_passed(step), *loops], key=lambda g: (flow.is_calling(g), g.place))
    chains = [chain for guard in guards if (chain := _follow(case, guard, inside, _DEEPEST))]

    def said_no(chain: Chain) -> bool:
        """As `if hits_paddle(): return` did, on the way to the bricks."""
        answer = flow.answer_to(chain[-1])
        return answer is not None and "returns" in answer.line.false_names

    chains.sort(key=said_no)

    def is_of_block(chain: Chain) -> bool:
        return any(calls_a_hit_test(case, s) or count_block_numbers(case, s) for s in chain)

    nearest = [other for other in (step, *flow.path_to(step)) if flow.is_test(other)][:1]
    return next(
        filter(is_of_block, chains), max(chains, key=lambda c: c[-1].place, default=nearest)
    )


def find_tested_paddle(case: Case, turn: Step) -> Block | None:
    """Find the paddle that a turn's hit test looked at, if the ball touched it."""
    chain = find_passed(case, turn)
    for paddle in (block for block in case.recording.blocks_at(turn.frame) if block.paddle):
        other = dataclasses.replace(case, block=paddle)
        if gap(other, turn) <= 0 and any(count_block_numbers(other, s) > 1 for s in chain):
            return paddle
    return None


def find_unlisted_test(case: Case, step: Step) -> Step | None:
    """Find the test in the function that a line called, though this run of it may be missing.

    A runtime stops listing a line that has run very often in one frame.
    """
    flow = case.flow(step)
    listed = next((run for run in (step, *flow.runs_of(step.where)) if flow.called_by(run)), None)
    inner = follow_failed(case, listed)[0] if listed else None
    return inner if inner and inner.line.depth > step.line.depth else None


def find_missed_run(case: Case, test: Step) -> Step | None:
    """Find an earlier run of a test that passed, when the ball already touched the block."""
    earlier = [
        run
        for frame, flow in case.flows.items()
        if frame < test.frame
        for run in flow.runs_of(test.where)
        if gap(case, run) < 0
    ]
    return pick_run(case, earlier) if earlier else None


def find_failed(case: Case, paths: Sequence[list[Place]]) -> Step | None:
    """Find the line at which the game left the first of these paths that it did not follow."""
    return next(filter(None, (_where_it_stopped(case, path) for path in paths)), None)


def _where_it_stopped(case: Case, path: list[Place]) -> Step | None:
    """Find the furthest line of a path that ran, in a frame in which the path's end did not."""
    first, on_path = case.fault.frame - (case.fault.kind == "escape"), set(path)
    ran: list[Step] = []
    for flow in (flow for frame, flow in case.flows.items() if frame >= first):
        own = [step for step in flow.steps if step.where in on_path and not flow.is_calling(step)]
        if all(step.where != path[-1] for step in own):
            ran += [step for step in own if not tests_a_flag(case, step)]
    if not ran:
        return None
    furthest = max((step.where for step in ran), key=path.index)
    runs = [step for step in ran if step.where == furthest]
    best = pick_run(case, runs)
    if case.block is None or case.block.wall or concerns_block(case, best):
        return best
    # Another brick may have come further along the path than this one.
    for place in reversed(path[: path.index(furthest)]):
        runs = [step for step in ran if step.where == place and case.flow(step).is_test(step)]
        if len(runs) > len(case.flows) and concerns_block(case, outer := pick_run(case, runs)):
            return outer
    return best


def find_likeliest(case: Case) -> Step | None:
    """Guess with no good bounce to go by: a test that stands before a turn, or uses the block."""
    stops = [step for path in case.other_paths if (step := _where_it_stopped(case, path))]
    tests = [s for s in case.steps if case.flow(s).is_test(s) and not case.flow(s).is_calling(s)]
    guards = {step.where for step in stops}

    def rank(step: Step) -> tuple[object, ...]:
        if case.block and case.block.wall:
            chain = follow_failed(case, step) if step.where in guards else [step]
            return step.where in guards, *fit_to_wall(case, chain[0])
        uses = count_block_numbers(case, step)
        return uses > 1, calls_a_hit_test(case, step), step.where in guards, uses, -gap(case, step)

    step = max((*stops, *tests), key=rank, default=None)
    if step is None or not any(part is True for part in rank(step)):
        return None
    flows = (flow for frame, flow in case.flows.items() if frame >= case.fault.frame)
    return pick_run(case, [run for flow in flows for run in flow.runs_of(step.where)] or [step])
