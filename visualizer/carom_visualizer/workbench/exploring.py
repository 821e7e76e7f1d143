"""The fault map and the aim fan, each worked out in the background."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from carom import Rect, Scene, Vec
from carom.hunt.aim_fan import Ray, aim_fan
from carom.hunt.fault_map import VERDICTS, FaultMap
from carom_visualizer.figure.draw_hunt import draw_fan, draw_fault_map, verdict_key
from carom_visualizer.figure.glossary import Entry
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench import editing, edits
from carom_visualizer.workbench.background import Background
from carom_visualizer.workbench.bench import Workbench
from carom_visualizer.workbench.memo import Memo
from carom_visualizer.workbench.revision import Revision, RunKey

MAP_MODES = ("off", "starts", "velocities")
_SETTLE = 0.15
"""Seconds that the view must rest before the map is drawn again for it."""


class HuntDrawing(NamedTuple):
    """The map and the fan as they stand. Two that are equal draw the same."""

    fault_map: FaultMap | None
    version: int
    rays: list[Ray]
    stretch: float

    def draw(self, sketch: Sketch) -> None:
        if fault_map := self.fault_map:
            area, stretch = fault_map.area, self.stretch
            if fault_map.of_velocity:
                corner = fault_map.scene.balls[0].position + Vec(area.x, area.y) * stretch
                area = Rect(*corner, area.width * stretch, area.height * stretch)
            with sketch.mark("map", "hunt"):
                draw_fault_map(sketch, fault_map, area)
        with sketch.mark("fan", "hunt"):
            draw_fan(sketch, self.rays)

    def legend(self) -> list[Entry]:
        counts = np.bincount(self.fault_map.codes.ravel()) if self.fault_map else np.zeros(0)
        verdicts = [VERDICTS[code] for code in np.flatnonzero(counts).tolist()]
        return verdict_key([*verdicts, *(ray.verdict for ray in self.rays)])


class Explorer:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.map_mode = "off"
        self.fault_map: FaultMap | None = None
        self.fan_on, self.fan_spread = False, 60.0
        self.rays: list[Ray] = []
        self._map_work: Background | None = None
        self._fan_work: Background | None = None
        self._map_for: tuple[tuple[RunKey, str], Rect] | None = None
        self._fan_for: tuple[RunKey, float] | None = None
        self._shot_at = Memo(self._find_shot)
        self._last_area, self._moved_at = bench.camera.area, 0.0

    def show_map(self, mode: str) -> None:
        self.map_mode = mode

    def show_fan(self, on: bool, spread: float) -> None:
        self.fan_on, self.fan_spread = on, spread

    def tick(self) -> bool:
        """Start whatever is out of date. True while there is more to come."""
        bench, pending = self._bench, False
        if bench.camera.area != self._last_area:
            self._last_area, self._moved_at = bench.camera.area, time.monotonic()
        usable = bench.chosen_ball is not None and not bench.playhead.playing
        if self.map_mode == "off" or not usable:
            self._drop_map()
        else:
            pending = self._update_map()
        if not self.fan_on or not usable:
            self.rays, self._fan_for = [], None
        elif not (self._fan_work and self._fan_work.running):
            self._update_fan()
        for work in self._works():
            if error := work.take_error():
                bench.messages.say(error, is_error=True)
        return pending or any(work.running for work in self._works())

    def close(self) -> None:
        for work in self._works():
            work.cancel()
            work.wait(3)

    def _works(self) -> list[Background]:
        return [work for work in (self._map_work, self._fan_work) if work]

    def _shot(self) -> Revision:
        """The state on show, with the chosen ball alone."""
        bench = self._bench
        return self._shot_at(bench.derived.key, bench.start_frame, bench.selection.ball)

    def _find_shot(self, key: RunKey, frame: int, number: int) -> Revision:
        scene, ball = editing.scene_on_show(self._bench), self._bench.run.ball_at(frame, number)
        scene = scene.replace(balls=(ball,) if ball else scene.balls[:1], notes=())
        return Revision(scene, plugin=key.plugin)

    def _key_of(self, scene: Scene) -> RunKey:
        key = self._bench.derived.key
        return Revision(scene, plugin=key.plugin).key(key.code_version)

    def _drop_map(self) -> None:
        if self._map_work:
            self._map_work.cancel()
        self.fault_map = self._map_for = None
        self._bench.viewport.hold_stretch(None)

    def _update_map(self) -> bool:
        bench, shot, of_velocity = self._bench, self._shot(), self.map_mode == "velocities"
        ball, seen = shot.scene.balls[0], bench.camera.area
        # What the map itself varies is left out, so that a click on it does not start it again.
        rest = shot.scene.replace(balls=(ball.going((0, 0)) if of_velocity else ball.at((0, 0)),))
        subject = self._key_of(rest), self.map_mode
        if self._map_for == (subject, seen):
            return False
        if self._map_for is None or self._map_for[0] != subject:
            self._drop_map()
        if bench.gesture or time.monotonic() < self._moved_at + _SETTLE:
            return True
        self._drop_map()
        # As wide as an exported figure, which shows more to each side than the canvas does.
        area = seen.grown(max(0.0, seen.height - seen.width / 2), 0)
        if of_velocity:
            stretch = bench.stretch_of(bench.selection.ball, ball)
            bench.viewport.hold_stretch(stretch)
            corner = (Vec(area.x, area.y) - ball.position) / stretch
            area = Rect(*corner, area.width / stretch, area.height / stretch)
        self._map_for = subject, seen
        self.fault_map = FaultMap(shot.scene, shot.solver, area, of_velocity)
        self._map_work = Background(self.fault_map.fill())
        return True

    def _update_fan(self) -> None:
        shot, spread = self._shot(), self.fan_spread
        if self._fan_for != (wanted := (self._key_of(shot.scene), spread)):
            self._fan_for = wanted

            def work() -> Iterator[None]:
                self.rays = list(aim_fan(shot.scene, shot.solver, spread))
                yield None

            self._fan_work = Background(work())

    @property
    def _stretch(self) -> float:
        return self._bench.viewport.held_stretch or 1

    def sample_at(self, point: Vec) -> tuple[Vec, str] | None:
        """The shot and the verdict under a point of the scene."""
        if self.fault_map is None:
            return None
        if self.fault_map.of_velocity:
            point = (point - self.fault_map.scene.balls[0].position) / self._stretch
        return self.fault_map.sample_at(point)

    def put_ball(self, point: Vec) -> None:
        """Take the shot that the map shows there."""
        bench, sample = self._bench, self.sample_at(point)
        if sample and self.fault_map and (ball := bench.chosen_ball):
            ball = ball.going(sample[0]) if self.fault_map.of_velocity else ball.at(sample[0])
            editing.edit(bench, lambda scene: edits.with_ball(scene, bench.selection.ball, ball))

    def drawing(self) -> HuntDrawing | None:
        fault_map = self.fault_map
        if not (fault_map or self.rays):
            return None
        return HuntDrawing(
            fault_map, fault_map.version if fault_map else 0, self.rays, self._stretch
        )
