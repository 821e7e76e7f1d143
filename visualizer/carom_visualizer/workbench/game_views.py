"""Three ways to look at a game: the fault, the solid map, and the test shots by their results."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from carom import Ball, Block, Blocks, Rect, Vec
from carom.geometry import clamp, sweep
from carom_games.recording.stored_shots import Shot, StoredShots
from carom_games.shots.field import rect_of
from carom_games.verify.verdicts import ShotResult
from carom_visualizer.figure import framing
from carom_visualizer.figure.draw_shots import ShotArrow, ShotsDrawing
from carom_visualizer.figure.solid_map import MAP_LAYERS, find_subject, map_of
from carom_visualizer.workbench import navigation
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.memo import Memo
from carom_visualizer.workbench.own_game import OwnGame

View = Literal["fault", "solid", "shots"]

_LONGEST_ARROW = 2.5
"""In widths of the ball."""
_SAME_BOX = 2.0
"""In pixels. A log rounds a shape's points."""


class Target(NamedTuple):
    """One kind of surface, with the shots at it."""

    surface: str
    area: Rect
    fired: int
    failed: int


class _Left(NamedTuple):
    """What the shots' view has taken the place of."""

    place: object
    layers: frozenset[str]


class GameViews:
    def __init__(self, bench: Workbench, own: OwnGame) -> None:
        self._bench, self._own = bench, own
        self._left: _Left | None = None
        self._had_picture = False
        self._drawing = Memo(self._draw)
        self._stored = Memo(_stored_results)

    @property
    def current(self) -> View:
        return "shots" if self._left else "solid" if "solid" in self._bench.look.layers else "fault"

    def why_not(self, view: View) -> str:
        """Say why this run has no such view. Empty if it has."""
        run = self._own.run if self._own.is_on_show else None
        has_it = {"solid": map_of(self._bench.run), "shots": run and run.shots}.get(view, True)
        return "" if has_it else "No test shots were fired in this run. Play it again"

    def toggle(self, view: View) -> None:
        self.show("fault" if self.current == view else view)

    def show(self, view: View) -> None:
        bench, own, before = self._bench, self._own, self.current
        if self.why_not(view):
            return
        self._leave_shots()
        if "solid" in bench.look.layers:
            bench.restyle(layers=bench.look.layers - {"solid"})
            own.set_picture(self._had_picture)
        if view == "shots":
            bench.set_playhead(playing=False)
            self._left = _Left(self._place, bench.look.layers)
            bench.restyle(layers=frozenset())
            self.aim_at(max(self.targets, key=self._interest, default=None))
        elif view == "solid":
            self._had_picture = own.shows_picture
            own.set_picture(True)
            bench.restyle(layers=bench.look.layers | MAP_LAYERS)
            self._frame_solid_block()
        elif before != "fault":
            navigation.zoom_to_contact(bench)

    def _frame_solid_block(self) -> None:
        bench, moment = self._bench, self._bench.moment()
        area = framing.contact_area(moment, bench.look.layers)
        if subject := find_subject(moment, bench.look.layers):
            solid = subject.area.grown(subject.ball.width * 1.5)
            bench.show(Rect.around(*area.corners(), *solid.corners()))

    def poll(self) -> None:
        """The shots are of no frame, so going to one leaves their view."""
        if self._left and (self._left.place != self._place or self._bench.playhead.playing):
            self._leave_shots(restores=self._own.is_on_show)
            if self._own.is_on_show:
                navigation.keep_ball_in_view(self._bench)

    @property
    def _place(self) -> object:
        return self._bench.document, self._bench.frame

    def _leave_shots(self, restores: bool = True) -> None:
        if self._left and restores:
            self._bench.restyle(layers=self._left.layers)
        self._left = None

    # The test shots

    @property
    def results(self) -> Sequence[ShotResult]:
        """Those of the code as it is now. None are known while that is being checked."""
        own = self._own
        if own.recheck:
            return own.recheck.shots
        stored = own.run.shots if own.run else None
        return self._stored(stored) if stored and not (own.is_checking or own.has_changed) else ()

    @property
    def drawing(self) -> ShotsDrawing | None:
        return self._drawing(self.results) if self._left else None

    def _draw(self, results: Sequence[ShotResult]) -> ShotsDrawing:
        run, recorded = self._own.run, self._own.recorded
        assert run
        assert run.shots
        ball, level = recorded.scene.balls[0], recorded.blocks_at(run.shots.frame)
        arrows = tuple(
            ShotArrow(number, *_arrow(shot, ball, level), fault)
            for number, (shot, fault, _) in enumerate(results)
            if shot.surface != "miss"
        )
        targets = dict.fromkeys(filter(None, (_target_of(shot, level) for shot, *_ in results)))
        others = tuple(block for block in level if not (block.wall or block.paddle))
        return ShotsDrawing(recorded.scene.arena, ball, tuple(targets), others, arrows)

    @property
    def targets(self) -> list[Target]:
        """List each kind of surface that was fired at, seen where most of its shots fail."""
        groups: dict[tuple[str, object], list[ShotResult]] = {}
        for result in self.results:
            if (surface := result.surface) != "miss":
                groups.setdefault((surface, result.shot.target), []).append(result)
        run, recorded, found = self._own.run, self._own.recorded, []
        ball = recorded.scene.balls[0]
        level = recorded.blocks_at(run.shots.frame if run and run.shots else recorded.first_frame)
        for surface in ("brick", "paddle", "wall", "ball"):
            own = {box: results for (of, box), results in groups.items() if of == surface}
            if not own:
                continue
            best = max(own.values(), key=lambda one: (sum(bool(r.fault) for r in one), len(one)))
            every = [result for results in own.values() for result in results]
            ends = (end for shot, *_ in best for end in _arrow(shot, ball, level))
            area = Rect.around(*ends).grown(ball.width)
            found.append(Target(surface, area, len(every), sum(bool(r.fault) for r in every)))
        return found

    def _interest(self, target: Target) -> tuple[bool, bool]:
        chosen = self._own.chosen
        return bool(target.failed), bool(chosen and chosen.surface == target.surface)

    def aim_at(self, target: Target | None) -> None:
        self._bench.show(target.area) if target else navigation.fit(self._bench)

    def describe_shot(self, number: int) -> str:
        if number >= len(self.results):  # the picture is of older code
            return ""
        shot, fault, _ = self.results[number]
        speed, click = Vec(*shot.placement.velocity).length, "Click to open it." * self._own.is_live
        return f"{fault or 'A good bounce'}: at {shot.aim}, {speed:.3g} px a frame. {click}"

    def open_shot(self, number: int) -> None:
        if not self._own.is_live:
            self._bench.messages.say("Your code fires the shot. Click Run, to let Carom run it.")
            return
        for shot, *_ in self.results[number : number + 1]:
            self.show("fault")
            self._own.show_shot(shot)


def _stored_results(stored: StoredShots) -> list[ShotResult]:
    return [
        ShotResult.of(stored.shot(number), outcome.fault)
        for number, (_, _, outcome) in enumerate(stored.shots)
        if outcome.is_judged
    ]


def _target_of(shot: Shot, level: Blocks) -> Block | None:
    """A shot knows only its target's bounding box. The level has the shape, if it is no box."""
    if shot.target is None:
        return None
    rect = rect_of(shot.target)
    shaped = (block for block in level.near(rect) if block.outline)
    alike = (block for block in shaped if math.dist(block.rect, rect) <= _SAME_BOX)
    return next(alike, Block("target", *rect))


def _arrow(shot: Shot, ball: Ball, level: Blocks) -> tuple[Vec, Vec]:
    """Give the last stretch of the ball's way to its target: the tail, and the head."""
    start, velocity = Vec(*shot.placement.centre), Vec(*shot.placement.velocity)
    way, most = velocity.unit(), _LONGEST_ARROW * ball.width
    if (target := _target_of(shot, level)) is None:
        return start, start + way * clamp(2 * velocity.length, ball.width, most)
    box = target.rect.grown(ball.width / 2, ball.height / 2)
    entries = (
        (box[axis] + box[2 + axis] * (way[axis] < 0) - start[axis]) / way[axis]
        for axis in (0, 1)
        if way[axis]
    )
    far = max([0.0, *entries])
    if target.outline and (touch := sweep(start, way, target.grown_by(ball))):
        far = touch.t
    head = start + way * far
    return head - way * clamp(far, ball.width * 0.8, most), head
