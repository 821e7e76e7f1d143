"""The fault map, the aim fan and the hunt, each worked out in the background."""

import dataclasses
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from carom import Rect, Scene, Vec
from carom.hunt.aim_fan import Ray, aim_fan
from carom.hunt.fault_map import VERDICTS, FaultMap
from carom.hunt.search import Catch, Hunt
from carom.hunt.shots import AimedShots
from carom.plugin import Picked, pick_solver
from carom_visualizer.figure.draw_hunt import draw_fan, draw_fault_map, verdict_key
from carom_visualizer.figure.look import Layer
from carom_visualizer.figure.sketch import Sketch
from carom_visualizer.workbench import edits
from carom_visualizer.workbench.background import Background
from carom_visualizer.workbench.bench import Workbench

MAP_MODES = ("off", "starts", "velocities")
_SETTLE = 0.15
"""Seconds that the view must rest before the map is drawn again for it."""


class Explorer:
    def __init__(self, bench: Workbench) -> None:
        self.bench = bench
        self.map_mode = "off"
        self.fault_map: FaultMap | None = None
        self.map_work: Background | None = None
        self.fan_on = False
        self.fan_spread = 60.0
        self.rays: list[Ray] = []
        self.hunt: Hunt | None = None
        self.hunt_work: Background | None = None
        self.catches: list[Catch] = []
        self._fan_work: Background | None = None
        self._map_for: object = None
        self._fan_for: object = None
        self._subject: tuple[object, Scene, Picked] | None = None
        self._last_area, self._moved_at = bench.camera.area, 0.0

    def tick(self) -> bool:
        """Start whatever is out of date. True while there is more to come."""
        bench, pending = self.bench, False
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
        works = [work for work in (self.map_work, self._fan_work, self.hunt_work) if work]
        for work in works:
            if work.error:
                bench.say(work.error, is_error=True)
                work.error = None
        return pending or any(work.running for work in works)

    def close(self) -> None:
        for work in filter(None, (self.map_work, self._fan_work, self.hunt_work)):
            work.cancel()
            work.wait(3)

    def _shot(self) -> tuple[Scene, Picked]:
        """The state on show, with the chosen ball alone."""
        bench = self.bench
        key = bench.analysis, bench.start_frame, bench.ball
        if self._subject is None or self._subject[0] != key:
            scene, ball = bench.editable(), bench.chosen_ball
            scene = scene.replace(balls=(ball,) if ball else scene.balls[:1], notes=())
            self._subject = key, scene, bench.document.plugin or pick_solver(scene.solver)
        return self._subject[1:]

    def _drop_map(self) -> None:
        if self.map_work:
            self.map_work.cancel()
        self.fault_map = self._map_for = self.bench.stretch = None

    def _update_map(self) -> bool:
        bench, (scene, solver), of_velocity = (
            self.bench,
            self._shot(),
            self.map_mode == "velocities",
        )
        ball = scene.balls[0]
        # What the map itself varies is left out, so that a click on it does not start it again.
        rest = scene.replace(balls=(ball.going((0, 0)) if of_velocity else ball.at((0, 0)),))
        subject = (
            rest.balls,
            rest.blocks,
            rest.grid,
            rest.arena,
            rest.rounding,
            rest.tuning,
            solver,
            bench.reloads,
            of_velocity,
        )
        if self._map_for == (subject, bench.camera.area):
            return False
        if not isinstance(self._map_for, tuple) or self._map_for[0] != subject:
            self._drop_map()
        if bench.history.gesture or time.monotonic() < self._moved_at + _SETTLE:
            return True
        self._drop_map()
        # As wide as an exported figure, which shows more to each side than the canvas does.
        area = bench.camera.area
        area = area.grown(max(0.0, area.height - area.width / 2), 0)
        if of_velocity:
            stretch = bench.stretch = bench.stretch_of(bench.ball, ball)
            area = Rect(
                *((Vec(area.x, area.y) - ball.position) / stretch),
                area.width / stretch,
                area.height / stretch,
            )
        self._map_for = subject, bench.camera.area
        self.fault_map = FaultMap(scene, solver, area, of_velocity)
        self.map_work = Background(self.fault_map.fill())
        return True

    def _update_fan(self) -> None:
        scene, solver = self._shot()
        if self._fan_for != (wanted := (self._subject and self._subject[0], self.fan_spread)):
            self._fan_for = wanted

            def work() -> Iterator[None]:
                self.rays = list(aim_fan(scene, solver, self.fan_spread))
                yield None

            self._fan_work = Background(work())

    def sample_at(self, point: Vec) -> tuple[Vec, str] | None:
        """The shot and the verdict under a point of the scene."""
        if self.fault_map is None:
            return None
        if self.fault_map.of_velocity:
            point = (point - self.fault_map.scene.balls[0].position) / (self.bench.stretch or 1)
        return self.fault_map.sample_at(point)

    def put_ball(self, point: Vec) -> None:
        """Take the shot that the map shows there."""
        bench, sample = self.bench, self.sample_at(point)
        if sample and self.fault_map and (ball := bench.chosen_ball):
            ball = ball.going(sample[0]) if self.fault_map.of_velocity else ball.at(sample[0])
            bench.edit(lambda scene: edits.with_ball(scene, bench.ball, ball))

    def drawing(self) -> dict[str, Any]:
        """The underlay and the legend for a picture, if there is anything to draw."""
        fault_map, rays, stretch = self.fault_map, self.rays, self.bench.stretch or 1
        if not (fault_map or rays):
            return {}

        def underlay(sketch: Sketch) -> None:
            if fault_map:
                area = fault_map.area
                if fault_map.of_velocity:
                    corner = fault_map.scene.balls[0].position + Vec(area.x, area.y) * stretch
                    area = Rect(*corner, area.width * stretch, area.height * stretch)
                draw_fault_map(sketch, fault_map, area)
            draw_fan(sketch, rays)

        codes = np.flatnonzero(np.bincount(fault_map.codes.ravel())).tolist() if fault_map else []
        key: list[Layer] = verdict_key(
            [*(VERDICTS[code] for code in codes), *(ray.verdict for ray in rays)]
        )
        return {"underlay": underlay, "key": key}

    def start_hunt(self, in_this_scene: bool, shots: int, seed: int) -> None:
        with self.bench.reporting():
            solver = self._shot()[1]
            scene = dataclasses.replace(self.bench.editable(), notes=())
            hunt = self.hunt = Hunt(
                AimedShots.into(scene, seed) if in_this_scene else AimedShots(seed), solver, shots
            )
            self.catches = []

            def work() -> Iterator[float]:
                try:
                    yield from (0.9 * hunt.fired / hunt.count for _ in hunt.fire(gently=True))
                    yield from (0.95 for _ in hunt.shrink())
                finally:
                    self.catches = hunt.catches()

            self.hunt_work = Background(work())
