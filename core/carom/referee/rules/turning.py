"""Rules on the turns that the ball made."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from carom.geometry import Vec
from carom.referee import messages
from carom.referee.records import Contact, Encounter, Turn
from carom.referee.rules.ruling import Ruling, is_excused
from carom.referee.slants import find_normals, is_bounce_about
from carom.referee.steps import BallStep
from carom.referee.turns import at_corner, is_seen, ways_of
from carom.run.game_log import stretches
from carom.run.house_rules.solid_map import ANOTHER_BALL
from carom.run.run import get_steps
from carom.scene import Block
from carom.tolerances import TOLERANCES


def stuck(encounter: Encounter) -> Iterator[Ruling]:
    """It is reported from the first turn of the series, though that one may have been right."""
    if len(encounter.turns) < 2:
        return
    turns = [turn for turn in encounter.turns if not turn.is_exact and ways_of(turn)]
    for at in range(1, len(turns)):
        step = turns[at].step
        is_known = (step.frame, step.number) not in step.run.house_rules.excused_turns
        block = _turned_back_into(turns[at - 1], turns[at]) if is_known else None
        is_jitter = _is_jitter(turns[max(0, at + 1 - TOLERANCES.several) : at + 1], encounter)
        if block or is_jitter:
            series = _series(turns, at, block)
            first, contact = series[0], _rattled_on(series, block)
            if first.is_slanted and first.unexplained and not _is_on_its_way_out(first):
                return  # the wrong normal came first, and the rest follows from it
            yield Ruling(
                "stuck",
                first.step.frame,
                step if block else series[1].step,
                [contact.block] if contact else [],
                contact.point if contact else first.step.p1,
                messages.stuck(series, contact),
                contact,
                turns[at],
                clarity=len(series),
            )
            return


def _is_on_its_way_out(turn: Turn) -> bool:
    """Tell whether a ball that was leaving a face was reflected back into it."""
    ways = (-normal.direction for normal in find_normals(turn.step, turn.reached))
    return any(is_bounce_about(turn.step, way) for way in ways)


def frozen(encounter: Encounter) -> Iterator[Ruling]:
    """A jitter that never moves shows in positions only as a ball that stands inside a paddle."""
    for contact in encounter.contacts:
        step, run = contact.step, contact.step.run
        if not (contact.block.paddle and contact.first_sunk and run.may_be_interrupted):
            continue
        last = min(run.last_frame, (contact.left or encounter.last_step).frame + TOLERANCES.rest)
        idle = get_steps(run).idle(contact.frame, last)[:, step.number]
        for start, stop in stretches(idle):
            first, frames = contact.frame + start, stop - start
            ball, paddle = (
                run.ball_at(first, step.number),
                run.blocks_at(first).get(contact.block.id),
            )
            is_inside = ball and paddle and step.gap(paddle, ball.position) < -step.slack
            goes_on = run.blocks_at(first + frames - 1).get(contact.block.id) != paddle
            if is_inside and goes_on and frames >= TOLERANCES.several:
                message = messages.frozen(contact, first)
                yield Ruling(
                    "stuck",
                    first,
                    step,
                    [contact.block],
                    contact.point,
                    message,
                    contact,
                    key_frame=first,
                )
                break


def _faces(turn: Turn) -> list[Contact]:
    return [*turn.bounced_off, *turn.reached]


def _rattled_on(series: list[Turn], block: Block | None) -> Contact | None:
    """Find the first touch of this block, or else of the one that has the most of these turns."""
    ways = [way for turn in series[1:] for way in ways_of(turn)]
    contacts = [contact for turn in series for contact in _faces(turn) if _fit(contact, ways)]
    counts = Counter(name for turn in series for name in {c.block.id for c in _faces(turn)})
    if block and (own := next((c for c in contacts if c.block.id == block.id), None)):
        return own
    return max(contacts, key=lambda c: (counts[c.block.id], _fit(c, ways)), default=None)


def _fit(contact: Contact, ways: list[Vec]) -> int:
    """Rank how well it explains these reversals. A paddle may flip either axis, but no wall."""
    return 2 if any(way.dot(contact.normal) for way in ways) else int(not contact.block.wall)


def _turned_back_into(before: Turn, turn: Turn) -> Block | None:
    """The block on which the ball had already turned, if nothing accounts for this turn."""
    if not turn.unexplained:
        return None
    if again := [contact for contact in turn.reached if contact.turns]:
        block = max(again, key=lambda c: (not c.hidden, _fit(c, turn.unexplained), c.turns)).block
        stands = turn.step.run.blocks_at(turn.step.frame).get(block.id)
        # Two wrong bounces, the second of which breaks the block, are no jitter.
        return block if stands or not before.unexplained else None
    if turn.reached or turn.bounced_off or turn.step.tick - before.step.tick > TOLERANCES.repeat:
        return None
    return next((c.block for c in before.bounced_off if turn.step.blocks.get(c.block.id)), None)


def _is_jitter(turns: list[Turn], encounter: Encounter) -> bool:
    """Quick reversals of one component, other than between two blocks, or a block and a ball."""
    if len(turns) < TOLERANCES.several:
        return False
    ticks = [turn.step.tick for turn in turns]
    if any(ticks[0] < step.tick < ticks[-1] for step, _ in encounter.crowded):
        return False
    excused = turns[0].step.run.house_rules.excused_turns
    if any(excused.get((turn.step.frame, turn.step.number)) == ANOTHER_BALL for turn in turns):
        return False
    if any(turn.is_slanted or any(turn.step.gravity) for turn in turns):
        # A ball may rightly hop on a floor, or rattle in a notch.
        is_wrong = sum(bool(turn.unexplained) and not _is_nudge(turn) for turn in turns) > 1
        return is_wrong and bool(np.diff(ticks).max() <= TOLERANCES.repeat)
    if any(ticks[0] <= meeting.step.tick <= ticks[-1] for meeting in encounter.meetings):
        return False
    axes = [{w.x == 0 for w in ways_of(t) if is_seen(t.step, w)} for t in turns]
    meanwhile = (turn for turn in encounter.turns if ticks[0] <= turn.step.tick <= ticks[-1])
    blocks = {contact.block.id for turn in meanwhile for contact in turn.bounced_off}
    is_quick = np.diff(ticks).max() <= TOLERANCES.repeat
    return bool(is_quick and set.intersection(*axes) and len(blocks) < 2)


def _series(turns: list[Turn], at: int, block: Block | None) -> list[Turn]:
    """The turns about this one that are on the same block, or follow each other quickly."""

    def is_on_it(turn: Turn) -> bool:
        return bool(block and any(contact.block.id == block.id for contact in _faces(turn)))

    def are_linked(a: Turn, b: Turn) -> bool:
        is_quick = b.step.tick - a.step.tick <= TOLERANCES.repeat
        return (is_on_it(a) and is_on_it(b)) or (
            is_quick and (is_on_it(a) or not (block and a.bounced_off))
        )

    first, last = at - 1, at
    while first and are_linked(turns[first - 1], turns[first]):
        first -= 1
    while last + 1 < len(turns) and are_linked(turns[last], turns[last + 1]):
        last += 1
    return turns[first : last + 1]


def _is_beyond_judging(encounter: Encounter, turn: Turn) -> bool:
    """The ball had no room, or turned off something that the log does not hold."""
    step = turn.step
    is_crushed = any(w.step is step and w.reason == "crushed" for w in encounter.wedges)
    return is_crushed or (step.frame, step.number) in step.run.house_rules.excused_turns


def wrong_side(encounter: Encounter) -> Iterator[Ruling]:
    for turn in encounter.turns:
        if turn.unexplained and (faces := turn.reached or turn.bounced_off[:1]):
            face = min(faces, key=lambda contact: (contact.hidden, contact.frame, contact.t))
            is_meant = _is_nudge(turn) or _is_random(turn)
            if not (face.started_inside or _is_beyond_judging(encounter, turn) or is_meant):
                yield Ruling(
                    "wrong-side",
                    face.frame,
                    turn.step,
                    [face.block],
                    face.point,
                    messages.wrong_side(turn, face),
                    face,
                    turn,
                    clarity=(len(faces) == 1) + (not at_corner(face)),
                )


def _is_random(turn: Turn) -> bool:
    """It bounced off a surface that was measured to send the ball along itself at random."""
    measured = turn.step.run.house_rules.measured
    surfaces = {"wall" if face.block.wall else "brick" for face in turn.bounced_off}
    return bool(measured and surfaces.intersection(measured.random))


def _is_nudge(turn: Turn) -> bool:
    """It reverses nothing that a player could see."""
    step = turn.step
    if turn.is_slanted:
        least = max(TOLERANCES.unseen * step.v0.length, step.run.velocity_error)
        return (step.v1 - step.v0).length <= 2 * least
    return not any(is_seen(step, way) for way in ways_of(turn))


def phantom(encounter: Encounter) -> Iterator[Ruling]:
    for turn in encounter.turns:
        if turn.reached or turn.bounced_off or turn.is_exact:
            continue
        step = turn.step
        is_bend = get_steps(step.run).is_soft_turn(step.frame, step.number)
        is_bend |= _is_nudge(turn) and turn is not encounter.turns[0]
        if not (is_bend or _is_beyond_judging(encounter, turn)):
            nearest = step.blocks.nearest(step.p1, within=3 * step.ball.width + step.v0.length)
            if _is_misfit(step, nearest):
                continue
            message = messages.phantom_turn(step, nearest)
            yield Ruling(
                "phantom",
                step.frame,
                step,
                [nearest] if nearest else [],
                step.p1,
                message,
                turn=turn,
            )


def _is_misfit(step: BallStep, block: Block | None) -> bool:
    """Tell whether a turn may be only a poor fit to a path that curves, or that left a slant."""
    is_hard_to_fit = any(step.gravity) or bool(block and block.outline)
    return is_hard_to_fit and get_steps(step.run).is_rough(step.frame, step.number)


def slide(encounter: Encounter) -> Iterator[Ruling]:
    """It loses its speed toward a face, keeps that along it, and stays on it."""
    for turn in encounter.turns:
        step, fall = turn.step, turn.step.gravity.length
        for face in turn.bounced_off:
            arriving, leaving = (v - face.block.velocity for v in (step.v0, step.v1))
            toward, least = -arriving.dot(face.normal), TOLERANCES.unseen * arriving.length
            is_lost = _is_speed_lost(step, face, toward, leaving.dot(face.normal))
            # A paddle may chase a ball that it has rightly turned.
            is_lost &= not step.v0.dot(face.normal) < 0 < step.v1.dot(face.normal) - least - fall
            is_lost &= not (step.run.velocity_error and _is_misfit(step, face.block))
            is_moving = toward > least and leaving.length > least
            is_alone = not turn.is_exact and all(
                math.dist(f.normal, face.normal) < 1e-9 for f in turn.bounced_off
            )
            if (
                is_lost
                and is_moving
                and is_alone
                and _stays_on(face, turn)
                and not _is_true_bounce(turn)
            ):
                message = messages.slide(step, face)
                yield Ruling(
                    "slide", step.frame, step, [face.block], face.point, message, face, turn
                )


def _is_true_bounce(turn: Turn) -> bool:
    """A true bounce off a corner may happen to send the ball along the face beside it."""
    step = turn.step
    if (
        not turn.is_slanted
        or step.v1.length < (1 - TOLERANCES.speed) * step.v0.length - 2 * step.gravity.length
    ):
        return False
    arcs = (n.direction for n in find_normals(step, turn.bounced_off))
    way = (step.v1 - step.v0).unit()
    return any(
        abs(way.cross(n)) <= TOLERANCES.turn and step.v1.dot(n) > TOLERANCES.unseen * step.v1.length
        for n in arcs
    )


def _is_speed_lost(step: BallStep, face: Contact, toward: float, leaving: float) -> bool:
    """Under gravity, a game may lay a ball to rest once its hops have become small."""
    weight = -step.gravity.dot(face.normal)
    is_settling = weight > 0 and step.run.house_rules.loses_speed
    if is_settling or toward <= 2 * TOLERANCES.weight * abs(weight):
        return False
    # A game that adds gravity after the move removes that too.
    return min(abs(leaving), abs(leaving - weight)) < TOLERANCES.unseen * toward


def _stays_on(face: Contact, turn: Turn) -> bool:
    step, run = turn.step, turn.step.run
    if step.gravity.dot(face.normal) > 0:
        return face.is_flat  # it falls away from an overhang
    to_get_clear = math.ceil(step.radius / -(step.v0 - face.block.velocity).dot(face.normal))
    later = step.frame + max(TOLERANCES.slide, to_get_clear)
    if later > run.last_frame or get_steps(run).placed(step.frame, later)[:, step.number].any():
        return False
    ball, block = run.ball_at(later, step.number), run.blocks_at(later).get(face.block.id)
    reach = max(0.0, step.gap(face.block, step.p1)) + step.slack
    return bool(ball and block and face.is_flat and step.gap(block, ball.position) <= reach)


def corner(encounter: Encounter) -> Iterator[Ruling]:
    for turn in encounter.turns:
        if (face := turn.corner) and not is_excused(encounter, face):
            message = messages.corner(turn.step, face)
            yield Ruling("corner", turn.step.frame, turn.step, [face.block], face.point, message)
