"""Measure what a game's code treats as solid: about a brick, about a paddle, and in the open."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from carom.geometry import Vec
from carom.run.house_rules.sides import SIDES
from carom.run.measured import Outline
from carom.run.recording import Recording
from carom.run.run import get_steps
from carom.scene import Ball
from carom_games.boxes import boxes
from carom_games.lab.lab import NotReached
from carom_games.layout import Sum
from carom_games.recording.stored_shots import Box, Step, Steps
from carom_games.shots.field import Brick, Paddle, on_axes, rect_of
from carom_games.shots.hitboxes import Column, Drawn, Hitbox, Scan, describe
from carom_games.shots.probing import Edge, Prober, Reaction, Signs, find_edge, search_together
from carom_games.shots.rig import Rig
from carom_games.shots.serves import Loss
from carom_games.shots.setups import is_damaged, place_of
from carom_games.shots.shape_map import measure_shape

_FIRST_COLUMNS = (0.0, -0.45, 0.45, -0.9, 0.9)
_COLUMNS = (-1.0, -0.93, -0.82, -0.6, -0.3, 0.0, 0.3, 0.6, 0.82, 0.93, 1.0)
"""As shares of the way from the middle to an end."""
_MOST_DOTS_TRIED, _MOST_TURNS_TRIED, _MOST_WORN = 1200, 60, 6


class _Scanner:
    def __init__(
        self,
        rig: Rig,
        setup: Steps,
        thing: Brick | Paddle,
        losses: Mapping[str, Loss],
        crawls: bool,
    ) -> None:
        self._rig, self._thing, self._losses = rig, thing, losses
        self._field, self._before = rig.field(setup), rig.shooter.state(setup)
        self._prober = Prober(rig, setup, crawls)
        layout, box = rig.shooter.layout, thing.box
        is_paddle, half = isinstance(thing, Paddle), self._field.half
        facing = thing if isinstance(thing, Paddle) else next(iter(self._field.paddles), None)
        across, out = (facing.across, facing.out) if facing else (1, 1)
        self.drawn = Drawn(
            "the paddle" if is_paddle else "a brick",
            Vec(box[3 - across], box[2 + across]) / 2,
            Vec(half[1 - across], half[across]),
            across,
            -out if is_paddle else out,
            (layout.paddles if is_paddle else layout.blocks)[thing.kind].is_round,
            layout.y_up,
        )
        self._is_swept = is_paddle and not crawls
        self.slid = 0.0
        """How far the paddle has moved by itself during a probe."""
        self._reach = self.drawn.half + self.drawn.ball
        self._stride = max(3.0, min(min(half), self._reach.y / 2, 8.0))
        if not crawls:  # a swept test sees only a step that begins outside
            self._stride = min(self._stride, max(self._prober.step / 2, 1.0))

    def point(self, along: float, across: float) -> Vec:
        """Give the point so far along the thing, and so far in front of its centre."""
        return Vec(*self._thing.box[:2]) + on_axes(
            self.drawn.across, self.drawn.front * across, along
        )

    def are_solid(self, points: list[Vec]) -> list[bool | None]:
        known = [point for point in points if self._can_try(point)]
        answers = dict(
            zip(known, self._prober.probe([(p, self._way(p)) for p in known]), strict=True)
        )
        solid: list[bool | None] = []
        for point in points:
            answer = answers.get(point)
            solid.append(self._is_its_doing(point, answer) if answer else None)
        return solid

    def _is_its_doing(self, point: Vec, reaction: Reaction) -> bool | None:
        layout, thing, before = self._rig.shooter.layout, self._thing, self._before
        if isinstance(thing, Brick) and is_damaged(layout, thing, before, reaction.after):
            return True
        if isinstance(thing, Paddle):
            slid = math.dist(place_of(self._rig, thing, reaction.after)[:2], thing.box[:2])
            self.slid = max(self.slid, slid)
            if self._passed_losses(point):  # a serve is a reaction too
                return thing.across in reaction.reversed_axes and reaction.moved < 4 * self._reach.y
        if not reaction.has_reacted:
            return False
        is_alone = self._field.clearance([point], thing.box)[0] > self._prober.step + 1
        counts = [sum(len(boxes(s, b)) for b in layout.blocks) for s in (before, reaction.after)]
        return True if is_alone and counts[0] == counts[1] else None

    def _passed_losses(self, point: Vec) -> list[Loss]:
        lines = ((*SIDES[side], loss) for side, loss in self._losses.items())
        margin = 2 * self._prober.step + 1
        return [loss for axis, sign, loss in lines if sign * (loss.at - point[axis]) <= margin]

    def _can_try(self, point: Vec) -> bool:
        is_cheap = isinstance(self._thing, Paddle)
        may_lose = all(is_cheap and not loss.is_costly for loss in self._passed_losses(point))
        return may_lose and self._field.wall_clearance(point) > 2 * self._prober.step + 1

    def _way(self, point: Vec) -> Signs:
        """Toward the thing. At a paddle the ball always goes outward, as it does in play."""
        ways = [1 if point[axis] < self._thing.box[axis] else -1 for axis in (0, 1)]
        if isinstance(self._thing, Paddle):
            ways[self._thing.across] = self._thing.out
        return ways[0], ways[1]

    def _columns(self, places: Sequence[float]) -> list[Column]:
        reach, far = self._reach.y, 2 * max(self._reach)
        searches = [
            find_edge(partial(self._in_column, along, way), reach + 2, (-reach, far), self._stride)
            for along in places
            for way in (1, -1)
        ]
        edges = search_together(searches, self.are_solid)
        found = zip(places, edges[::2], edges[1::2], strict=True)
        return [
            Column(along, front, self._as_far_as_known(back, along))
            for along, front, back in found
            if front and back
        ]

    def _as_far_as_known(self, back: Edge, along: float) -> Edge:
        """A paddle only seems to end where the ball is lost, or where a swept test is blind."""
        is_hidden = self._is_swept or bool(self._passed_losses(self.point(along, -back.at)))
        return back._replace(is_sure=back.is_sure and not is_hidden)

    def _in_column(self, along: float, way: int, across: float) -> Vec:
        return self.point(along, way * across)

    def _in_row(self, across: float, way: int, along: float) -> Vec:
        return self.point(way * along, across)

    def scan(self) -> Scan | None:
        """Give None if nothing is solid."""
        reach = self._reach.x
        first = self._columns([0.0]) or self._columns([reach * n for n in _FIRST_COLUMNS[1:]])
        if not first:
            return None
        deepest = max(first, key=lambda column: column.front.at + column.back.at)
        depth = max(deepest.front.at - self._reach.y, (deepest.front.at - deepest.back.at) / 2)
        depth = 0.0 if -deepest.back.at < 0 < deepest.front.at and depth > 0 else depth
        searches = [
            find_edge(
                partial(self._in_row, depth, way), reach + 2, (-reach, 3 * reach), self._stride
            )
            for way in (-1, 1)
        ]
        less, more = search_together(searches, self.are_solid)
        if not (less and more):
            less, more = Edge(-deepest.along, False), Edge(deepest.along, False)
        middle, half = (more.at - less.at) / 2, max(0.0, (more.at + less.at) / 2 - 0.75)
        columns = self._columns([middle + half * share for share in _COLUMNS])
        return Scan(columns or first, (less, more), 1.5 + self._prober.step + self.slid)

    def agrees_with(self, scan: Scan | None) -> bool:
        """Check that a ball does not react where `scan` found nothing, just inside the front."""
        places = [self._reach.x * share for share in (0.0, -0.5, 0.5)]
        places += [way * (self.drawn.half.x + self.drawn.ball.x / 4) for way in (-1, 1)]
        depth = self._reach.y - min(self._prober.step, self.drawn.ball.y) / 2
        missed = [self.point(at, depth) for at in places if not _covers(scan, at, depth)]
        return not any(self.are_solid(missed))


def _covers(scan: Scan | None, along: float, across: float) -> bool:
    if scan is None or not -scan.ends[0].at - scan.error <= along <= scan.ends[1].at + scan.error:
        return False
    column = min(scan.columns, key=lambda column: abs(column.along - along))
    return -column.back.at - scan.error <= across <= column.front.at + scan.error


def measure_things(
    rig: Rig, things: Sequence[tuple[Brick | Paddle, Steps]], losses: Mapping[str, Loss]
) -> tuple[tuple[Outline, ...], float]:
    """Give their outlines, and the margin. The ball becomes round or square, as it is tested."""
    hitboxes, on_slants, shooter, rounded = [], [], rig.shooter, []
    for thing, setup in things:
        layout = shooter.layout
        if (layout.paddles if isinstance(thing, Paddle) else layout.blocks)[thing.kind].has_points:
            outline, hitbox = measure_shape(rig, setup, thing)
            on_slants += [hitbox.is_ball_round] * (hitbox.is_ball_round is not None)
        else:
            outline, hitbox = _measure_outline(rig, setup, thing, losses)
        rounded += [(thing, *hitbox.rounding)] if hitbox.rounding else []
        rig.outlines.append(outline)
        hitboxes.append(hitbox)
    for thing, radius, caps in rounded:
        _round_off(rig, thing, radius, caps)
    margin = max((hitbox.margin for hitbox in hitboxes), default=0.0)
    shapes = [hitbox.is_ball_round for hitbox in hitboxes if hitbox.is_ball_round is not None]
    if shapes and abs(shooter.ball.size.x - shooter.ball.size.y) <= 1:
        # The ball's shape matters all along a slant, and elsewhere only at a corner.
        is_round = all(on_slants or shapes)
        if is_round and not all(shapes):
            margin = max(margin, (math.sqrt(2) - 1) * shooter.ball.size.x / 2)
        balls = (replace(b, body=replace(b.body, is_round=is_round)) for b in shooter.layout.balls)
        rig.change_layout(balls=tuple(balls))
    return tuple(rig.outlines), round(margin, 1)


def _round_off(rig: Rig, thing: Brick | Paddle, radius: float, caps: float) -> None:
    """Give all things of this kind round corners, and add `caps` to each end."""
    role = "paddles" if isinstance(thing, Paddle) else "blocks"
    bodies = list(getattr(rig.shooter.layout, role))
    body, along = bodies[thing.kind], 2 + (thing.box[3] > thing.box[2])
    if not (body.radius or (caps and (body.size or role == "blocks"))):
        box = tuple(part.plus(Sum(2 * caps), n == along) for n, part in enumerate(body.box))
        bodies[thing.kind] = replace(body, box=box, radius=radius)
        rig.change_layout(**{role: tuple(bodies)})


def _measure_outline(
    rig: Rig, setup: Steps, thing: Brick | Paddle, losses: Mapping[str, Loss]
) -> tuple[Outline, Hitbox]:
    scanner = _Scanner(rig, setup, thing, losses, crawls=True)
    scan = scanner.scan()
    hitbox = describe(scan, scanner.drawn) if scan else None
    if hitbox is None or hitbox.form != "whole":
        # A game that sweeps the path, or looks at where the ball was, may ignore one that crawls.
        flying = _Scanner(rig, setup, thing, losses, crawls=False)
        if not flying.agrees_with(scan):
            scan = flying.scan()
            hitbox = describe(scan, scanner.drawn) if scan else Hitbox("whole")
    if hitbox is None:
        name = scanner.drawn.name
        fact = f"Nothing is solid where {name} is drawn."
        hitbox = (
            Hitbox("whole") if _turns_a_ball(rig, setup, scanner) else Hitbox("not-solid", fact)
        )
    if scanner.slid > scanner.drawn.ball.x / 2:  # it is not known where it stood when it was tested
        scan, hitbox = None, Hitbox("whole")
    columns = scan.columns if scan else []
    points = [scanner.point(c.along, c.front.at) for c in columns]
    points += [scanner.point(c.along, -c.back.at) for c in reversed(columns)]
    rounded = tuple((round(x, 1), round(y, 1)) for x, y in points)
    x, y, width, height = rect_of(thing.box)
    outline = Outline(
        "paddle" if isinstance(thing, Paddle) else "brick",
        (x, y, width, height),
        hitbox.form,
        rounded,
        hitbox.fact,
        hitbox.is_harmless,
    )
    return outline, hitbox


def _turns_a_ball(rig: Rig, setup: Steps, scanner: _Scanner) -> bool:
    """Fly a ball through the middle, as play could. A test for equality passes every probe."""
    drawn, usual = scanner.drawn, rig.reach.usual.velocity
    velocity = on_axes(drawn.across, -drawn.front * usual[drawn.across], usual[1 - drawn.across])
    step = velocity * rig.pace
    if not step[drawn.across]:
        return True
    count = math.ceil((drawn.half.y + drawn.ball.y) / abs(step[drawn.across])) + 2
    start = rig.lattice.snap(scanner.point(0, 0) - step * count)
    shot = Step((count + 1) * rig.frames_per_step, rig.placement(start, velocity))
    frames = rig.shooter.run([[shot]], setup)[0].frames
    return any(
        rig.shooter.ball.velocity(state).dot(velocity) < 0.99 * velocity.dot(velocity)
        for state in frames
    )


def stray_turns(run: Recording) -> list[tuple[int, Ball]]:
    """List the frames in which a ball turned with nothing known in reach, each with that ball."""
    motion, strays = run.motion, []
    turns = motion.turns & ~motion.soft & ~get_steps(run).placed(0, run.last_frame)
    for frame, number in np.argwhere(turns).tolist():
        ball = run.ball_at(frame - 1, number)
        if ball and not run.blocks_at(frame - 1).near(
            ball.rect, 2 * ball.velocity.length + ball.width / 4 + 1
        ):
            strays.append((frame, ball))
    return strays[:: len(strays) // _MOST_TURNS_TRIED + 1]


def find_solid(rig: Rig, setup: Steps, points: Sequence[Vec]) -> list[Vec]:
    """Pick the points that are clear of all that is known, and yet turn the ball."""
    field, prober = rig.field(setup), Prober(rig, setup)
    margin = 2 * prober.step + min(field.half) / 2 + 1
    room = field.clearance(points).tolist() if points else []
    inside = field.inside.grown(-margin)
    clear = [p for p, gap in zip(points, room, strict=True) if gap > margin and inside.contains(p)]
    middle = field.arena.centre
    ways = [(1 if p.x > middle.x else -1, 1 if p.y > middle.y else -1) for p in clear]
    answers = prober.probe(list(zip(clear, ways, strict=True)))
    return [
        point for point, answer in zip(clear, answers, strict=True) if answer and answer.has_reacted
    ]


def map_the_open(rig: Rig, setup: Steps) -> tuple[list[Vec], float]:
    """Try a grid over the whole field. Give what is solid and not known, and the grid's spacing."""
    field = rig.field(setup)
    x, y, width, height = field.inside
    spacing = max(min(field.half), math.sqrt(width * height / _MOST_DOTS_TRIED))
    xs, ys = (
        np.arange(low + spacing / 2, low + n, spacing).round()
        for low, n in ((x, width), (y, height))
    )
    return find_solid(rig, setup, [Vec(a, b) for a in xs.tolist() for b in ys.tolist()]), spacing


def wears_away(rig: Rig, setup: Steps, dots: Sequence[Vec]) -> bool:
    """Tell whether hits remove what is solid at these points, as they do a brick."""
    some = find_solid(rig, setup, dots[:: len(dots) // _MOST_WORN + 1])
    usual = rig.reach.usual.velocity
    hits = [
        Step(2 * rig.frames_per_step, rig.placement(dot - usual * (way * rig.pace), usual * way))
        for dot in some
        for way in (1, -1, 1, -1)
    ]
    try:
        return 2 * len(find_solid(rig, (*setup, *hits, *rig.settle), some)) < len(some)
    except NotReached:  # the level has ended
        return True


def are_broken_bricks_solid(rig: Rig, setup: Steps, broken: Sequence[Box]) -> bool:
    return bool(find_solid(rig, setup, [Vec(*box[:2]) for box in broken]))
